specmill::iospec! {
    program = specmill::Program::new("app"),
    a { status = SIGFOO },
}

fn main() {}
