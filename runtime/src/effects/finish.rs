//! The end of a run: its last checks, its trace, and the verdict.

use std::sync::atomic::Ordering;
use std::thread;

use serde_core::Serialize;
use specmill_formats::effects::{Fault, Reply};

use super::handle::{Effects, Shared, State};
use super::handlers::to_json;
use super::unreported;
use crate::Failure;
use crate::support::conclude::{fail, or_fail};

impl Effects {
    /// Ends the run. It fails the test on any fault, and otherwise writes the trace of a recording.
    ///
    /// Dropping the last handle does the same, but this points at the test, and does not wait for
    /// handles that the program still holds.
    #[track_caller]
    pub fn finish(&self) {
        or_fail(self.try_finish());
    }

    /// As [`finish`](Self::finish), with the program's final result. A recording stores it, and a
    /// replay fails if it differs.
    #[track_caller]
    pub fn finish_with(&self, result: &(impl Serialize + ?Sized)) {
        let result = or_fail(to_json("the final result", result));
        or_fail(self.shared.conclude(Some(Ok(result))));
    }

    /// As [`finish`](Self::finish), but gives the failure, for a test that expects one.
    pub fn try_finish(&self) -> Result<(), Failure> {
        self.shared.conclude(None)
    }
}

impl Shared {
    /// Ends the run, unless it has ended, and gives its first fault.
    pub(super) fn end(&self, result: Option<Reply>) -> Option<Fault> {
        let mut state = self.lock();
        if !std::mem::replace(&mut state.ended, true) {
            let now = state.now();
            state.run.end(result, now);
        } else if result.is_some_and(|result| result != Ok(serde_json::Value::Null)) {
            state.run.faults.note("run_finished", || {
                Failure::new("the run had already finished, so its final result is not checked")
                    .help("finish a run once; a golden test finishes its own")
            });
        }
        state.fault_shown = false;
        // A handler may hold a handle, which would keep the run alive for ever.
        let (handlers, fault) = (std::mem::take(&mut state.handlers), state.take_fault());
        drop(state);
        drop(handlers);
        fault
    }

    pub(super) fn conclude(&self, result: Option<Reply>) -> Result<(), Failure> {
        let fault = self.end(result);
        let mut state = self.lock();
        match (fault, state.destination.take()) {
            (Some(fault), Some(destination)) => Err(destination.left_alone(fault.failure)),
            (Some(fault), None) => Err(fault.failure),
            (None, Some(destination)) => destination.write(&state.files()?, &state.run.redactor),
            (None, None) => Ok(()),
        }
    }

    /// Ends a run that may be only half done, so that nothing is written.
    pub(super) fn conclude_unwritten(&self, cause: &str) -> Result<(), Failure> {
        let destination = self.lock().destination.take();
        self.conclude(None)?;
        destination.map_or(Ok(()), |destination| {
            let failure = Failure::new(format!("the recording was never finished, and {cause}"));
            Err(destination.left_alone(failure).help("call `finish` at the end of the test"))
        })
    }

    pub(super) fn located(&self, failure: Failure) -> Failure {
        failure.note(format!("the run was started at {}", self.origin.location))
    }
}

impl State {
    /// The first fault, without the secrets that the arguments or later calls have named.
    fn take_fault(&mut self) -> Option<Fault> {
        let Fault { kind, failure } = self.run.faults.take()?;
        let mut redactor = self.run.redactor.lock();
        redactor.shown_input("", &self.header.args);
        Some(Fault { kind, failure: redactor.hide_in_failure(failure) })
    }

    /// The test is failing already, and the first fault is likely to be why.
    pub(super) fn explain_panic(&mut self) {
        if let Some(fault) = self.take_fault().filter(|_| !self.fault_shown) {
            eprintln!("error: {}", fault.failure);
        }
        (self.ended, self.destination) = (true, None);
    }
}

impl Drop for Effects {
    fn drop(&mut self) {
        if thread::panicking() {
            self.shared.unwound.store(true, Ordering::SeqCst);
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        unreported::forget(self);
        let is_home = thread::current().id() == self.origin.thread;
        if thread::panicking() {
            let fault = self.lock().run.faults.first().cloned().filter(|_| !is_home);
            fault.into_iter().for_each(|failure| unreported::fail_at_exit(self.located(failure)));
            return self.lock().explain_panic();
        }
        let concluded = match *self.unwound.get_mut() {
            true => self.conclude_unwritten("a panic dropped one of its handles"),
            false => self.conclude(None),
        };
        if let Err(failure) = concluded {
            let failure = self.located(failure);
            // Nothing says that the test will hear of a panic on this thread.
            if !is_home {
                unreported::fail_at_exit(failure.clone());
            }
            fail(&failure);
        }
    }
}
