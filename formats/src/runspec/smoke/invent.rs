//! Makes up values that an arg accepts, and values that break just one of its constraints.

use fastrand::Rng;

use super::trial::stands_alone;
use crate::hash;
use crate::runspec::marks;
use crate::runspec::model::{Arg, Kind};
use crate::runspec::value::{Constraint, Value, as_float};

/// The longest text that is made up. A system limits the length of one argument to about this.
const LONGEST_TEXT: usize = 100_000;

/// A valid value as it would be typed. The seed 0 gives the plainest.
pub(super) fn valid(arg: &Arg, seed: u64) -> Option<String> {
    if let [sample, ..] = marks::remarks(&arg.marks, marks::SAMPLE)[..]
        && arg.read(sample).is_ok()
    {
        return Some(sample.to_owned());
    }
    if marks::has(&arg.marks, marks::UNTRIED) {
        return None;
    }
    let rng = || Rng::with_seed(seed ^ hash::stable(arg.name.as_bytes()));
    let text = match arg.kind {
        Kind::Flag | Kind::Bool => "true".to_owned(),
        Kind::Choice if seed == 0 => {
            let plain =
                arg.options.iter().find(|option| !option.is_empty() && stands_alone(arg, option));
            plain.unwrap_or(&arg.options[0]).clone()
        }
        Kind::Choice => arg.options[rng().usize(..arg.options.len())].clone(),
        // A program may hold a number to limits that the spec does not state; its default is safe.
        Kind::Int | Kind::Float => match &arg.default {
            Some(number @ (Value::Int(0..) | Value::Float(0.0..))) if seed == 0 => {
                number.to_string()
            }
            _ => number(arg, if seed == 0 { 1 } else { rng().i64(1..100) })?,
        },
        Kind::Path => "specmill-sample".to_owned(),
        Kind::Str | Kind::Password | Kind::Rest => {
            let (shortest, longest) = lengths(arg);
            match &arg.pattern {
                _ if shortest > longest => return None,
                None => letters(arg, (6 + seed as usize % 5).clamp(shortest, longest)),
                Some(pattern) => match (pattern.sample(shortest, longest, seed), &arg.default) {
                    (Some(text), _) => text,
                    (None, Some(Value::Text(default))) => default.clone(),
                    (None, Some(Value::Secret(default))) => default.expose().to_owned(),
                    (None, _) if seed == 0 => return None,
                    (None, _) => return valid(arg, 0),
                },
            }
        }
    };
    Some(text)
}

fn lengths(arg: &Arg) -> (usize, usize) {
    (arg.min_length.unwrap_or(0), arg.max_length.unwrap_or(usize::MAX).min(LONGEST_TEXT))
}

/// A password has a word of its own, since reports mask it wherever it stands.
fn letters(arg: &Arg, count: usize) -> String {
    let word = if arg.kind == Kind::Password { "sesame" } else { "sample" };
    let mut text = word.repeat(count.div_ceil(6));
    text.truncate(count);
    text
}

/// The number within the arg's range that is nearest to `wanted`.
fn number(arg: &Arg, wanted: i64) -> Option<String> {
    // The point sets a float apart for a parser that takes only whole numbers.
    let text = if arg.kind == Kind::Float { format!("{wanted}.0") } else { wanted.to_string() };
    if arg.read(&text).is_ok() {
        return Some(text);
    }
    let is_above = arg.range.as_ref().is_some_and(|range| wanted as f64 > as_float(&range.1));
    range_end(arg, is_above, 0).filter(|end| arg.read(end).is_ok())
}

/// The highest or lowest number in the arg's range, moved `outwards` by 0 or 1; if there is one.
pub(super) fn range_end(arg: &Arg, high: bool, outwards: i64) -> Option<String> {
    let range = arg.range.as_ref()?;
    let (end, step) = if high { (&range.1, outwards) } else { (&range.0, -outwards) };
    let float = as_float(end);
    let number = match (arg.kind, end) {
        _ if float.is_infinite() => return None,
        (Kind::Int, Value::Int(end)) => Value::Int(end.checked_add(step)?),
        (Kind::Int, _) => {
            Value::Int((if high { float.floor() } else { float.ceil() } as i64).checked_add(step)?)
        }
        // Far from zero, adding 1 changes nothing.
        _ => Value::Float(float + step as f64 * (float.abs() / 1e6).max(1.0)),
    };
    Some(number.to_string())
}

/// A text of this many characters, which matches the arg's pattern if one can.
pub(super) fn of_length(arg: &Arg, length: usize) -> Option<String> {
    if length > LONGEST_TEXT {
        return None;
    }
    let matching = arg.pattern.as_ref().and_then(|pattern| pattern.sample(length, length, 0));
    Some(matching.unwrap_or_else(|| letters(arg, length)))
}

/// A word that is none of the arg's options, in any case.
pub(super) fn stranger(arg: &Arg) -> String {
    let mut word = "no-such-choice".to_owned();
    while arg.options.iter().any(|option| option.eq_ignore_ascii_case(&word)) {
        word.push('x');
    }
    word
}

/// A text of a permitted length that the arg's pattern does not match.
pub(super) fn mismatch(arg: &Arg) -> Option<String> {
    let (shortest, longest) = lengths(arg);
    // A pattern that allows nearly everything, as `[^/]*` does, needs the rarer characters.
    for fillers in ["?a1 \n", "A/\\:;,._-@#$%&*+=<>()[]{}|^~!'\"`\té"] {
        for length in [3, 1, 40, 0] {
            for filler in fillers.chars() {
                let text = filler.to_string().repeat(length.max(shortest).min(longest));
                if arg.read(&text) == Err(Constraint::Pattern) {
                    return Some(text);
                }
            }
        }
    }
    None
}
