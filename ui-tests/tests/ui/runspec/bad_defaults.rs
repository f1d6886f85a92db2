#[specmill::runspec_smoke(spec = "specs/runspec/bad_defaults.toml")]
mod smoke {}

fn main() {}
