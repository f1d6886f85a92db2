//! Spans, which group the effects of one higher-level call, and cells, the units of execution.

use std::sync::Arc;

use serde_json::Value;

use super::Run;
use crate::effects::divergence::Event;
use crate::effects::error::{EffectError, Reply};
use crate::effects::journal::Detail;
use crate::effects::mock::Mock;
use crate::effects::mock_spec::MockSpec;
use crate::effects::probe::Probe;
use crate::effects::trace::Kind;
use crate::failure::Failure;

pub(super) struct OpenSpan {
    /// From 1, in the order of opening.
    pub(super) number: usize,
    pub(super) entry: usize,
    /// What its input's member `mock` asks for.
    pub(super) mock: Option<Mock>,
    opened_at: u64,
}

impl Run {
    /// Opens a span, and gives its number. Times are milliseconds since the run began.
    pub fn begin_span(&mut self, name: &str, input: Value, now: u64) -> usize {
        let input = Arc::new(self.within_limits(name, Ok(input)).unwrap_or_default());
        let probe = Probe::new(&mut self.redactor.lock(), name, &input);
        // A divergence is noted, and the body still runs.
        let _ = self.advance(&Event::Call(Kind::SpanBegin, &probe));
        let spec = input.get("mock").filter(|spec| !spec.is_null() && !self.sealed);
        let mock = spec.map(|spec| self.mock_of_span(spec));
        let parent = self.spans.last().map(|span| span.number);
        self.spans_opened += 1;
        let (number, entry) = (self.spans_opened, self.entries.len());
        self.spans.push(OpenSpan { number, entry, mock, opened_at: now });
        self.push(Detail::SpanBegin { parent }, name, input.clone(), Some(Ok(Value::Null)));
        number
    }

    /// A faulty spec becomes a mock with no answers, so that nothing runs live in its place.
    fn mock_of_span(&mut self, spec: &Value) -> Mock {
        let spec = MockSpec::parse(spec, &self.folder).unwrap_or_else(|error| {
            self.faults.note("mock_spec", || error.into());
            MockSpec::default()
        });
        spec.traces.iter().for_each(|trace| self.blobs.look_in(trace));
        Mock::new(spec)
    }

    /// Ends the span with this number.
    pub fn end_span(&mut self, number: usize, reply: Reply, now: u64) {
        let Some(position) = self.spans.iter().rposition(|span| span.number == number) else {
            return self.faults.note("no_open_span", || {
                Failure::new("a span was ended after its cell had closed it (no_open_span)")
            });
        };
        let span = self.spans.remove(position);
        let name = self.entries[span.entry].name.clone();
        let reply = self.within_limits(&name, reply);
        self.learn(&name, &self.entries[span.entry].input, &reply);
        let masked = self.redactor.lock().mask_text(&name);
        let _ = self.advance(&Event::End(Kind::SpanEnd, &masked, reply.is_ok()));
        let filtered =
            span.mock.filter(|mock| !mock.spec.only.is_empty() || !mock.spec.except.is_empty());
        let detail = Detail::SpanEnd {
            begin: span.entry,
            filter_hits: filtered.map(|mock| mock.filter_hits),
        };
        let index = self.push(detail, &name, Arc::default(), Some(reply));
        (self.entries[index].span, self.entries[index].millis) =
            (Some(number), Some(now - span.opened_at));
    }

    /// Starts a cell, and gives the mark to end it with.
    pub fn begin_cell(&mut self, name: &str) -> usize {
        self.cells.push(name.into());
        self.spans_opened
    }

    /// Ends a cell, and the spans that it left open. It began at `began_at`.
    pub fn end_cell(
        &mut self,
        name: &str,
        mark: usize,
        error: Option<EffectError>,
        began_at: u64,
        now: u64,
    ) {
        self.close_spans(mark, now);
        let masked = self.redactor.lock().mask_text(name);
        let _ = self.advance(&Event::End(Kind::Cell, &masked, error.is_none()));
        self.push_cell(name, error, now - began_at);
        if let Some(position) = self.cells.iter().rposition(|cell| &**cell == name) {
            self.cells.remove(position);
        }
    }

    pub(super) fn push_cell(&mut self, name: &str, error: Option<EffectError>, millis: u64) {
        let reply = error.map_or(Ok(Value::Null), Err);
        self.learn_from_result(&reply);
        let index = self.push(Detail::Cell, name, Arc::default(), Some(reply));
        let entry = &mut self.entries[index];
        (entry.cell, entry.span, entry.millis) = (name.into(), None, Some(millis));
    }

    /// Ends the spans that were opened after `mark`, innermost first.
    pub(super) fn close_spans(&mut self, mark: usize, now: u64) {
        while let Some(span) = self.spans.last().filter(|span| span.number > mark) {
            let error = EffectError::new("unclosed_span", "still open when the cell ended");
            self.end_span(span.number, Err(error), now);
        }
    }
}
