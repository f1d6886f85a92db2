specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/unknown_status.md");

fn main() {}
