specmill::conformance_suite!(files = "specs/conformance/*.txt");

fn main() {}
