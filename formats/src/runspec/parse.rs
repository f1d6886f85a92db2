//! From a command line and an environment to values. The first stage that fails ends the parse.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{Args, Entry, Origin};
use super::argv::{Given, Line};
use super::error::{Error, ErrorKind, MOST_LISTED};
use super::group::Breach;
use super::model::{Arg, Command, Kind, Runnable};
use super::value::{Constraint, Value};

/// What a parse needs of the world.
pub trait Surroundings {
    /// A variable, and whether the environment or the env file has it.
    fn variable(&self, name: &str) -> Option<(&OsStr, Origin)>;

    /// A path made absolute, or why it cannot be.
    fn resolve(&self, path: &Path) -> Result<PathBuf, String>;

    /// Applies `run_as`. A mismatch that only warns gives the warning.
    fn admit(&self, _runnable: &Runnable) -> Result<Option<String>, Error> {
        Ok(None)
    }

    /// Asks a person for a password.
    fn ask(&self, _arg: &Arg) -> Option<String> {
        None
    }
}

impl Runnable {
    /// Parses the tokens that follow the program's name.
    pub fn parse(&self, argv: &[&str], world: &dyn Surroundings) -> Result<Args, Error> {
        let line = Line::scan(self, argv);
        let result = if argv.contains(&"--help") || argv.contains(&"-h") {
            Err(Error::new(ErrorKind::Help, self.help(line.command), Vec::new()))
        } else {
            self.values(&line, world)
        };
        result.map_err(|mut error| {
            error.command = line.command.path.clone();
            error
        })
    }

    fn values(&self, line: &Line<'_>, world: &dyn Surroundings) -> Result<Args, Error> {
        let mut warnings = Vec::new();
        if let Some(warning) = world.admit(self)? {
            warnings.push(warning);
        }
        let command = line.command;
        if command.requires_command {
            return Err(line.missing_command());
        }
        let given = line.read()?;
        let mut entries = Vec::with_capacity(given.len());
        // A bad value is reported last, after what is missing and after the groups.
        let mut bad_value = None;
        for (arg, given) in command.args.iter().zip(&given) {
            let (origin, value) = match given {
                Some(given) => {
                    (Origin::CommandLine, read_given(command, arg, given, world).map(Some))
                }
                None => fall_back(arg, world),
            };
            let value = match value {
                Ok(value) => value,
                Err(error) => {
                    bad_value.get_or_insert(error);
                    None
                }
            };
            if let (Some(note), Some(_)) = (&arg.deprecated, &value) {
                warnings.push(format!("`{}` is deprecated: {note}", arg.long));
            }
            entries.push(Entry { arg: Arc::clone(arg), value, origin });
        }
        check_required(&mut entries, world)?;
        check_groups(command, &entries)?;
        match bad_value {
            Some(error) => Err(error),
            None => Ok(Args { command: command.path.clone(), entries, warnings }),
        }
    }
}

/// A refused bare token is not quoted where it could be a password in the wrong place.
fn read_given(
    command: &Command,
    arg: &Arg,
    given: &Given<'_>,
    world: &dyn Surroundings,
) -> Result<Value, Error> {
    let is_password = |&slot: &usize| command.args[slot].kind == Kind::Password;
    read(arg, &given.texts, "", world).map_err(|error| match error.kind() {
        ErrorKind::BadValue(broken) if given.bare && command.slots.iter().any(is_password) => {
            bad_value(arg, "", broken, &format!("it must fit ({})", arg.traits()))
        }
        _ => error,
    })
}

/// The value of an arg that the command line does not give.
fn fall_back(arg: &Arg, world: &dyn Surroundings) -> (Origin, Result<Option<Value>, Error>) {
    for name in &arg.variables {
        let Some((text, origin)) = world.variable(name) else { continue };
        let value = match text.to_str() {
            None => Err(bad_value(arg, name, Constraint::Type, "it is not UTF-8")),
            Some(text) if arg.multiple => {
                let lines: Vec<&str> = text.split('\n').filter(|line| !line.is_empty()).collect();
                read(arg, &lines, name, world)
            }
            Some(text) => read(arg, &[text], name, world),
        };
        return (origin, value.map(Some));
    }
    match &arg.default {
        Some(default) => (Origin::Default, resolve(arg, default.clone(), world).map(Some)),
        None => (Origin::Unset, Ok(None)),
    }
}

/// Reads texts from the command line, or from `variable` if that is not empty.
fn read(
    arg: &Arg,
    texts: &[&str],
    variable: &str,
    world: &dyn Surroundings,
) -> Result<Value, Error> {
    let mut items = Vec::new();
    let (mut first_broken, mut complaints) = (None, Vec::new());
    for text in texts {
        match arg.read(text) {
            Ok(value) if !arg.is_list() => return resolve(arg, value, world),
            Ok(item) => items.push(item),
            Err(broken) => {
                first_broken.get_or_insert(broken);
                match complaints.len() {
                    ..MOST_LISTED => complaints.push(arg.complaint(text, broken)),
                    MOST_LISTED => complaints.push("and more".to_owned()),
                    _ => {}
                }
            }
        }
    }
    match first_broken {
        Some(broken) => Err(bad_value(arg, variable, broken, &complaints.join("; "))),
        None => resolve(arg, Value::List(items), world),
    }
}

fn resolve(arg: &Arg, mut value: Value, world: &dyn Surroundings) -> Result<Value, Error> {
    let items = match &mut value {
        _ if !matches!(arg.kind, Kind::Path) => return Ok(value),
        Value::List(items) => &mut items[..],
        single => std::slice::from_mut(single),
    };
    for item in items {
        if let Value::Path(path) = item {
            *path =
                world.resolve(path).map_err(|why| bad_value(arg, "", Constraint::Type, &why))?;
        }
    }
    Ok(value)
}

fn bad_value(arg: &Arg, variable: &str, broken: Constraint, why: &str) -> Error {
    let from = if variable.is_empty() { "" } else { " in " };
    let message = format!("bad value for `{}`{from}{variable}: {why}", arg.long);
    Error::new(ErrorKind::BadValue(broken), message, vec![arg.name.clone()])
}

fn check_required(entries: &mut [Entry], world: &dyn Surroundings) -> Result<(), Error> {
    let mut missing = Vec::new();
    for entry in entries {
        if entry.arg.required && matches!(entry.origin, Origin::Unset) {
            missing.push(entry);
        }
    }
    // Nobody should type a password only to hear that something else is missing.
    if missing.iter().all(|entry| entry.arg.kind == Kind::Password) {
        while let Some(entry) = missing.first_mut()
            && let Some(text) = world.ask(&entry.arg)
        {
            entry.value = Some(read(&entry.arg, &[&text], "", world)?);
            entry.origin = Origin::Prompt;
            missing.remove(0);
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    let mut message =
        format!("missing required argument{}:", if missing.len() > 1 { "s" } else { "" });
    let mut names = Vec::new();
    for Entry { arg, .. } in missing {
        let _ = write!(message, "\n  {} ({})", arg.long, arg.traits());
        names.push(arg.name.clone());
    }
    Err(Error::new(ErrorKind::MissingRequired, message, names))
}

fn check_groups(command: &Command, entries: &[Entry]) -> Result<(), Error> {
    let is_given = |name: &str| match command.index_of(name) {
        Some(index) => !matches!(entries[index].origin, Origin::Default | Origin::Unset),
        None => false,
    };
    let (mut lines, mut names) = (Vec::new(), Vec::new());
    for group in &command.groups {
        let fault = match group.breach(&is_given) {
            None => continue,
            Some(Breach::Conflict(first, second)) => {
                format!("--{first} and --{second} were both given")
            }
            Some(Breach::Lacking(given, absent)) => {
                format!("--{given} was given without --{}", absent.join(", --"))
            }
            Some(Breach::NoneGiven) => "none was given".to_owned(),
        };
        lines.push(format!("group `{}`: {}, but {fault}", group.name, group.describe()));
        names.push(group.name.clone());
    }
    if names.is_empty() {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::Group, lines.join("\n"), names))
    }
}
