specmill::conformance_suite!("specs/conformance/right/manifest.json", known_failures = "specs/conformance/known.txt");

fn main() {}
