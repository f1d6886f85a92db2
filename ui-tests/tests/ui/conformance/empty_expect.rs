specmill::conformance_suite!(files = "specs/conformance/*.txt", expect = {});

fn main() {}
