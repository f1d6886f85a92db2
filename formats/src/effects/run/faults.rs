//! What fails a run, whatever the program makes of it.

use crate::failure::Failure;

/// Why a run failed.
pub struct Fault {
    /// The `type` of the error in a one-shot result, such as `unknown_effect`.
    pub kind: &'static str,
    /// The message.
    pub failure: Failure,
}

/// The first fault of a run. Later ones mostly follow from it, so they are only counted.
#[derive(Default)]
pub struct Faults {
    first: Option<Fault>,
    later: usize,
}

impl Faults {
    /// Notes a fault. It is worded only if it is the first.
    pub fn note(&mut self, kind: &'static str, failure: impl FnOnce() -> Failure) {
        match self.first {
            Some(_) => self.later += 1,
            None => self.first = Some(Fault { kind, failure: failure() }),
        }
    }

    /// The first fault, if there has been one.
    pub fn first(&self) -> Option<&Failure> {
        self.first.as_ref().map(|fault| &fault.failure)
    }

    /// The first fault, with a count of the others. All are forgotten.
    pub fn take(&mut self) -> Option<Fault> {
        let Fault { kind, failure } = self.first.take()?;
        let failure = match std::mem::take(&mut self.later) {
            0 => failure,
            1 => failure.note("1 more fault followed"),
            count => failure.note(format!("{count} more faults followed")),
        };
        Some(Fault { kind, failure })
    }
}
