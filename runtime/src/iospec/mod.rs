//! IoSpec transcripts as a library: [`parse`] them into a tree, and check a program against that
//! with a [`Runner`].
//!
//! ```
//! use std::io::Write;
//! use specmill::iospec::{self, Atom, Runner, Verdict};
//! use specmill::Program;
//!
//! let spec = iospec::parse("# greets\nHello!\n")?;
//! assert_eq!(spec.cases[0].atoms, [Atom::Out("Hello!".into())]);
//!
//! let shouts = Program::function(|console| {
//!     writeln!(console.stdout(), "HELLO!").unwrap();
//!     0
//! });
//! let judgement = Runner::new(shouts).check(&spec.cases[0]);
//! assert_eq!(judgement.verdict, Some(Verdict::PresentationError));
//! assert_eq!(judgement.grade(), 0.5);
//! # Ok::<(), specmill::SpecError>(())
//! ```

mod bless;
mod contents;
mod document;
mod inputs_only;
mod judgement;
mod runner;
pub(crate) mod spec_file;
mod stage;
pub(crate) mod suite;
mod trial;

use std::io::Read;

pub use judgement::Judgement;
pub use runner::Runner;
pub use specmill_formats::iospec::{
    Atom, Case, Commands, Contents, Exit, IoSpec, Kind, Random, Setting, Verdict,
};
use specmill_formats::source::Source;

use crate::SpecError;

/// What messages call a spec that is in no file.
const UNNAMED: &str = "<iospec>";

/// Parses a spec whose input commands are all built in.
pub fn parse(text: &str) -> Result<IoSpec, SpecError> {
    parse_with(text, &Commands::new())
}

/// Parses a spec that may use `commands` too.
pub fn parse_with(text: &str, commands: &Commands) -> Result<IoSpec, SpecError> {
    specmill_formats::iospec::parse(&Source::new(UNNAMED, text), commands)
}

/// As [`parse`], from UTF-8 that is read to its end.
pub fn parse_reader(mut reader: impl Read) -> Result<IoSpec, SpecError> {
    parse(Source::from_reader(UNNAMED, &mut reader)?.text())
}
