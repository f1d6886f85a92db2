specmill::conformance_suite!("specs/conformance/twice/manifest.json");

fn main() {}
