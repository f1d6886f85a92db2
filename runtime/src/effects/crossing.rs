//! What a method of `#[boundary]` expands to: one call, with typed arguments and result.

use serde_core::Serialize;
use serde_json::{Map, Value};
use specmill_formats::effects::{Reply, canonical};

use super::Effects;
use super::call::Begun;
use super::codec::{Codec, Misfit};
use super::ticket;
use crate::Failure;
use crate::support::conclude::fail;

/// The arguments of a method, as the object that is its effect's input.
#[derive(Default)]
pub struct Arguments {
    members: Map<String, Value>,
    unwritable: Option<String>,
}

impl Arguments {
    /// Adds one.
    #[must_use]
    pub fn with<T: Serialize + ?Sized>(mut self, name: &str, value: &T) -> Self {
        match canonical::to_value(value) {
            Ok(value) => drop(self.members.insert(name.to_owned(), value)),
            Err(cause) => {
                self.unwritable =
                    Some(format!("has an argument `{name}` that JSON cannot hold: {cause}"))
            }
        }
        self
    }
}

/// A call of a method that returns `R`.
pub struct Crossing<R, H> {
    effects: Effects,
    name: &'static str,
    codec: Codec<R, H>,
    /// Taken when the program first waits for the result.
    begun: Option<Begun>,
}

impl<R, H> Crossing<R, H> {
    /// Gives the call its place in the run.
    #[track_caller]
    pub fn begin(
        effects: &Effects,
        name: &'static str,
        arguments: Arguments,
        codec: Codec<R, H>,
        has_real: bool,
    ) -> Self {
        let mut crossing = Self { effects: effects.clone(), name, codec, begun: None };
        if let Some(cause) = arguments.unwritable {
            crossing.stop(crossing.failure(&cause));
        }
        crossing.begun = Some(effects.begin(name, arguments.members.into(), has_real));
        crossing
    }

    /// Calls the real implementation, if it is what answers.
    pub fn real<S, T>(&self, real: Option<S>, method: impl FnOnce(S) -> T) -> Option<T> {
        let Some(Begun::Real(ticket)) = &self.begun else { return None };
        real.map(|real| ticket.serve(|| method(real)))
    }

    /// The result. `real` is what [`Self::real`] gave.
    #[track_caller]
    pub fn result(mut self, real: Option<R>) -> R {
        let reply = match (self.take(), real) {
            (Begun::Real(ticket), Some(result)) => self.record(ticket, result),
            (begun, _) => begun.reply(self.name),
        };
        self.decode(reply)
    }

    /// As [`Self::result`], for an async method.
    pub async fn result_later(mut self, real: Option<impl Future<Output = R>>) -> R {
        let reply = match (self.take(), real) {
            (Begun::Real(ticket), Some(future)) => {
                let result = ticket.serve_later(future).await;
                self.record(ticket, result)
            }
            (begun, _) => begun.reply_later(&self.effects, self.name).await,
        };
        self.decode(reply)
    }

    fn take(&mut self) -> Begun {
        self.begun.take().expect("a call has one result")
    }

    /// The program gets what was stored, and not the original, so it acts as it will in a replay.
    fn record(&self, ticket: ticket::Ticket, result: R) -> Reply {
        match (self.codec.encode)(result) {
            Ok(reply) => ticket.complete(reply),
            Err(cause) => ticket
                .refuse("unserializable", &format!("has a result that JSON cannot hold: {cause}")),
        }
    }

    #[track_caller]
    fn decode(&self, reply: Reply) -> R {
        let returned = std::any::type_name::<R>();
        let failure = match (self.codec.decode)(reply, self.codec.convert) {
            Ok(result) => return result,
            Err(Misfit::Output(cause)) => {
                let failure = self.failure(&format!("gave an output that does not decode: {cause}"));
                if cause.contains("***") { failure.help("if that value is no secret, `reveal` its name") } else { failure }
            }
            Err(Misfit::Error(error)) => self
                .failure(&format!("gave an error that its method cannot return: {error}"))
                .help("return a `Result`, and say how to make its error: `#[boundary(error = |error| …)]`"),
        };
        self.stop(failure.field("returns", returned))
    }

    fn failure(&self, cause: &str) -> Failure {
        Failure::new(self.effects.shown(&format!("the effect `{}` {cause}", self.name)))
    }

    /// With nothing to return, the method panics: with the run's first fault, which may be the cause.
    #[track_caller]
    fn stop(&self, failure: Failure) -> ! {
        let first = {
            let state = &mut *self.effects.lock();
            state.fault_shown = true;
            state.run.faults.first().cloned().unwrap_or_else(|| {
                state.run.faults.note("type_mismatch", || failure.clone());
                failure
            })
        };
        fail(&first)
    }
}

/// A boxed future begins its call before it is polled, since it may outlive its arguments. It must
/// not use up a record if the program then forgets to await it.
impl<R, H> Drop for Crossing<R, H> {
    fn drop(&mut self) {
        if matches!(&self.begun, Some(Begun::Answered(reply)) if !ticket::was_dropped(reply))
            && !std::thread::panicking()
        {
            let failure = self.failure("was called, and its future was never awaited");
            self.effects.lock().run.faults.note("DivergenceError", || failure);
        }
    }
}
