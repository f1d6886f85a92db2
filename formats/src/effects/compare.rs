//! Compares what two runs did. Ids, times and how a call was served are not behaviour.

use serde_json::Value;

use super::canonical;
use super::divergence::{cite, describe, shown_reply, with_diff};
use super::redact::Redactor;
use super::trace::{Kind, Record, Trace};
use crate::failure::Failure;
use crate::source::SpecError;

fn events(trace: &Trace) -> impl Iterator<Item = &Record> {
    trace.records.iter().filter(|record| record.kind != Kind::Unknown && !record.hosted)
}

/// A record's reply as text, without its volatile members.
fn reply_text(
    redactor: &mut Redactor,
    trace: &Trace,
    record: &Record,
) -> Result<(bool, String), SpecError> {
    let reply = trace.reply(record)?.unwrap_or_else(|error| error.to_json());
    Ok((record.ok, canonical::text(&redactor.steady(&reply))))
}

/// Where two runs first part, if they do. It is an error if a blob is missing.
pub fn first_difference(left: &Trace, right: &Trace) -> Result<Option<Failure>, SpecError> {
    let redactor = &mut Redactor::default();
    left.teach(redactor);
    right.teach(redactor);
    let (mut lefts, mut rights) = (events(left), events(right));
    loop {
        let (old, new) = match (lefts.next(), rights.next()) {
            (Some(old), Some(new)) => (old, new),
            (Some(more), None) => return Ok(Some(goes_on(redactor, left, more, right))),
            (None, Some(more)) => return Ok(Some(goes_on(redactor, right, more, left))),
            (None, None) => return Ok(None),
        };
        let (old_input, new_input) = (left.input(old)?, right.input(new)?);
        let parted = |cause: &str| {
            let failure = Failure::new(format!("the runs part at {}: {cause}", cite(old)));
            let other = format!("{}:{} ({})", right.source.name(), new.line, cite(new));
            failure.at(left.place(old)).note(format!("the actual side is {other}"))
        };
        let failure = if (old.kind, &old.name) != (new.kind, &new.name) {
            parted("they do different things")
                .field("expected", &describe(redactor, left, old))
                .field("actual", &describe(redactor, right, new))
        } else if old.key != new.key {
            let failure = parted(&format!("`{}` has another input", redactor.shown(&old.name)));
            let inputs = [&old_input, &new_input];
            shown_diff(failure, inputs.map(|input| redactor.shown_input(&old.name, input)))
        } else if reply_text(redactor, left, old)? != reply_text(redactor, right, new)? {
            let event = old.kind.describe(&redactor.shown(&old.name));
            let replies = [left.reply(old)?, right.reply(new)?];
            let replies = replies.map(|reply| shown_reply(redactor, &old.name, &old_input, &reply));
            shown_diff(parted(&format!("{event} has another outcome")), replies)
        } else {
            continue;
        };
        return Ok(Some(failure));
    }
}

fn shown_diff(failure: Failure, [expected, actual]: [Value; 2]) -> Failure {
    if canonical::text(&expected) == canonical::text(&actual) {
        return failure.note("the difference is in a secret, or in a stored key");
    }
    with_diff(failure, &expected, &actual)
}

fn goes_on(redactor: &mut Redactor, longer: &Trace, record: &Record, shorter: &Trace) -> Failure {
    Failure::new(format!(
        "the runs part at {}: `{}` has ended",
        cite(record),
        shorter.source.name()
    ))
    .at(longer.place(record))
    .field("next", &describe(redactor, longer, record))
}

/// Whether a new recording differs from the old one only in volatile members of outputs, or, if
/// order does not count, in order.
pub fn same_behaviour(redactor: &mut Redactor, old: &Trace, new: &Trace, ordered: bool) -> bool {
    let mut behaviour = |trace: &Trace| {
        let mut behaviour = Vec::new();
        for record in &trace.records {
            let input = canonical::text(&trace.input(record).ok()?);
            let reply = reply_text(redactor, trace, record).ok()?;
            behaviour.push((record.kind, record.name.clone(), record.key.clone(), input, reply));
        }
        if !ordered {
            behaviour.sort();
        }
        Some((canonical::text(&trace.run), behaviour))
    };
    super::verify(old).is_empty() && behaviour(old).is_some_and(|old| Some(old) == behaviour(new))
}
