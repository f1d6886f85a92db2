#[specmill::runspec_smoke(spec = "specs/runspec/bad_names.toml")]
mod smoke {}

fn main() {}
