specmill::conformance_suite!(cases = "specs/conformance/list.json", id = "/name", input = "/txt", expected = "/text");

fn main() {}
