#[specmill::runspec_smoke(spec = "specs/runspec/unknown_shared_arg.toml")]
mod smoke {}

fn main() {}
