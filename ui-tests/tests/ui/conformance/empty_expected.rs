specmill::conformance_suite!("specs/conformance/empty_expected/manifest.json");

fn main() {}
