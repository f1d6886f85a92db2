//! Spans and cells: the structure of a run.

use std::any::Any;
use std::fmt::Display;

use serde_core::Serialize;
use serde_json::Value;
use specmill_formats::effects::{EffectError, Reply};

use super::Effects;
use super::handlers::to_json;

/// An open span. If it is never ended, the end of its cell closes it as `unclosed_span`.
#[derive(Debug)]
#[must_use = "a span stays open until `end` is called"]
pub struct Span {
    effects: Effects,
    /// `None` inside a handler, whose structure a replay never sees.
    number: Option<usize>,
}

impl Span {
    /// Ends the span with what its work gave. A replay compares only whether that is an error.
    pub fn end<T: Serialize, E: Display + 'static>(self, result: &Result<T, E>) {
        let Some(number) = self.number else { return };
        let reply = self.effects.reply_of("the output of a span", result);
        let state = &mut *self.effects.lock();
        let now = state.now();
        state.run.end_span(number, reply, now);
    }
}

impl Effects {
    /// Runs `body` in a span, which groups the effects of one higher-level call. A replay runs the
    /// body too.
    ///
    /// If `input` has a member `mock`, that [spec](super::Mock::from_spec) answers until the span
    /// ends.
    pub fn span<T: Serialize, E: Display + 'static>(
        &self,
        name: &str,
        input: Value,
        body: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let span = self.begin_span(name, input);
        let result = body();
        span.end(&result);
        result
    }

    /// Opens a [`span`](Self::span), for work that does not fit a closure, such as async code.
    pub fn begin_span(&self, name: &str, input: Value) -> Span {
        let state = &mut *self.lock();
        let now = state.now();
        let number = (!state.is_hosted()).then(|| state.run.begin_span(name, input, now));
        Span { effects: self.clone(), number }
    }

    /// Runs `body` as a cell, one unit of execution, whose end is a checkpoint of the trace.
    /// Whatever is in no other cell is in `main`.
    pub fn cell<T, E: Display + 'static>(
        &self,
        id: &str,
        body: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let opened = {
            let state = &mut *self.lock();
            (!state.is_hosted()).then(|| (state.run.begin_cell(id), state.now()))
        };
        let result = body();
        if let Some((mark, began)) = opened {
            let error = result.as_ref().err().map(effect_error);
            let state = &mut *self.lock();
            let now = state.now();
            state.run.end_cell(id, mark, error, began, now);
        }
        result
    }

    /// A result of the program's, as a trace holds it. One that JSON cannot hold is a fault.
    pub(super) fn reply_of<T: Serialize, E: Display + 'static>(
        &self,
        what: &str,
        result: &Result<T, E>,
    ) -> Reply {
        let value = result.as_ref().map_err(effect_error)?;
        Ok(to_json(what, value).unwrap_or_else(|failure| {
            self.lock().run.faults.note("unserializable", || failure);
            Value::Null
        }))
    }
}

/// An [`EffectError`] keeps its type, and any other error its message.
fn effect_error<E: Display + 'static>(error: &E) -> EffectError {
    (error as &dyn Any).downcast_ref().cloned().unwrap_or_else(|| EffectError::other(error))
}
