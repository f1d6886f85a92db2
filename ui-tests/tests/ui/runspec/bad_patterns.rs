#[specmill::runspec_smoke(spec = "specs/runspec/bad_patterns.toml")]
mod smoke {}

fn main() {}
