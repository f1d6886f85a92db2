//! How a run ended, and how it should have.

use std::fmt;
use std::time::Duration;

/// The status with which a Rust program ends when it panics.
const PANIC_STATUS: i32 = 101;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The program ended by itself, with this status.
    Exited(i32),
    /// A signal ended it: `SIGSEGV`, or `signal 40` for one with no name.
    Signal(String),
    /// A function panicked, with this message.
    Panicked(String),
    /// It was still running when this much time had passed.
    TimedOut(Duration),
    /// It was waiting for input that would never come.
    Waiting,
    /// It printed more than this many bytes.
    Flooded(usize),
    /// It was stopped, as its output could no longer match.
    Stopped,
}

impl Ending {
    /// The exit status, if there is one. A panic has 101, in a function too.
    pub fn code(&self) -> Option<i32> {
        match self {
            Self::Exited(code) => Some(*code),
            Self::Panicked(_) => Some(PANIC_STATUS),
            _ => None,
        }
    }

    /// Whether the program crashed: a signal, a panic, the status with which a shell passes on
    /// a fatal signal, or on Windows an unhandled exception.
    pub fn is_crash(&self) -> bool {
        let is_exception = |code: i32| code.cast_unsigned() >> 24 == 0xC0;
        matches!(self, Self::Signal(_))
            || self.is_crash_behind_a_shell()
            || self.code().is_some_and(|code| code == PANIC_STATUS || is_exception(code))
    }

    /// 128 plus SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL or SIGSEGV. Git refuses with 128 and 129.
    fn is_crash_behind_a_shell(&self) -> bool {
        matches!(self, Self::Exited(132 | 134..=137 | 139))
    }

    /// Whether the program ended by itself, however badly.
    pub fn is_exit(&self) -> bool {
        matches!(self, Self::Exited(_) | Self::Signal(_) | Self::Panicked(_))
    }
}

/// Completes "the program …".
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(PANIC_STATUS) => {
                write!(f, "exited with status {PANIC_STATUS}, as a panic does")
            }
            Self::Exited(code) if self.is_crash_behind_a_shell() => {
                write!(f, "exited with status {code}, as a shell does when its command crashes")
            }
            Self::Exited(code) => write!(f, "exited with status {code}"),
            Self::Signal(name) => write!(f, "was killed by {name}"),
            Self::Panicked(message) => write!(f, "panicked: {message}"),
            Self::TimedOut(after) => write!(
                f,
                "timed out: it was still running at the deadline of {} ms",
                after.as_millis()
            ),
            Self::Waiting => f.write_str("is waiting for more input"),
            Self::Flooded(limit) => {
                write!(f, "printed more than the output limit of {} MiB", limit >> 20)
            }
            Self::Stopped => f.write_str("was stopped at its first wrong output"),
        }
    }
}

/// How a run should end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// With this status. 101 names a panic.
    Code(i32),
    /// By the signal of this name, such as `SIGINT`.
    Signal(String),
    /// With any status but 0 that is not a crash.
    Refusal,
    /// With any status that is not a crash.
    Orderly,
    /// With any status but 0, or a crash.
    RuntimeError,
    /// Not at all: it still runs at the deadline.
    Timeout,
}

impl Status {
    /// Whether `ending` is such an end.
    pub fn accepts(&self, ending: &Ending) -> bool {
        match self {
            Self::Code(code) => ending.code() == Some(*code),
            Self::Signal(name) => matches!(ending, Ending::Signal(actual) if actual == name),
            Self::Refusal => Self::Orderly.accepts(ending) && ending.code() != Some(0),
            Self::Orderly => ending.is_exit() && !ending.is_crash(),
            Self::RuntimeError => ending.is_exit() && ending.code() != Some(0),
            Self::Timeout => matches!(ending, Ending::TimedOut(_)),
        }
    }
}

/// Completes "expected …".
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "status {code}"),
            Self::Signal(name) => f.write_str(name),
            Self::Refusal => f.write_str("a refusal with a status other than 0"),
            Self::Orderly => f.write_str("an orderly exit"),
            Self::RuntimeError => f.write_str("a runtime error"),
            Self::Timeout => f.write_str("it to be running at the deadline"),
        }
    }
}
