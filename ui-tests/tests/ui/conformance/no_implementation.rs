specmill::conformance_suite!("specs/conformance/right/manifest.json");

fn main() {}
