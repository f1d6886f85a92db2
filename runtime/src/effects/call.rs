//! A call of an effect, from its start to its reply.

use std::sync::Arc;

use serde_json::Value;
use specmill_formats::effects::{Caller, EffectError, Reply, Step};

use super::Effects;
use super::handlers::Handler;
use super::ticket::{self, Ticket};
use crate::Failure;

/// A call that has its place in the run.
pub(super) enum Begun {
    Answered(Reply),
    Handled(Ticket, Handler, Arc<Value>),
    /// The real implementation behind a typed boundary is to answer.
    Real(Ticket),
}

impl Effects {
    /// Calls an effect.
    ///
    /// The error is a handler's own, or one of the boundary: `capability_denied`, `unknown_effect`,
    /// `mock_unmatched`, `DivergenceError` or `blob_missing`. All of those but the first also fail
    /// the test.
    pub fn call(&self, name: &str, input: Value) -> Reply {
        self.begin(name, input, false).reply(name)
    }

    /// As [`call`](Self::call), for async code on any runtime. It can use async handlers.
    ///
    /// A call that is dropped before its handler ends, as by a timeout, is recorded as
    /// `call_dropped`. In a replay it waits to be dropped again.
    pub async fn call_async(&self, name: &str, input: Value) -> Reply {
        self.begin(name, input, false).reply_later(self, name).await
    }

    pub(super) fn begin(&self, name: &str, input: Value, has_real: bool) -> Begun {
        let state = &mut *self.lock();
        if state.ended {
            let name = state.run.redactor.lock().shown(name);
            let message = format!("the effect `{name}` was called after the run had finished");
            state.run.faults.note("run_finished", || {
                Failure::new(&message)
                    .help("wait for the program's threads and tasks before `finish`")
            });
            return Begun::Answered(Err(EffectError::new("run_finished", message)));
        }
        let handler = if state.run.is_live() { state.handlers.find(name, has_real) } else { None };
        let caller = Caller {
            can_execute: has_real || handler.is_some(),
            hosted: state.is_hosted(),
            handled: &state.handlers.globs,
        };
        match state.run.call(name, input, &caller) {
            Step::Answered(reply) => Begun::Answered(reply),
            Step::Execute(index, input) => {
                let ticket = Ticket::new(self, name, index, state.now());
                match handler {
                    Some(handler) => Begun::Handled(ticket, handler, input),
                    None => Begun::Real(ticket),
                }
            }
        }
    }
}

impl Begun {
    pub(super) fn reply(self, name: &str) -> Reply {
        match self {
            Self::Answered(reply) => reply,
            Self::Handled(ticket, Handler::Sync(handler), input) => {
                let reply = ticket.serve(|| handler(name, &input));
                ticket.complete(reply)
            }
            // Blocking here could stop the very runtime that the handler waits on.
            Self::Handled(ticket, Handler::Async(_), _) => ticket
                .refuse("async_handler", "has an async handler, and was called without `await`"),
            Self::Real(_) => unreachable!("a boundary runs its real implementation itself"),
        }
    }

    pub(super) async fn reply_later(self, effects: &Effects, name: &str) -> Reply {
        match self {
            Self::Handled(ticket, Handler::Async(handler), input) => {
                let answer = ticket.serve(|| handler(name.to_owned(), Value::clone(&input)));
                let reply = ticket.serve_later(answer).await;
                ticket.complete(reply)
            }
            Self::Answered(reply) if ticket::was_dropped(&reply) => {
                ticket::wait_to_be_dropped(effects, name).await;
                reply
            }
            begun => begun.reply(name),
        }
    }
}
