specmill::iospec! {
    program = specmill::Program::new("app"),
    a { stdot = "x" },
}

fn main() {}
