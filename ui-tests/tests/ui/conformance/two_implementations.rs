specmill::conformance_suite!("specs/conformance/right/manifest.json", implementation = a, check = "parse=b");

fn main() {}
