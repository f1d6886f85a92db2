specmill::conformance_suite!("specs/conformance/escape/manifest.json");

fn main() {}
