#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", bin = "app", program = app())]
mod smoke {}

fn main() {}
