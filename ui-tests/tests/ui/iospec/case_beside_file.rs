specmill::iospec! {
    program = specmill::Program::new("app"),
    file = "specs/iospec/only_comments.io",
    a: "x",
}

fn main() {}
