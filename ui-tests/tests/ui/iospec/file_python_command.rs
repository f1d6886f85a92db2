specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/python_command.io");

fn main() {}
