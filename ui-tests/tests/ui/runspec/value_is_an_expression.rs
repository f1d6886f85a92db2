#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", values(size = 1 + 1))]
mod smoke {}

fn main() {}
