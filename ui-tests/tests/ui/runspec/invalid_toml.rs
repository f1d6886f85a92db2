#[specmill::runspec_smoke(spec = "specs/runspec/invalid_toml.toml")]
mod smoke {}

fn main() {}
