specmill::iospec! {
    program = specmill::Program::new("app"),
    a { steps = [] },
    b { steps = ["x"] }: "y",
    c { steps = ["x"], status = 1 },
    d { steps = [{ needs_env = "A" }] },
}

fn main() {}
