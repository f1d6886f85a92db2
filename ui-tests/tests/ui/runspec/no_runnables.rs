#[specmill::runspec_smoke(spec = "specs/runspec/no_runnables.toml")]
mod smoke {}

fn main() {}
