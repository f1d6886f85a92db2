specmill::iospec! {
    program = specmill::Program::new("app"),
    timeout_ms = 0,
    a: "x",
}

fn main() {}
