#[specmill::runspec_smoke(spec = "specs/runspec/too_many_tests.toml")]
mod smoke {}

fn main() {}
