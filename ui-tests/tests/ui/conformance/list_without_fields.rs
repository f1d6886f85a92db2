specmill::conformance_suite!(cases = "specs/conformance/list.json");

fn main() {}
