specmill::conformance_suite!("specs/conformance/right/manifest.json", level = 5);

fn main() {}
