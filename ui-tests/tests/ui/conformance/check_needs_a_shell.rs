specmill::conformance_suite!("specs/conformance/right/manifest.json", check = "parse=ledger < {path}");

fn main() {}
