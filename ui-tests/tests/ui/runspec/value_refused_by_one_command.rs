#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", values(region = "us"))]
mod smoke {}

fn main() {}
