//! Writes the args of one command as clap wants them.

use clap::{Arg, ArgAction, Command};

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

    /// The values of each use of the arg, made up or cut to the count that one use takes.
    fn uses(&self) -> Vec<Vec<String>> {
        let (fewest, most) = facts::value_count(self.arg);
        let repeats = most <= 1
            || (matches!(self.arg.get_action(), ArgAction::Append) && !self.arg.is_positional());
        let uses = self.values.chunks(if repeats { 1 } else { usize::MAX });
        let fit = |values: &[String]| {
            values.iter().cycle().take(values.len().clamp(fewest, most.max(1))).cloned().collect()
        };
        uses.map(fit).collect()
    }

    /// Every value as it is typed.
    pub(super) fn typed(&self) -> Vec<String> {
        self.uses().concat()
    }

    /// A use that would take the next token as one more value goes to `greedy`.
    fn write_named(&self, tokens: &mut Vec<String>, greedy: &mut Vec<String>) -> Option<()> {
        let short = facts::short(self.arg).filter(|_| self.by_short);
        let name = short.unwrap_or_else(|| facts::spelling(self.arg));
        if self.values.is_empty() {
            tokens.push(name.clone());
        }
        for values in self.uses() {
            if let [value] = &values[..] {
                tokens.push(format!("{name}={value}"));
                continue;
            }
            if self.looks_like_a_flag() || self.arg.is_require_equals_set() {
                return None;
            }
            let is_full = values.len() == facts::value_count(self.arg).1;
            let tokens = if is_full { &mut *tokens } else { &mut *greedy };
            tokens.push(name.clone());
            tokens.extend(values);
        }
        Some(())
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
        named.write_named(&mut tokens, &mut greedy)?;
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
        tokens.extend(positional.typed());
    }
    tokens.extend(word.map(str::to_owned));
    if !greedy.is_empty() && (is_escaped || !is_last) {
        return None;
    }
    tokens.append(&mut greedy);
    if let Some(rest) = given.iter().find(|it| it.arg.is_last_set()) {
        is_last.then(|| tokens.push("--".to_owned()))?;
        tokens.extend(rest.typed());
    }
    Some(tokens)
}
