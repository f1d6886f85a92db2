specmill::conformance_suite!("specs/conformance/right/manifest.json", tags = ["booking"]);

fn main() {}
