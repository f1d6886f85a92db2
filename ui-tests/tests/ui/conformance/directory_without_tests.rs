specmill::conformance_suite!("specs/conformance/no_directory/manifest.json");

fn main() {}
