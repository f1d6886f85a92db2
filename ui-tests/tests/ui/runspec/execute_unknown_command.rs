#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", program = app(), execute = ["gte"])]
mod smoke {}

fn main() {}
