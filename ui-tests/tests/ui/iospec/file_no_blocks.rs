specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/no_blocks.md");

fn main() {}
