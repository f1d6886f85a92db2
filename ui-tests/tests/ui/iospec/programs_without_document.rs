specmill::iospec! {
    program = specmill::Program::new("app"),
    programs = { "git": specmill::Program::new("git") },
    a: "x",
}

fn main() {}
