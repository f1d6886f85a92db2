specmill::conformance_suite!(files = "specs/conformance/*.txt", expected = "{base}.json");

fn main() {}
