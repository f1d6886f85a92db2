//! How a case ended, whatever kind of spec it came from.

use crate::failure::Failure;

/// How a case ended.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// Everything was checked, and held.
    Pass,
    /// The program gave a wrong answer.
    Fail(Failure),
    /// There was no answer to check: a crash, a timeout, a missing input.
    Error(Failure),
    /// The case was not checked, for this reason.
    Skip(String),
    /// The case failed, as a list of known failures says that it must.
    KnownFailure {
        /// Why the list accepts it.
        reason: String,
        /// How it failed.
        failure: Failure,
    },
}

impl Outcome {
    /// Whether this outcome fails a run.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Fail(_) | Self::Error(_))
    }

    /// What went wrong, if anything did.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Fail(failure) | Self::Error(failure) | Self::KnownFailure { failure, .. } => {
                Some(failure)
            }
            Self::Pass | Self::Skip(_) => None,
        }
    }
}
