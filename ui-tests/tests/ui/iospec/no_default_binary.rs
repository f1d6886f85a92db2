specmill::iospec! {
    a: "x",
}

fn main() {}
