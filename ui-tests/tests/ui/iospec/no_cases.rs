specmill::iospec! {
    program = specmill::Program::new("app"),
}

fn main() {}
