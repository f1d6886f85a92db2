specmill::conformance_suite!("specs/conformance/right/manifest.json", tags = []);

fn main() {}
