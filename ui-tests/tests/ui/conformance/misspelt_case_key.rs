specmill::conformance_suite!("specs/conformance/misspelt/manifest.json");

fn main() {}
