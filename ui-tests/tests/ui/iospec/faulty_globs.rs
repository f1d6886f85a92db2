specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/*.gone");
specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/[.io");
specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/prose*.md");

fn main() {}
