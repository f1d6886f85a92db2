//! What a judge says of a run.

use std::fmt;

/// What a judge says of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The run matches.
    Ok,
    /// It matches only once letter case, accents and whitespace are ignored.
    PresentationError,
    /// Other output; also unused input, and asking for more input than the case has.
    WrongAnswer,
    /// The program crashed or ended with a status other than 0, and the case did not say so.
    RuntimeError,
    /// It was still running at the deadline, and the case did not say so.
    TimeoutError,
    /// It failed to build, and the case did not say so.
    BuildError,
}

impl Verdict {
    /// 1 for `Ok`, 0.5 for `PresentationError`, and 0 for the rest.
    pub fn grade(self) -> f64 {
        match self {
            Self::Ok => 1.0,
            Self::PresentationError => 0.5,
            _ => 0.0,
        }
    }

    /// Its name in reports, such as `wrong-answer`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::PresentationError => "presentation-error",
            Self::WrongAnswer => "wrong-answer",
            Self::RuntimeError => "runtime-error",
            Self::TimeoutError => "timeout-error",
            Self::BuildError => "build-error",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
