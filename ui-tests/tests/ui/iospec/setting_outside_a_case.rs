specmill::iospec! {
    program = specmill::Program::new("app"),
    status = 2,
    a: "x",
}

fn main() {}
