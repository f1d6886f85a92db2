#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", clap = "Cli")]
mod smoke {}

fn main() {}
