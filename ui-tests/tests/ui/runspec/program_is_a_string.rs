#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", program = "app")]
mod smoke {}

fn main() {}
