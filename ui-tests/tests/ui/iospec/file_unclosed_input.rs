specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/unclosed_input.io");

fn main() {}
