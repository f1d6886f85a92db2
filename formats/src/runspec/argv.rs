//! Finds the command in a command line, and sorts its other tokens among the args.

use std::fmt::Write;

use super::error::{Error, ErrorKind, MOST_LISTED, quoted};
use super::model::{Arg, Command, Kind, Runnable};
use crate::suggest;

/// A command line whose command is known.
pub(super) struct Line<'a> {
    runnable: &'a Runnable,
    argv: &'a [&'a str],
    pub(super) command: &'a Command,
    /// The indices of the tokens before `--` that are not commands.
    kept: Vec<usize>,
    /// The index of the first `--`, or the number of tokens.
    end: usize,
    /// The first token that is neither a command nor an arg with its value.
    stray: Option<usize>,
}

/// What the command line says of one arg.
#[derive(Clone)]
pub(super) struct Given<'a> {
    pub(super) texts: Vec<&'a str>,
    pub(super) bare: bool,
}

impl<'a> Line<'a> {
    pub(super) fn scan(runnable: &'a Runnable, argv: &'a [&'a str]) -> Self {
        let (mut command, mut stray) = (&runnable.root, None);
        let mut kept = Vec::with_capacity(argv.len());
        let mut at = 0;
        while at < argv.len() && argv[at] != "--" {
            let token = argv[at];
            if is_dashed(token) {
                kept.push(at);
                if !command.commands.is_empty()
                    && matches!(argv.get(at + 1), Some(next) if !is_dashed(next))
                    && command.args.iter().any(|arg| arg.kind != Kind::Flag && arg.is_named(token))
                {
                    at += 1;
                    kept.push(at);
                }
            } else if let Some(child) = command.child(token) {
                command = child;
            } else {
                kept.push(at);
                stray = stray.or(Some(at));
            }
            at += 1;
        }
        Self { runnable, argv, command, kept, end: at, stray }
    }

    pub(super) fn missing_command(&self) -> Error {
        let names: Vec<&str> = self.command.commands.iter().map(Command::name).collect();
        let mut message = format!("`{}` needs a command", self.runnable.title(self.command));
        let mut strays = Vec::new();
        if let Some(at) = self.stray {
            let stray = self.runnable.shown_token(self.argv, at);
            let _ = write!(message, ", and {} is not one", quoted(&stray));
            if let Some(name) = suggest::nearest(&stray, &names) {
                let _ = write!(message, "; did you mean `{name}`?");
            }
            strays.push(stray);
        }
        let _ = write!(message, "\nthe commands are: {}", names.join(", "));
        Error::new(ErrorKind::MissingCommand, message, strays)
    }

    /// What is given for each arg in force.
    pub(super) fn read(&self) -> Result<Vec<Option<Given<'a>>>, Error> {
        let args = &self.command.args[..];
        let mut given: Vec<Option<Given<'a>>> = vec![None; args.len()];
        let mut unknown = Vec::new();
        let mut slots = self.command.slots.iter();
        let mut kept = self.kept.iter();
        while let Some(&at) = kept.next() {
            let token = self.argv[at];
            if !is_dashed(token) {
                match slots.find(|&&slot| given[slot].is_none()) {
                    Some(&slot) => given[slot] = Some(Given { texts: vec![token], bare: true }),
                    None => unknown.push(self.runnable.shown_token(self.argv, at)),
                }
                continue;
            }
            let (name, joined) = match token.split_once('=') {
                Some((name, value)) if token.starts_with("--") => (name, Some(value)),
                _ => (token, None),
            };
            let Some(index) = self.command.spelt(name) else {
                let shown = self.runnable.shown_token(self.argv, at);
                unknown.push(if shown.starts_with(name) { name.to_owned() } else { shown });
                continue;
            };
            let arg = &*args[index];
            let entry = given[index].get_or_insert(Given { texts: Vec::new(), bare: false });
            if entry.bare {
                return Err(misuse(ErrorKind::GivenTwice, arg));
            }
            if !arg.multiple {
                entry.texts.clear();
            }
            match (arg.kind, joined) {
                (Kind::Password, _) => return Err(misuse(ErrorKind::SecretOnArgv, arg)),
                (_, Some(value)) => entry.texts.push(value),
                (Kind::Flag, None) => entry.texts.push("true"),
                (_, None) => match (kept.next().map(|&at| self.argv[at]), &arg.delimiter) {
                    (Some(value), None) if !is_dashed(value) => entry.texts.push(value),
                    (Some(value), Some(delimiter)) if !is_dashed(value) => {
                        for piece in value.split(delimiter.as_str()) {
                            entry.texts.push(piece);
                        }
                    }
                    _ => return Err(misuse(ErrorKind::MissingValue, arg)),
                },
            }
        }
        if let Some(rest) = self.argv.get(self.end + 1..) {
            match args.iter().position(|arg| arg.kind == Kind::Rest) {
                Some(index) => given[index] = Some(Given { texts: rest.to_vec(), bare: true }),
                None => {
                    for at in self.end + 1..self.argv.len() {
                        unknown.push(self.runnable.shown_token(self.argv, at));
                    }
                }
            }
        }
        if unknown.is_empty() { Ok(given) } else { Err(self.unknown(unknown)) }
    }

    fn unknown(&self, tokens: Vec<String>) -> Error {
        let mut message = String::from("unknown argument");
        for (index, token) in tokens.iter().enumerate() {
            if index == MOST_LISTED {
                let _ = write!(message, " and {} more", tokens.len() - index);
                break;
            }
            message.push_str(if index > 0 {
                ", "
            } else if tokens.len() > 1 {
                "s "
            } else {
                " "
            });
            message.push_str(&quoted(token));
        }
        let mut options = Vec::with_capacity(self.command.args.len() + 1);
        for arg in &self.command.args {
            if !matches!(arg.kind, Kind::Rest | Kind::Password) {
                options.push(arg.long.as_str());
            }
        }
        options.push("--help");
        let commands: Vec<&str> = self.command.commands.iter().map(Command::name).collect();
        let candidates = if is_dashed(&tokens[0]) { &options } else { &commands };
        if let Some(name) = suggest::nearest(&tokens[0], candidates) {
            let _ = write!(message, "; did you mean `{name}`?");
        }
        let _ = write!(message, "\nthe options are: {}", options.join(", "));
        Error::new(ErrorKind::UnknownArg, message, tokens)
    }
}

fn is_dashed(token: &str) -> bool {
    matches!(token.as_bytes(), [b'-', ..])
}

fn misuse(kind: ErrorKind, arg: &Arg) -> Error {
    // Other implementations of the format name the arg with dashes here, however it is spelt.
    let name = arg.long.replace('_', "-");
    let message = match kind {
        ErrorKind::GivenTwice => {
            format!("`{name}` was given by position and by name; give it one way")
        }
        ErrorKind::SecretOnArgv => format!(
            "`{name}` is a password, which others could read on a command line; set {}",
            arg.variables.join(" or ")
        ),
        _ => format!(
            "`{name}` needs a value ({}); one that starts with a dash is written `{}=VALUE`",
            arg.traits(),
            arg.long
        ),
    };
    Error::new(kind, message, vec![arg.name.clone()])
}
