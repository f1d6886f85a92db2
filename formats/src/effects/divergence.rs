//! Words the ways in which a run can part from a trace.

use serde_json::Value;

use super::canonical;
use super::error::Reply;
use super::probe::Probe;
use super::redact::Redactor;
use super::trace::{Kind, Record, Trace};
use crate::failure::Failure;
use crate::json::Json;
use crate::source::Place;

pub(super) const RECORD_AGAIN: &str = "if the new behaviour is right, record the trace again; a golden test does so under SPECMILL=record";

/// What the program did.
pub(super) enum Event<'a> {
    /// An effect, or the start of a span.
    Call(Kind, &'a Probe<'a>),
    /// The end of a span or cell, and whether it went well.
    End(Kind, &'a str, bool),
}

/// "seq 3", for citing a record.
pub(super) fn cite(record: &Record) -> String {
    record.seq.map_or_else(|| format!("line {}", record.line), |seq| format!("seq {seq}"))
}

/// Adds the path of the first difference, and a diff. Both values must be safe to show.
pub(super) fn with_diff(mut failure: Failure, expected: &Value, actual: &Value) -> Failure {
    let sorted = |value| Json::parse_text(&canonical::text(value)).unwrap_or_else(|_| value.into());
    let (expected, actual) = (sorted(expected), sorted(actual));
    if let Some(difference) = expected.difference(&actual).filter(|found| !found.path.is_empty()) {
        failure = failure.field("at", &difference.path);
    }
    let lines = |json: Json| format!("{json:#}\n");
    failure.difference(&lines(expected), &lines(actual))
}

/// A reply as one value that is safe to show.
pub(super) fn shown_reply(
    redactor: &mut Redactor,
    name: &str,
    input: &Value,
    reply: &Reply,
) -> Value {
    match reply {
        Ok(output) => redactor.shown_output(name, input, output),
        Err(error) => serde_json::json!({"error": redactor.shown_error(error).to_json()}),
    }
}

/// A record in words, with its input if it has one.
pub(super) fn describe(redactor: &mut Redactor, trace: &Trace, record: &Record) -> String {
    let event = record.kind.describe(&redactor.shown(&record.name));
    match record.kind {
        Kind::Effect | Kind::SpanBegin => {
            let input =
                redactor.shown_input(&record.name, &trace.input(record).unwrap_or_default());
            format!("{event} with {}", canonical::text(&input))
        }
        _ if record.ok => event,
        _ => format!("{event}, with an error"),
    }
}

impl Event<'_> {
    fn describe(&self, redactor: &mut Redactor) -> String {
        match *self {
            Self::Call(kind, probe) => {
                let input = canonical::text(&redactor.hide(probe.masked.clone()));
                format!("{} with {input}", kind.describe(&redactor.shown(&probe.name)))
            }
            Self::End(kind, name, true) => kind.describe(&redactor.shown(name)),
            Self::End(kind, name, false) => {
                format!("{}, with an error", kind.describe(&redactor.shown(name)))
            }
        }
    }
}

pub(super) fn diverged(
    redactor: &mut Redactor,
    trace: &Trace,
    expected: Option<&Record>,
    event: &Event,
) -> Failure {
    trace.teach_if_foreign(redactor);
    let Some(record) = expected else {
        let (line, last) = match trace.records.last() {
            Some(last) => (last.line, format!("which ends at {}", cite(last))),
            None => (1, "which has no records".to_owned()),
        };
        return Failure::new(format!("the run goes on past its trace, {last}"))
            .at(Place::line(trace.source.name(), line))
            .field("actual", &event.describe(redactor))
            .help(RECORD_AGAIN);
    };
    let title = format!("the run diverges from its trace at {}", cite(record));
    let failure = match *event {
        Event::Call(kind, probe) if kind == record.kind && probe.name == record.name => {
            let name = redactor.shown(&probe.name);
            let failure = Failure::new(format!("{title}: `{name}` has another input"));
            with_inputs(failure, redactor, trace, record, probe)
        }
        _ => Failure::new(title)
            .field("expected", &describe(redactor, trace, record))
            .field("actual", &event.describe(redactor)),
    };
    failure.at(trace.place(record)).help(RECORD_AGAIN)
}

pub(super) fn with_inputs(
    failure: Failure,
    redactor: &mut Redactor,
    trace: &Trace,
    record: &Record,
    probe: &Probe,
) -> Failure {
    let stored = match trace.input(record) {
        Ok(stored) => stored,
        Err(error) => return failure.note(error.message()),
    };
    let expected = redactor.shown_input(&record.name, &stored);
    let actual = redactor.hide(probe.masked.clone());
    let failure = if canonical::text(&expected) == canonical::text(&actual) {
        failure
            .note("the inputs read the same, so they differ in a secret or in a rule of redaction")
    } else {
        with_diff(failure, &expected, &actual)
    };
    if canonical::key(&record.name, &stored) == record.key {
        return failure;
    }
    failure.note("the record's key is not that of its input, and the key decides; was it edited?")
}

/// The run ended, and left these records. There is at least one.
pub(super) fn unused(redactor: &mut Redactor, trace: &Trace, records: &[&Record]) -> Failure {
    trace.teach_if_foreign(redactor);
    let count = match records.len() {
        1 => "1 unused record".to_owned(),
        count => format!("{count} unused records"),
    };
    let mut list = String::new();
    for record in records.iter().take(5) {
        list += &format!("{}: {}\n", cite(record), describe(redactor, trace, record));
    }
    Failure::new(format!("the run ended early and left {count}, from {}", cite(records[0])))
        .at(trace.place(records[0]))
        .head("unused", &list)
        .help(RECORD_AGAIN)
}
