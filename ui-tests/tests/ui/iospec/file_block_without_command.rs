specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/block_without_command.md");

fn main() {}
