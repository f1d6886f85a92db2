#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", values(size = 10, pin = "short"))]
mod smoke {}

fn main() {}
