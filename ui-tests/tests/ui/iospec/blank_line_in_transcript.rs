specmill::iospec! {
    program = specmill::Program::new("app"),
    a: "
        Usage:

        Options:
    ",
}

fn main() {}
