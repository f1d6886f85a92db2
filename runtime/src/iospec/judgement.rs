//! What came of a case.

use specmill_formats::exchange::{Conversation, Ending, Status};

use super::Verdict;
use crate::{Failure, Outcome};

/// What came of one case.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// `None` if the program was not judged: the case was skipped, or could not be run.
    pub verdict: Option<Verdict>,
    /// Whether the case passed, and if not, why.
    pub outcome: Outcome,
}

impl Judgement {
    /// The grade of the verdict, or 0 if there is none.
    pub fn grade(&self) -> f64 {
        self.verdict.map_or(0.0, Verdict::grade)
    }

    pub(super) fn of(checked: Result<(), Fault>) -> Self {
        match checked {
            Ok(()) => Self { verdict: Some(Verdict::Ok), outcome: Outcome::Pass },
            Err(Fault { verdict: None, failure }) => {
                Self { verdict: None, outcome: Outcome::Error(failure) }
            }
            Err(Fault { verdict, failure }) => Self { verdict, outcome: Outcome::Fail(failure) },
        }
    }

    pub(super) fn skipped(reason: String) -> Self {
        Self { verdict: None, outcome: Outcome::Skip(reason) }
    }
}

/// Why a case did not pass. Without a verdict, it is not the program's doing.
pub(super) struct Fault {
    pub(super) verdict: Option<Verdict>,
    pub(super) failure: Failure,
}

impl Fault {
    pub(super) fn new(verdict: Verdict, failure: Failure) -> Self {
        Self { verdict: Some(verdict), failure }
    }

    pub(super) fn wrong(failure: Failure) -> Self {
        Self::new(Verdict::WrongAnswer, failure)
    }

    /// What is wrong with a run that should have ended as `status` says. A presentation error is
    /// for the caller to find, once all else is known to be right.
    pub(super) fn of_run(run: &Conversation, status: &Status) -> Option<Self> {
        let failure = run.failure(status)?;
        let verdict = match &run.ending {
            ending if status.accepts(ending) => Verdict::WrongAnswer,
            Ending::TimedOut(_) => Verdict::TimeoutError,
            ending if Status::RuntimeError.accepts(ending) => Verdict::RuntimeError,
            _ => Verdict::WrongAnswer,
        };
        Some(Self::new(verdict, failure))
    }

    pub(super) fn map(self, change: impl FnOnce(Failure) -> Failure) -> Self {
        Self { verdict: self.verdict, failure: change(self.failure) }
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self { verdict: None, failure }
    }
}
