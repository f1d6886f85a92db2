specmill::conformance_suite!("specs/conformance/list.json");

fn main() {}
