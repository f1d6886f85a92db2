#[specmill::runspec_smoke()]
mod smoke {}

fn main() {}
