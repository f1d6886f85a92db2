specmill::iospec! {
    program = specmill::Program::new("app"),
    a: "
        Name: <Ada>
        Hi <there> you
    ",
    b: "Age: $itn",
    c: "Age: $int(9, 1)",
}

fn main() {}
