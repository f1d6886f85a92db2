specmill::iospec! {
    program = specmill::Program::new("app"),
    bin = "app",
    a: "x",
}

fn main() {}
