#[specmill::runspec_smoke(spec = "specs/runspec/clashing_args.toml")]
mod smoke {}

fn main() {}
