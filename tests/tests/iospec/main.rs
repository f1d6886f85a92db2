//! `iospec!` and the IoSpec library, on right and wrong programs.

mod blessing;
mod documents;
mod everyday;
mod files;
mod globs;
mod library;
mod listing;
mod transcripts;

use specmill::Program;
use specmill::iospec::{self, Judgement, Runner};

fn notes() -> Program {
    Program::cargo_bin("notes")
}

/// What comes of the first case of a spec.
fn judged(spec: &str) -> Judgement {
    Runner::new(notes()).check(&iospec::parse(spec).unwrap().cases[0])
}

/// This test binary, to see from outside what its tests do.
fn these_tests() -> Program {
    Program::new(std::env::current_exe().unwrap()).env("RUST_BACKTRACE", "0")
}
