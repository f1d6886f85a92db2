specmill::conformance_suite!("specs/conformance/right/manifest.json", expected = "{stem}.json");

fn main() {}
