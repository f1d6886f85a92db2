specmill::iospec! {
    program = specmill::Program::new("app"),
    a { env = { "A=1": "" } },
}

fn main() {}
