specmill::iospec! {
    program = specmill::Program::new("app"),
    a,
    (b): "x",
}

fn main() {}
