#[specmill::runspec_smoke(spec = "specs/runspec/unsatisfiable_groups.toml")]
mod smoke {}

fn main() {}
