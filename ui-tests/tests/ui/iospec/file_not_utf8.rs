specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/latin1.io");

fn main() {}
