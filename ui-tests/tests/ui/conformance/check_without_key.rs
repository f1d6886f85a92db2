specmill::conformance_suite!("specs/conformance/right/manifest.json", check = "ledger balance");

fn main() {}
