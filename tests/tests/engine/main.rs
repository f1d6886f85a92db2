//! The engine: wrong programs fail for the right reason, and right ones never do.

#[cfg(unix)]
mod cleanup;
mod faults;
mod right_programs;
mod soak;
#[cfg(unix)]
mod terminal;

use specmill::Program;

const GREETING: &str = "Name: <Ada>\nHello, Ada!";

fn actor(style: &str) -> Program {
    Program::cargo_bin("actor").args(style.split(' '))
}
