specmill::iospec! {
    program = specmill::Program::new("app"),
    stream = true,
    a { stream = false }: "x",
}

fn main() {}
