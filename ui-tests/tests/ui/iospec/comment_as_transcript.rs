specmill::iospec! {
    program = specmill::Program::new("app"),
    a: "# Title",
}

fn main() {}
