specmill::iospec! {
    program = specmill::Program::new("app"),
    a: "x"
    b: "y",
    c { status = 1 }
    d { status = 2 },
}

fn main() {}
