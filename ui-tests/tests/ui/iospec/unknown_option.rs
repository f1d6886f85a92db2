specmill::iospec! {
    program = specmill::Program::new("app"),
    timeout = 5,
    termnal = true,
    a: "x",
}

fn main() {}
