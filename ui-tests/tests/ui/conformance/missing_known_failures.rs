specmill::conformance_suite!("specs/conformance/right/manifest.json", known_failures = "gone.txt");

fn main() {}
