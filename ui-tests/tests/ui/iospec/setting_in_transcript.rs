specmill::iospec! {
    program = specmill::Program::new("app"),
    a: "
        @status 2
    ",
}

fn main() {}
