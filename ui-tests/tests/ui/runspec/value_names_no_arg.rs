#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", values(regoin = "eu"))]
mod smoke {}

fn main() {}
