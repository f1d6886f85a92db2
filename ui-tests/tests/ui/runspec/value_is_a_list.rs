#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", values(size = [1, 2]))]
mod smoke {}

fn main() {}
