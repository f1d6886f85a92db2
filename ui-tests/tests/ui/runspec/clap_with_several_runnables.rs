#[specmill::runspec_smoke(spec = "specs/runspec/two.toml", clap = Cli)]
mod smoke {}

fn main() {}
