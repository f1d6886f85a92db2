#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", runnable = "ap")]
mod smoke {}

fn main() {}
