//! What a command line parsed to.

use std::fmt;
use std::sync::Arc;

use super::model::{Arg, same_name};
use super::value::Value;
use crate::suggest;

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The command line.
    CommandLine,
    /// A variable of the environment.
    Environment,
    /// A variable of the env file.
    EnvFile,
    /// The terminal, where a password was asked for.
    Prompt,
    /// The spec's default.
    Default,
    /// There is no value.
    Unset,
}

/// The command that was given, and the value of every arg in force there.
///
/// Names may be written with `-` or `_`. A method that takes a name panics if no arg in force has
/// it, so that a misspelt name cannot pass for an unset arg.
#[derive(Clone)]
pub struct Args {
    pub(super) command: Vec<String>,
    pub(super) entries: Vec<Entry>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) arg: Arc<Arg>,
    pub(super) value: Option<Value>,
    pub(super) origin: Origin,
}

impl Args {
    /// The commands that were given, outermost first.
    pub fn command(&self) -> &[String] {
        &self.command
    }

    /// An arg's value, unless it is unset.
    #[track_caller]
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.entry(name).value.as_ref()
    }

    /// Where an arg's value came from.
    #[track_caller]
    pub fn source(&self, name: &str) -> Origin {
        self.entry(name).origin
    }

    /// The name and value of every arg in force, in declaration order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.entries.iter().map(|entry| (entry.arg.name.as_str(), entry.value.as_ref()))
    }

    /// What a program prints on stderr and then goes on: a deprecated arg, or a `run_as` mismatch
    /// that only warns.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    #[track_caller]
    pub(super) fn entry(&self, name: &str) -> &Entry {
        match self.entries.iter().find(|entry| same_name(&entry.arg.name, name)) {
            Some(entry) => entry,
            None => {
                let known: Vec<&str> = self.iter().map(|entry| entry.0).collect();
                panic!("there is no arg `{name}` here; {}", suggest::advice(name, &known))
            }
        }
    }
}

impl fmt::Debug for Args {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Args");
        fields.field("command", &self.command);
        for entry in &self.entries {
            fields.field(&entry.arg.name, &entry.value);
        }
        fields.finish()
    }
}
