#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", runable = "app")]
mod smoke {}

fn main() {}
