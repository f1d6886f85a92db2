specmill::conformance_suite!(files = "specs/conformance/*.txt", expect = { "parse": error });

fn main() {}
