//! Tries one of the spec's invocations on clap.

use clap::ArgMatches;
use clap::error::ErrorKind as Clap;
use clap::parser::ValueSource;
use specmill_formats::runspec::smoke::{Expect, Invocation, Setting, Trial, Way};
use specmill_formats::runspec::{Arg, Breach, ErrorKind, Kind, marks};

use super::counterpart::Pair;
use super::spelling::{self, Given};
use super::{Parser, facts, unspoken};
use crate::Failure;

pub(super) fn run(parser: &Parser, pair: &Pair<'_>, trial: &Trial) -> Result<(), Failure> {
    if !applies(pair, trial) {
        return Ok(());
    }
    let mut levels = given(pair, trial)?;
    let (argv, verdict) = loop {
        let Some(argv) = argv(pair, trial, &levels) else { return Ok(()) };
        let verdict = match (&trial.expect, parser.parse(&argv)) {
            (Expect::Accepted, Ok(matches)) => has_values(pair, trial, &levels, &matches),
            (_, Ok(_)) => Err("it was accepted".to_owned()),
            (_, Err(error)) if is_expected(pair, trial, &error) => Ok(()),
            (_, Err(error)) => {
                let message = facts::message(&error);
                if error.kind() == Clap::MissingRequiredArgument
                    && unspoken::supply(pair, trial, &mut levels, &message)
                {
                    continue;
                }
                Err(message)
            }
        };
        break (argv, verdict);
    };
    verdict.map_err(|actual| {
        let invocation = Invocation { argv, variables: Vec::new() };
        let failure = trial.failure("clap", pair.runnable, pair.command, &invocation, &actual);
        match (&trial.expect, subject(pair, trial)) {
            (Expect::Refused(ErrorKind::BadValue(_), _), _) => failure.help(format!(
                "if the program checks this after parsing, add `meta.clap = [\"{}\"]` to the arg",
                marks::CHECKED_LATER
            )),
            (Expect::Accepted, _) if actual.starts_with("invalid value") => {
                failure.help("state the limit in the spec, or give a value in `values`")
            }
            _ => failure,
        }
    })
}

/// `None` if clap's syntax has no way to write the invocation.
fn argv(pair: &Pair<'_>, trial: &Trial, levels: &[Vec<Given<'_>>]) -> Option<Vec<String>> {
    let mut argv = Vec::new();
    for (level, given) in levels.iter().enumerate() {
        let is_last = level == pair.depth();
        argv.extend(spelling::tokens(
            pair.levels[level],
            given,
            trial.extra.filter(|_| is_last),
            is_last,
        )?);
        argv.extend(pair.command.path.get(level).cloned());
    }
    Some(argv)
}

fn subject<'a>(pair: &Pair<'a>, trial: &Trial) -> Option<&'a Arg> {
    trial.subject.map(|index| &*pair.command.args[index])
}

/// A program may read a password without clap.
fn bypasses_clap(pair: &Pair<'_>, arg: &Arg) -> bool {
    arg.kind == Kind::Password && pair.locate(arg).is_none()
}

/// Whether clap has a part in this trial. Where it has none, the comparison of the two sides covers
/// the same ground: variables, passwords on the command line, and args that take any token.
fn applies(pair: &Pair<'_>, trial: &Trial) -> bool {
    let (leaf, subject) = (pair.leaf(), subject(pair, trial));
    let way = trial.subject.and_then(|index| trial.setting(index)).map(|setting| setting.way);
    let is_absent = |it: &Setting| marks::has(&pair.command.args[it.index].marks, marks::ABSENT);
    let slots = facts::slots(leaf);
    match &trial.expect {
        _ if subject.is_some_and(|arg| bypasses_clap(pair, arg)) => false,
        _ if trial.settings.iter().any(is_absent) => false,
        Expect::Help => true,
        Expect::Accepted => !matches!(way, Some(Way::Variable(_))),
        Expect::Refused(ErrorKind::SecretOnArgv, _) => false,
        Expect::Refused(ErrorKind::BadValue(_), _) => {
            !subject.is_some_and(|arg| marks::has(&arg.marks, marks::CHECKED_LATER))
        }
        // Clap tells only what the last command lacks. Each arg has a trial of its own too.
        Expect::Refused(ErrorKind::MissingRequired, names) if subject.is_none() => {
            located(pair, names.iter()).iter().any(|arg| arg.0 == pair.depth())
        }
        Expect::Refused(..) => match trial.extra {
            Some(flag) if flag.starts_with('-') => {
                !slots.iter().any(|it| it.is_allow_hyphen_values_set())
            }
            Some(_) => {
                !leaf.is_allow_external_subcommands_set()
                    && !slots.iter().any(|it| facts::is_variadic(it))
            }
            None => true,
        },
    }
}

fn located<'a, 'b>(
    pair: &Pair<'a>,
    names: impl Iterator<Item = &'b String>,
) -> Vec<(usize, &'a clap::Arg)> {
    names.filter_map(|name| pair.locate(&pair.command.args[pair.command.index_of(name)?])).collect()
}

/// The args to give at each level.
fn given<'a>(pair: &Pair<'a>, trial: &Trial) -> Result<Vec<Vec<Given<'a>>>, Failure> {
    let mut levels = vec![Vec::new(); pair.levels.len()];
    for setting in &trial.settings {
        let arg = &*pair.command.args[setting.index];
        let Some((level, theirs)) = pair.locate(arg) else {
            if bypasses_clap(pair, arg) {
                continue;
            }
            let title = pair.runnable.title(pair.command);
            return Err(Failure::new(format!("clap has no `{}` at `{title}`", arg.long)));
        };
        let values = match (setting.way, &arg.delimiter) {
            _ if setting.is_bare_flag(arg) => Vec::new(),
            (Way::Joined, Some(delimiter)) => vec![setting.texts.join(delimiter)],
            _ => setting.texts.to_vec(),
        };
        if !values.is_empty() || arg.kind != Kind::Rest {
            levels[level].push(Given { arg: theirs, values, by_short: setting.way == Way::Short });
        }
    }

    if let Some((level, theirs)) = subject(pair, trial).and_then(|arg| pair.locate(arg)) {
        if trial.subject.and_then(|index| trial.setting(index)).is_none() {
            // A positional that is left out would be filled by the next, or by one that clap skips.
            let skips = pair.levels[level].is_allow_missing_positional_set();
            let would_fill = |arg: &clap::Arg| {
                arg.is_positional()
                    && (arg.get_index() > theirs.get_index() || (skips && !arg.is_required_set()))
            };
            levels[level].retain(|it| !(theirs.is_positional() && would_fill(it.arg)));
        } else if theirs.is_exclusive_set() {
            levels[level].retain(|it| it.arg == theirs);
        }
    }
    Ok(levels)
}

/// Whether each command and value arrived where it was meant to.
fn has_values(
    pair: &Pair<'_>,
    trial: &Trial,
    levels: &[Vec<Given<'_>>],
    mut matches: &ArgMatches,
) -> Result<(), String> {
    let joined = trial.settings.iter().find(|setting| setting.way == Way::Joined);
    let subject = subject(pair, trial).and_then(|arg| pair.locate(arg));
    for (level, given) in levels.iter().enumerate() {
        for given in given {
            let (id, name) = (given.arg.get_id().as_str(), facts::spelling(given.arg));
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                return Err(format!("it was accepted, but `{name}` was not set"));
            }
            let raw = matches.get_raw(id).into_iter().flatten();
            let actual: Vec<_> = raw.map(|value| value.to_string_lossy()).collect();
            let expected: Vec<String> =
                given.typed().iter().flat_map(|it| facts::pieces(given.arg, it)).collect();
            let is_unsplit = subject == Some((level, given.arg))
                && joined.is_some_and(|it| actual.len() < it.texts.len());
            if !given.values.is_empty() && (actual != expected || is_unsplit) {
                return Err(format!("it was accepted, but `{name}` came out as {actual:?}"));
            }
        }
        matches = match (matches.subcommand(), pair.levels.get(level + 1)) {
            (None, None) => break,
            (Some((name, deeper)), Some(next)) if name == next.get_name() => deeper,
            _ => return Err("it was read as another command".to_owned()),
        };
    }
    Ok(())
}

/// Whether clap stopped for the very reason that the trial expects.
fn is_expected(pair: &Pair<'_>, trial: &Trial, error: &clap::Error) -> bool {
    let found = error.kind();
    let wants_an_argument = found == Clap::DisplayHelpOnMissingArgumentOrSubcommand;
    let (kind, names) = match &trial.expect {
        Expect::Refused(kind, names) => (*kind, names),
        Expect::Help => return found == Clap::DisplayHelp,
        Expect::Accepted => {
            let theirs = subject(pair, trial).and_then(|arg| pair.locate(arg));
            let is_answered = matches!(found, Clap::DisplayHelp | Clap::DisplayVersion)
                && theirs.is_some_and(|(_, arg)| facts::is_built_in(arg));
            return is_answered
                || (wants_an_argument && marks::has(&pair.command.marks, marks::NEEDS_ARGUMENT));
        }
    };
    let message = facts::message(error);
    // Without clap's `error-context` feature, the kind is all that there is.
    let is_bare = found.as_str() == Some(message.trim_end());
    let cites = |(_, arg): &(usize, &clap::Arg)| {
        is_bare || facts::cited(&message).any(|it| facts::shows(it, arg))
    };
    match (kind, trial.group) {
        (ErrorKind::MissingRequired, _) => {
            // Clap stops at the deepest command that lacks something.
            let mut args = located(pair, names.iter());
            let deepest = args.iter().map(|arg| arg.0).max();
            args.retain(|arg| Some(arg.0) == deepest);
            // In `cp SOURCES... DEST`, a lone token goes to the last, and clap misses the first.
            let is_missed = |&(level, arg): &(usize, &clap::Arg)| {
                let mut slots = facts::slots(pair.levels[level]).into_iter();
                let gave_way = |slot: &clap::Arg| {
                    facts::is_variadic(slot)
                        && slot.get_index() < arg.get_index()
                        && cites(&(level, slot))
                };
                cites(&(level, arg)) || slots.any(gave_way)
            };
            !args.is_empty()
                && ((found == Clap::MissingRequiredArgument && args.iter().all(is_missed))
                    || (wants_an_argument && args.iter().all(|arg| arg.1.is_required_set())))
        }
        (ErrorKind::BadValue(_), _) => {
            matches!(found, Clap::InvalidValue | Clap::ValueValidation)
                && located(pair, names.iter()).iter().any(cites)
        }
        (_, Some(index)) => {
            let members = located(pair, pair.command.groups[index].names());
            let is_given = |name: &str| {
                pair.command.index_of(name).is_some_and(|it| trial.setting(it).is_some())
            };
            let reason = match pair.command.groups[index].breach(&is_given) {
                Some(Breach::Conflict(..)) => Clap::ArgumentConflict,
                _ if wants_an_argument => return true,
                _ => Clap::MissingRequiredArgument,
            };
            found == reason && members.iter().any(cites)
        }
        (ErrorKind::MissingCommand, _) if found == Clap::MissingSubcommand || wants_an_argument => {
            true
        }
        _ => {
            use Clap::{ArgumentConflict, InvalidSubcommand, TooManyValues, UnknownArgument};
            matches!(found, UnknownArgument | InvalidSubcommand | TooManyValues | ArgumentConflict)
                && trial.extra.is_some_and(|token| is_bare || message.contains(token))
        }
    }
}
