specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/misspelt_setting.io");

fn main() {}
