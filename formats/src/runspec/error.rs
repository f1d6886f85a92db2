//! Why a command line gave no values.

use std::fmt;

use super::value::Constraint;
use crate::source::SpecError;
use crate::visible;

/// The characters of a value that a message shows.
const SHOWN_CHARACTERS: usize = 200;
/// The tokens or values that a message lists.
pub(super) const MOST_LISTED: usize = 100;

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// `--help` or `-h` was given. The error displays as the help, and its exit code is 0.
    Help,
    /// The spec or the env file is missing or faulty, or there is no such runnable.
    Spec,
    /// The current user is not the one that `run_as` names.
    RunAs,
    /// A command is required.
    MissingCommand,
    /// A token is no command, arg or value.
    UnknownArg,
    /// An arg is not followed by a value.
    MissingValue,
    /// A password was named on the command line.
    SecretOnArgv,
    /// A positional was given bare and then by name.
    GivenTwice,
    /// Required args have no value.
    MissingRequired,
    /// A group's rule is broken.
    Group,
    /// A value breaks this constraint.
    BadValue(Constraint),
    /// The values do not fit the type that they were to be read into.
    Deserialize,
}

/// A refused command line, or a request for help. It never shows a password.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    pub(super) message: String,
    names: Vec<String>,
    pub(super) command: Vec<String>,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: String, names: Vec<String>) -> Self {
        Self { kind, message, names, command: Vec::new() }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the error is about: the declared names of the args or groups at fault, the unknown
    /// tokens, or the account that `run_as` names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The commands that were found on the command line.
    pub fn command(&self) -> &[String] {
        &self.command
    }

    /// The status that a program ends with: 0 for help, else 1.
    pub fn exit_code(&self) -> u8 {
        u8::from(self.kind != ErrorKind::Help)
    }

    /// All that a program prints for it.
    pub fn output(&self) -> String {
        format!("{}{self}\n", if self.kind == ErrorKind::Help { "" } else { "error: " })
    }
}

impl From<SpecError> for Error {
    fn from(error: SpecError) -> Self {
        Self::new(ErrorKind::Spec, error.to_string(), Vec::new())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible::prose(&self.message))
    }
}

// `unwrap` prints `Debug`, and should read as well as `Display`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl std::error::Error for Error {}

/// A user's text in backticks, on one line and cut short.
pub(super) fn quoted(text: &str) -> String {
    let end = text.floor_char_boundary(SHOWN_CHARACTERS);
    ["`", &visible::inline(&text[..end]), if end < text.len() { "…`" } else { "`" }].concat()
}
