#[specmill::runspec_smoke(spec = "specs/runspec/missing_include.toml")]
mod smoke {}

fn main() {}
