specmill::conformance_suite!(files = "specs/conformance/*.toml", expected = "{stem}.json");

fn main() {}
