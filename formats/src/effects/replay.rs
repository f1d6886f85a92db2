//! Strict replay: a cursor that each event of the program must move by one record.

use serde_json::Value;

use super::canonical;
use super::divergence::{self, Event, RECORD_AGAIN};
use super::error::Reply;
use super::redact::Redactor;
use super::trace::{Kind, Record, Trace};
use crate::failure::Failure;
use crate::source::Place;

pub(super) struct Replay {
    pub(super) trace: Trace,
    ours: bool,
    cursor: usize,
}

impl Replay {
    pub(super) fn new(trace: Trace) -> Self {
        Self { ours: trace.is_ours(), trace, cursor: 0 }
    }

    /// Moves past the record of `event`, and gives its index with those of the host's own records
    /// before it. If the next record is another, the cursor stays and that one is given.
    pub(super) fn advance(
        &mut self,
        redactor: &mut Redactor,
        event: &Event,
    ) -> Result<(Vec<usize>, usize), Option<usize>> {
        let mut hosted = Vec::new();
        for index in self.cursor..self.trace.records.len() {
            let record = &self.trace.records[index];
            if matches!(record.kind, Kind::Result | Kind::Unknown) {
                continue;
            }
            let matches = match *event {
                // In our own traces it is certain that the program did not make a hosted call.
                _ if record.hosted && self.ours => false,
                Event::Call(kind, probe) => {
                    record.kind == kind && probe.matches(redactor, &self.trace, record)
                }
                Event::End(kind, name, ok) => {
                    record.kind == kind
                        && record.ok == ok
                        && redactor.fills_text(&record.name, name, self.trace.source.text())
                }
            };
            if matches {
                self.cursor = index + 1;
                return Ok((hosted, index));
            }
            if !record.hosted {
                return Err(Some(index));
            }
            hosted.push(index);
        }
        Err(None)
    }

    /// The records that the program has yet to match.
    pub(super) fn remaining(&self) -> Vec<&Record> {
        let is_due = |record: &&Record| {
            !record.hosted && !matches!(record.kind, Kind::Result | Kind::Unknown)
        };
        self.trace.records[self.cursor..].iter().filter(is_due).collect()
    }
}

/// Compares what the run returned with what the trace holds. Null is the same as no result.
pub(super) fn check_result(
    redactor: &mut Redactor,
    trace: &Trace,
    actual: Option<&Reply>,
) -> Result<(), Failure> {
    let record = trace.records.iter().rfind(|record| record.kind == Kind::Result);
    let (record, actual) = match (record, actual) {
        (None, None) => return Ok(()),
        (None, Some(Err(_))) if !trace.is_ours() => return Ok(()),
        (Some(record), Some(actual)) => (record, actual),
        (Some(record), None) => {
            return Err(Failure::new(
                "the trace holds a final result, and the run gave none to compare",
            )
            .at(trace.place(record))
            .help("end the run with `finish_with(&result)`"));
        }
        (None, Some(_)) => {
            let line = trace.records.last().map_or(1, |last| last.line);
            return Err(Failure::new(
                "the run gave a final result, and the trace holds none to compare",
            )
            .at(Place::line(trace.source.name(), line))
            .help(RECORD_AGAIN));
        }
    };
    let stored = trace.reply(record)?;
    let mut masked = |reply: &Reply| match reply {
        Ok(value) => redactor.mask_input("", value),
        Err(error) => {
            Value::from(redactor.mask_text(&format!("{}: {}", error.kind(), error.message())))
        }
    };
    let (expected, found) = (masked(&stored), masked(actual));
    let is_same = canonical::text(&expected) == canonical::text(&found)
        || redactor.fills_holes(&expected, &found, trace.source.text());
    if is_same && stored.is_ok() == actual.is_ok() {
        return Ok(());
    }
    let title = format!("the final result differs from the trace at {}", divergence::cite(record));
    let failure =
        divergence::with_diff(Failure::new(title), &redactor.hide(expected), &redactor.hide(found));
    Err(failure.at(trace.place(record)).help(RECORD_AGAIN))
}
