specmill::conformance_suite!("specs/conformance/gone/manifest.json");

fn main() {}
