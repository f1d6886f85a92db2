specmill::conformance_suite!("specs/conformance/not_json/manifest.json");

fn main() {}
