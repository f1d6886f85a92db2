#[specmill::runspec_smoke(spec = "specs/runspec/app.toml")]
fn smoke() {}

fn main() {}
