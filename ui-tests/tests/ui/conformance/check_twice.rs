specmill::conformance_suite!("specs/conformance/right/manifest.json", check = ["parse=a", "parse=b"]);

fn main() {}
