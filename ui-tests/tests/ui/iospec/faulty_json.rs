specmill::iospec! {
    program = specmill::Program::new("app"),
    a { stdout = json("{") },
}

fn main() {}
