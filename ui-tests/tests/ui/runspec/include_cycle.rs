#[specmill::runspec_smoke(spec = "specs/runspec/include_cycle.toml")]
mod smoke {}

fn main() {}
