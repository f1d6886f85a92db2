specmill::iospec! {
    program = "app",
    a: "x",
}

fn main() {}
