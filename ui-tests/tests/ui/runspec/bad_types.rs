#[specmill::runspec_smoke(spec = "specs/runspec/bad_types.toml")]
mod smoke {}

fn main() {}
