#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", execute = true)]
mod smoke {}

fn main() {}
