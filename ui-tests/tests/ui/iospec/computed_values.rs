specmill::iospec! {
    program = specmill::Program::new("app"),
    a { args = [env!("HOME")] },
    b { env = { "A": 1 } },
    c { stdout = concat!("a", "b") },
}

fn main() {}
