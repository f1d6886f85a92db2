specmill::iospec!(program = specmill::Program::new("app"), file = "specs/iospec/unclosed_quote.md");

fn main() {}
