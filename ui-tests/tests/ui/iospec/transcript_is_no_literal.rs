specmill::iospec! {
    program = specmill::Program::new("app"),
    a: 5,
    b: include_str!("b.io"),
}

fn main() {}
