specmill::conformance_suite!("specs/conformance/no_cases/manifest.json");

fn main() {}
