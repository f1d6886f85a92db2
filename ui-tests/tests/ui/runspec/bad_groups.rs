#[specmill::runspec_smoke(spec = "specs/runspec/bad_groups.toml")]
mod smoke {}

fn main() {}
