specmill::conformance_suite!("specs/conformance/right/manifest.json", timeout_ms = 0);

fn main() {}
