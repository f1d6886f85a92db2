//! The one place where a failure, until then a value, becomes a panic.

use crate::{Failure, Outcome};

/// Ends a test with its outcome. A test cannot skip once it runs, so a skip fails it.
#[track_caller]
pub fn conclude(outcome: Outcome) {
    match outcome {
        Outcome::Pass | Outcome::KnownFailure { .. } => {}
        Outcome::Fail(failure) | Outcome::Error(failure) => fail(&failure),
        Outcome::Skip(reason) => {
            fail(&Failure::new(format!("this case was not checked: {reason}")))
        }
    }
}

/// Fails the calling test.
#[track_caller]
pub fn fail(failure: &Failure) -> ! {
    panic!("error: {failure}")
}

/// The value, or else fails the calling test.
#[track_caller]
pub fn or_fail<T>(result: Result<T, Failure>) -> T {
    match result {
        Ok(value) => value,
        Err(failure) => fail(&failure),
    }
}
