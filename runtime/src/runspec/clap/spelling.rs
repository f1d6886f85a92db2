//! Writes the args of one command as clap wants them.

use clap::{Arg, Command};

use super::{describe, facts};

/// An arg to give, with its values; a flag has none.
#[derive(Clone)]
pub(super) struct Given<'a> {
    pub(super) arg: &'a Arg,
    pub(super) values: Vec<String>,
    pub(super) by_short: bool,
}

impl<'a> Given<'a> {
    /// The arg with some value that clap accepts for it, if one is known.
    pub(super) fn sample(arg: &'a Arg) -> Option<Self> {
        let values = if facts::is_flag(arg) { Vec::new() } else { vec![describe::sample(arg)?] };
        Some(Self { arg, values, by_short: false })
    }

    /// Each value as many times as one use of the arg needs.
    pub(super) fn typed(&self) -> impl Iterator<Item = &String> {
        let times = facts::value_count(self.arg).0.max(1);
        self.values.iter().flat_map(move |value| std::iter::repeat_n(value, times))
    }

    fn write_named(&self, tokens: &mut Vec<String>) {
        let short = facts::short(self.arg).filter(|_| self.by_short);
        let name = short.unwrap_or_else(|| facts::spelling(self.arg));
        if self.values.is_empty() {
            tokens.push(name.clone());
        }
        for value in &self.values {
            match facts::value_count(self.arg).0 {
                // With `=`, an arg whose count of values is open takes no token that follows.
                0 | 1 => tokens.push(format!("{name}={value}")),
                times => {
                    tokens.push(name.clone());
                    tokens.extend(std::iter::repeat_n(value.clone(), times));
                    tokens.extend(self.arg.get_value_terminator().map(ToString::to_string));
                }
            }
        }
    }

    fn looks_like_a_flag(&self) -> bool {
        let is_allowed = |value: &str| {
            self.arg.is_allow_hyphen_values_set()
                || (self.arg.is_allow_negative_numbers_set() && value.parse::<f64>().is_ok())
        };
        self.values.iter().any(|value| value.starts_with('-') && !is_allowed(value))
    }
}

/// The tokens for these args and one more token, or `None` if clap's syntax has no way to write
/// them. `is_last` says that no command follows.
pub(super) fn tokens(
    command: &Command,
    given: &[Given<'_>],
    extra: Option<&str>,
    is_last: bool,
) -> Option<Vec<String>> {
    let (mut tokens, mut greedy) = (Vec::new(), Vec::new());
    for named in given.iter().filter(|it| !it.arg.is_positional()) {
        let (fewest, most) = facts::value_count(named.arg);
        named.write_named(if fewest > 1 && most > fewest { &mut greedy } else { &mut tokens });
    }
    let (flag, word) = match extra {
        Some(flag) if flag.starts_with('-') => (Some(flag), None),
        word => (None, word),
    };
    tokens.extend(flag.map(str::to_owned));
    let slots = facts::slots(command);
    let at = |slot: &Arg| given.iter().find(|it| it.arg == slot);
    let filled = slots.iter().rposition(|slot| at(slot).is_some()).map_or(0, |last| last + 1);
    let mut is_escaped = false;
    for slot in &slots[..filled] {
        let positional = at(slot).cloned().or_else(|| Given::sample(slot))?;
        if positional.looks_like_a_flag() && !is_escaped {
            if !is_last || command.get_positionals().any(Arg::is_last_set) {
                return None;
            }
            tokens.push("--".to_owned());
            is_escaped = true;
        }
        tokens.extend(positional.typed().cloned());
    }
    tokens.extend(word.map(str::to_owned));
    tokens.append(&mut greedy);
    if let Some(rest) = given.iter().find(|it| it.arg.is_last_set()) {
        is_last.then(|| tokens.push("--".to_owned()))?;
        tokens.extend(rest.typed().cloned());
    }
    Some(tokens)
}
