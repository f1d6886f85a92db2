//! One call: mask, key, check the capability, consult the replay or mock, execute, record.

use std::sync::Arc;

use serde_json::Value;

use super::Run;
use crate::effects::canonical;
use crate::effects::divergence::Event;
use crate::effects::error::{EffectError, Reply};
use crate::effects::journal::{Detail, Served};
use crate::effects::probe::Probe;
use crate::effects::redact::Redactor;
use crate::effects::trace::Kind;
use crate::effects::wildcard::matches_glob;
use crate::failure::Failure;
use crate::suggest;

/// The host's own services, which a mock leaves to their handlers.
const ALWAYS_EXECUTED: &[&str] = &[
    "span.*",
    "trace.*",
    "module.resolve",
    "kernel.boot",
    "runtime.get",
    "mailbox.drain",
    "fuel.state",
];

/// What the caller can do about a call.
pub struct Caller<'a> {
    /// Whether it has a handler for it.
    pub can_execute: bool,
    /// Whether a handler is making it, and not the program.
    pub hosted: bool,
    /// The globs that have handlers, for advice.
    pub handled: &'a [String],
}

/// What becomes of a call.
pub enum Step {
    /// It has its reply.
    Answered(Reply),
    /// Its handler is to run on this input, and then [`Run::complete`] with this ticket.
    Execute(usize, Arc<Value>),
}

/// Where a reply comes from, and the reply unless a handler is to give it.
type Service = (Served, Option<Reply>);

impl Run {
    /// Begins a call. It has its place in the trace from now, however long its handler takes.
    pub fn call(&mut self, name: &str, input: Value, caller: &Caller) -> Step {
        let input = match self.within_limits(name, Ok(input)) {
            Ok(input) => Arc::new(input),
            Err(error) => return Step::Answered(Err(error)),
        };
        let probe = Probe::new(&mut self.redactor.lock(), name, &input);
        let (served, reply) = match self.serve(name, &probe, caller) {
            Ok(service) => service,
            Err(error) => return Step::Answered(Err(error.redacted_by(&self.redactor))),
        };
        if let (Served::Mocked(_), Some(reply)) = (&served, &reply) {
            self.learn(name, &input, reply);
        }
        let ticket = self.push(Detail::Effect(served), name, input.clone(), reply.clone());
        match reply {
            Some(reply) => Step::Answered(reply.map_err(|error| error.redacted_by(&self.redactor))),
            None => Step::Execute(ticket, input),
        }
    }

    /// Records what a handler gave, and gives it back for the program.
    pub fn complete(&mut self, ticket: usize, reply: Reply, millis: u64) -> Reply {
        let name = self.entries[ticket].name.clone();
        let reply = self.within_limits(&name, reply);
        self.learn(&name, &self.entries[ticket].input, &reply);
        (self.entries[ticket].reply, self.entries[ticket].millis) =
            (Some(reply.clone()), Some(millis));
        reply.map_err(|error| error.redacted_by(&self.redactor))
    }

    /// An error here is one that leaves no record.
    fn serve(
        &mut self,
        name: &str,
        probe: &Probe,
        caller: &Caller,
    ) -> Result<Service, EffectError> {
        let is_denied = !caller.hosted
            && self
                .allowed
                .as_ref()
                .is_some_and(|globs| !globs.iter().any(|glob| matches_glob(glob, name)));
        // A denial is recorded, so in a replay it too must meet its record.
        let replayed = self.advance(&Event::Call(Kind::Effect, probe));
        if is_denied {
            let denial = EffectError::new("capability_denied", format!("{name} is not granted"));
            if self.sealed {
                self.consult_mock(name, probe, false)?;
            }
            return Ok((Served::Refused, Some(Err(denial))));
        }
        if let (Some(index), Some(replay)) = (replayed?, &self.replay) {
            return match replay.trace.reply(&replay.trace.records[index]) {
                Ok(reply) => Ok((Served::Replayed(index), Some(reply))),
                Err(error) => Err(self.blob_missing(error.into())),
            };
        }
        let can_execute = caller.can_execute && !self.sealed;
        if caller.hosted && can_execute {
            return Ok((Served::Hosted, None));
        }
        if let Some(service) = self.consult_mock(name, probe, can_execute)? {
            return Ok(service);
        }
        if can_execute {
            return Ok((Served::Executed, None));
        }
        self.faults.note("unknown_effect", || {
            unexpected(&mut self.redactor.lock(), probe, caller, self.mock.is_some())
        });
        let error = EffectError::new("unknown_effect", format!("{name} has no handler"));
        Ok((Served::Refused, Some(Err(error))))
    }

    /// `None` if no mock applies to the call.
    fn consult_mock(
        &mut self,
        name: &str,
        probe: &Probe,
        can_execute: bool,
    ) -> Result<Option<Service>, EffectError> {
        if self.mock.is_none() && self.spans.iter().all(|span| span.mock.is_none())
            || can_execute && ALWAYS_EXECUTED.iter().any(|glob| matches_glob(glob, name))
        {
            return Ok(None);
        }
        let mut names = vec![name];
        names.extend(self.spans.iter().map(|span| self.entries[span.entry].name.as_str()));
        let innermost = self.spans.iter_mut().rev().find_map(|span| span.mock.as_mut());
        let Some(mock) = innermost.or(self.mock.as_mut()) else { return Ok(None) };
        if !mock.covers(&names) {
            return Ok(None);
        }
        let answer = mock.answer(&mut self.redactor.lock(), probe);
        match answer {
            Err(error) => Err(self.blob_missing(error.into())),
            Ok(Some((reply, source))) => Ok(Some((Served::Mocked(source), Some(reply)))),
            Ok(None) if mock.spec.live && can_execute => Ok(Some((Served::Unmatched, None))),
            Ok(None) => {
                self.faults
                    .note("mock_unmatched", || mock.unmatched(&mut self.redactor.lock(), probe));
                let error =
                    EffectError::new("mock_unmatched", format!("no answer left for {name}"));
                Ok(Some((Served::Unmatched, Some(Err(error)))))
            }
        }
    }

    fn blob_missing(&mut self, failure: Failure) -> EffectError {
        let error = EffectError::new("blob_missing", failure.title());
        self.faults.note("blob_missing", || failure);
        error
    }
}

fn unexpected(redactor: &mut Redactor, probe: &Probe, caller: &Caller, has_mock: bool) -> Failure {
    let name = redactor.shown(&probe.name);
    let mut failure = Failure::new(format!("nobody expected the effect `{name}` (unknown_effect)"))
        .field("input", &canonical::text(&redactor.hide(probe.masked.clone())));
    let handled: Vec<&str> = caller.handled.iter().map(String::as_str).collect();
    if !handled.is_empty() {
        failure = failure.note(format!("there are handlers for {}", suggest::list(&handled)));
    }
    if has_mock {
        failure = failure.note("`only` or `except` keeps this call from the mock");
    }
    failure.help(format!("give it a handler with `on({name:?}, …)`"))
}
