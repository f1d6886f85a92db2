specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/gone.io");

fn main() {}
