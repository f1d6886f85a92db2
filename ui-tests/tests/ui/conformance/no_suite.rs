specmill::conformance_suite!(name = suite);

fn main() {}
