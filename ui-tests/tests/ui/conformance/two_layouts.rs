specmill::conformance_suite!(files = "specs/conformance/*.txt", cases = "specs/conformance/list.json");

fn main() {}
