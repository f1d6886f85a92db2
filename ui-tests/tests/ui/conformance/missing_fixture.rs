specmill::conformance_suite!("specs/conformance/no_fixture/manifest.json");

fn main() {}
