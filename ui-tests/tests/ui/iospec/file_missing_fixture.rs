specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/missing_fixture.io");

fn main() {}
