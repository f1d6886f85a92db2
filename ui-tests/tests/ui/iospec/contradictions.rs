specmill::iospec! {
    program = specmill::Program::new("app"),
    a { stdout = "x" }: "x",
    b { stdin = "x" }: "<x>",
    c { merge_stderr = true, stderr = "" },
    d { status = 1 }: "@timeout-error",
}

fn main() {}
