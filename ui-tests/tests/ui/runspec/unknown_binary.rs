#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", bin = "app")]
mod smoke {}

fn main() {}
