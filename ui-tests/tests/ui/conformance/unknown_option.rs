specmill::conformance_suite!("specs/conformance/right/manifest.json", known_failure = "a");

fn main() {}
