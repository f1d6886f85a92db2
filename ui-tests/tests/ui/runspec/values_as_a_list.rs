#[specmill::runspec_smoke(spec = "specs/runspec/app.toml", values = ["eu"])]
mod smoke {}

fn main() {}
