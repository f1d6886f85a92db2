//! The checks that loading leaves out: keys, blobs, numbering and canonical form.

use std::collections::HashSet;

use super::blobs::Reference;
use super::canonical;
use super::divergence::cite;
use super::redact::Redactor;
use super::trace::{Kind, Record, Trace};
use crate::source::SpecError;

/// Everything that is wrong with a trace, in the order of its lines.
pub fn verify(trace: &Trace) -> Vec<SpecError> {
    let mut faults = Vec::new();
    let (mut next_seq, mut checked) = (1, HashSet::new());
    for record in &trace.records {
        let mut report =
            |message: String| faults.push(SpecError::new(message).at(trace.place(record)));
        if record.seq != Some(next_seq) {
            report(format!(
                "this record should have seq {next_seq}; is one missing, or out of order?"
            ));
        }
        next_seq = record.seq.unwrap_or(next_seq).saturating_add(1);
        if canonical::text(&trace.stored(record)) != trace.source.text()[record.text.clone()] {
            report(format!("{} is not canonical JSON; was it reformatted?", cite(record)));
        }
        if let Some(message) = wrong_key(trace, record) {
            report(message);
        }
        check_blobs(trace, record, &mut checked, &mut faults);
    }
    // Early traces name no host, and need not end with their cell.
    if trace.run.get("host").is_some() {
        faults.extend(trace.check_closed(trace.records.last().map_or(1, |last| last.line)).err());
    }
    faults
}

fn wrong_key(trace: &Trace, record: &Record) -> Option<String> {
    let input = trace
        .input(record)
        .ok()
        .filter(|_| matches!(record.kind, Kind::Effect | Kind::SpanBegin))?;
    (canonical::key(&record.name, &input) != record.key).then(|| {
        let name = Redactor::default().shown(&record.name);
        format!("the key of {} (`{name}`) does not match its input", cite(record))
    })
}

fn check_blobs(
    trace: &Trace,
    record: &Record,
    checked: &mut HashSet<String>,
    faults: &mut Vec<SpecError>,
) {
    let stored = trace.stored(record);
    let resolved = [trace.input(record).ok(), trace.reply(record).ok().and_then(Result::ok)];
    let mut references: Vec<_> =
        ["input", "output"].iter().filter_map(|member| Reference::of(&stored[member])).collect();
    for value in resolved.iter().flatten() {
        Reference::collect_raw(value, &mut references);
    }
    for reference in
        references.iter().filter(|it| checked.insert(format!("{} {}", it.hash, it.bytes)))
    {
        match trace.blob(record, reference) {
            Ok(content) if canonical::hash(&content) == reference.hash => {}
            Ok(_) => {
                let message =
                    format!("the content of the blob {} does not match its hash", reference.hash);
                faults.push(SpecError::new(message).at(trace.place(record)));
            }
            Err(error) => faults.push(error),
        }
    }
}
