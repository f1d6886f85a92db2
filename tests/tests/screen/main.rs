//! Keys and screens.
#![cfg(unix)]

mod faults;
mod libraries;
mod terminal;

use specmill::Program;

fn prompt(library: &str, kind: &str) -> Program {
    Program::cargo_bin("prompts").args([library, kind])
}
