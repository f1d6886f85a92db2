//! Whether what came of an invocation is what its trial expects.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::trial::{Expect, Invocation, Setting, Trial, Way};
use crate::exchange::Ending;
use crate::failure::Failure;
use crate::runspec::args::{Args, Origin};
use crate::runspec::error::{Error, ErrorKind};
use crate::runspec::listing;
use crate::runspec::model::{Command, Kind, Runnable};
use crate::runspec::parse::Surroundings;
use crate::runspec::secrets::{self, MASK};
use crate::runspec::value::Value;

/// A trial sees its own variables, and no file.
impl Surroundings for Invocation {
    fn variable(&self, name: &str) -> Option<(&OsStr, Origin)> {
        for (variable, value) in &self.variables {
            if variable == name {
                return Some((OsStr::new(value), Origin::Environment));
            }
        }
        None
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        Ok(path.to_owned())
    }
}

impl Trial {
    /// Tries the invocation on the spec's own parser.
    pub fn on_spec(&self, runnable: &Runnable, command: &Command) -> Result<(), Failure> {
        let invocation = self.invocation(command);
        let mut argv = Vec::with_capacity(invocation.argv.len());
        for token in &invocation.argv {
            argv.push(token.as_str());
        }
        let verdict = self.judge(command, &runnable.parse(&argv, &invocation));
        verdict.map_err(|actual| self.failure("the spec", runnable, command, &invocation, &actual))
    }

    /// Judges a run of the program. A refusal must name what is wrong.
    pub fn judge_run(
        &self,
        command: &Command,
        ending: &Ending,
        output: &str,
    ) -> Result<(), String> {
        let is_refusal = ending.is_exit() && !ending.is_crash() && ending.code() != Some(0);
        let (kind, names) = match &self.expect {
            Expect::Refused(kind, names) if is_refusal => (*kind, names),
            Expect::Accepted | Expect::Help if ending.code() == Some(0) => return Ok(()),
            _ => return Err(format!("it {ending}")),
        };
        let mut causes: Vec<&str> = names.iter().map(String::as_str).collect();
        if let Some(group) = self.group {
            causes.extend(command.groups[group].names().map(String::as_str));
        }
        if kind == ErrorKind::MissingCommand {
            causes.extend(["command", "commands", "subcommand"]);
        }
        match causes.iter().any(|cause| listing::complains_of(output, cause)) {
            true => Ok(()),
            false => Err(format!("it {ending}, but did not name `{}`", causes[0])),
        }
    }

    /// The failure of this trial on some parser, where `actual` happened.
    pub fn failure(
        &self,
        parser: &str,
        runnable: &Runnable,
        command: &Command,
        invocation: &Invocation,
        actual: &str,
    ) -> Failure {
        let mut line = String::new();
        for (name, value) in &invocation.variables {
            line += &format!("{name}={} ", shell_word(&self.masked(command, value)));
        }
        line += &runnable.name;
        for token in &invocation.argv {
            line += &format!(" {}", shell_word(&self.masked(command, token)));
        }
        let title = runnable.title(command);
        let wanted = match &self.expect {
            Expect::Help => format!("show the help of `{title}`"),
            Expect::Accepted => format!("accept a valid invocation of `{title}`"),
            Expect::Refused(kind, names) => format!("refuse {} at `{title}`", fault(*kind, names)),
        };
        let failure = Failure::new(format!("{parser} does not {wanted}")).head("command", &line);
        failure.head("result", &self.masked(command, actual))
    }

    /// A text without the passwords that this trial gives.
    fn masked(&self, command: &Command, text: &str) -> String {
        let is_secret = |it: &&Setting| command.args[it.index].kind == Kind::Password;
        let texts = self.settings.iter().filter(is_secret).flat_map(|it| it.texts.iter());
        secrets::mask(text, &texts.map(String::as_str).collect::<Vec<_>>())
    }

    fn judge(&self, command: &Command, result: &Result<Args, Error>) -> Result<(), String> {
        let found = match result {
            Ok(args) => args.command(),
            Err(error) => error.command(),
        };
        match (&self.expect, result) {
            _ if found != command.path => Err(format!("it was read as the command {found:?}")),
            (Expect::Accepted, Ok(args)) => self.judge_values(args),
            (Expect::Help, Err(error)) if error.kind() == ErrorKind::Help => {
                judge_help(command, &error.message)
            }
            (Expect::Refused(kind, names), Err(error))
                if error.kind() == *kind && is_about(error, names) =>
            {
                Ok(())
            }
            (_, Ok(_)) => Err("it was accepted".to_owned()),
            (_, Err(error)) => Err(error.to_string()),
        }
    }

    fn judge_values(&self, args: &Args) -> Result<(), String> {
        for (index, entry) in args.entries.iter().enumerate() {
            let arg = &*entry.arg;
            let is_right = match (self.setting(index), &entry.value, &arg.default) {
                (Some(setting), Some(value), _) => {
                    let origin = match setting.way {
                        Way::Variable(_) => Origin::Environment,
                        _ => Origin::CommandLine,
                    };
                    let mut pairs = setting.texts.iter().zip(value.items());
                    entry.origin == origin
                        && value.items().len() == setting.texts.len()
                        && pairs.all(|(text, item)| arg.read(text).is_ok_and(|it| agree(&it, item)))
                }
                (None, Some(value), Some(default)) => {
                    matches!(entry.origin, Origin::Default) && agree(default, value)
                }
                (None, None, None) => true,
                _ => false,
            };
            if !is_right {
                let (value, origin) = (&entry.value, entry.origin);
                return Err(format!("`{}` came out as {value:?}, from {origin:?}", arg.long));
            }
        }
        Ok(())
    }
}

fn fault(kind: ErrorKind, names: &[String]) -> String {
    let names = names.join("`, `");
    match kind {
        ErrorKind::MissingCommand if names.is_empty() => "the lack of a command".to_owned(),
        ErrorKind::MissingCommand => "an unknown command".to_owned(),
        ErrorKind::UnknownArg => "an unknown argument".to_owned(),
        ErrorKind::MissingRequired => format!("the lack of `{names}`"),
        ErrorKind::SecretOnArgv => format!("the password `{names}` on the command line"),
        ErrorKind::Group => format!("a breach of the group `{names}`"),
        _ => format!("a bad value for `{names}`"),
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_=./,:@+".contains(character);
    match !text.is_empty() && text.chars().all(is_plain) {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// A stray token is masked wherever it could have been a password.
fn is_about(error: &Error, names: &[String]) -> bool {
    error.names() == names || (names.len() == 1 && error.names() == [MASK])
}

/// Equality under which NaN is itself.
fn agree(written: &Value, parsed: &Value) -> bool {
    written == parsed
        || (written.items().iter().any(is_nan) && written.to_string() == parsed.to_string())
}

fn is_nan(value: &Value) -> bool {
    matches!(value, Value::Float(number) if number.is_nan())
}

/// Each command and each of the command's own args must be named.
fn judge_help(command: &Command, help: &str) -> Result<(), String> {
    let mut names: Vec<&str> = command.commands.iter().map(Command::name).collect();
    for arg in &command.args {
        if command.declares(arg) {
            names.push(&arg.name);
        }
    }
    // Help lists commands in order, which keeps this linear in their number.
    let mut rest = help;
    for name in names {
        match rest.find(name) {
            Some(at) => rest = &rest[at..],
            None if help.contains(name) => {}
            None => return Err(format!("the help does not list `{name}`")),
        }
    }
    Ok(())
}
