//! IoSpec: transcripts of programs, with the settings and steps that specmill adds to them.

mod builtins;
pub mod cfg;
mod commands;
mod exchange;
mod json;
mod lines;
pub mod markdown;
mod needs;
mod parse;
mod print;
mod random;
pub mod revise;
mod rules;
pub mod rust;
mod settings;
#[cfg(test)]
mod tests;
pub mod transcript;
mod tree;
mod verdict;
mod wildcards;
mod words;

pub use commands::Commands;
pub use parse::syntax;
pub use random::Random;
pub use settings::{Contents, Exit, Setting};
pub use tree::{Atom, Case, IoSpec, Kind};
pub use verdict::Verdict;

use crate::source::{Source, SpecError};

/// Parses a whole spec, in which every command must be built in or among `commands`.
pub fn parse(source: &Source, commands: &Commands) -> Result<IoSpec, SpecError> {
    let spec = parse_unchecked(source)?;
    commands.check(&spec, source)?;
    Ok(spec)
}

/// Parses a whole spec, whose commands are not known yet.
pub fn parse_unchecked(source: &Source) -> Result<IoSpec, SpecError> {
    let mut spec =
        syntax(source.text(), 1).map_err(|mistake| mistake.locate(source.name(), source.text()))?;
    spec.number_repeats();
    Ok(spec)
}
