specmill::iospec! {
    program = specmill::Program::new("app"),
    a { files = 5 },
    b { files = "specs/iospec/gone" },
    c { files = { "../a": "x" } },
    d { stdin = file("gone.txt") },
}

fn main() {}
