#[specmill::runspec_smoke(spec = "specs/runspec/gone.toml")]
mod smoke {
    pub fn still_compiles() {
        let _ = harness().expect_ok(["get"]);
    }
}

fn main() {}
