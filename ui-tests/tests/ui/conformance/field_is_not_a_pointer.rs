specmill::conformance_suite!(cases = "specs/conformance/list.json", id = "name", input = "/text");

fn main() {}
