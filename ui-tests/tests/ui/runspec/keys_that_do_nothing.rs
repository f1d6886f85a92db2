#[specmill::runspec_smoke(spec = "specs/runspec/keys_that_do_nothing.toml")]
mod smoke {}

fn main() {}
