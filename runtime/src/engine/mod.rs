//! Runs programs, be they processes or functions.
//!
//! - [`converse`] takes a program through a `Dialogue` and gives the `Conversation`, whose
//!   `failure` names the fault.
//! - [`Session`] is a running program that the caller talks to by itself.

mod patience;
mod process_dialogue;
mod session;

use std::time::{Duration, Instant};

use specmill_formats::exchange::{Conversation, Dialogue};

use crate::program::Target;
use crate::support::settings;
use crate::{Failure, Program, console};
pub(crate) use patience::{Due, Moment, Patience};
pub(crate) use session::{Activity, Event, Link, Session, Wiring};

/// How long a program whose output has gone wrong may go on, to finish its line or to show that
/// it was crashing.
pub(crate) const LAST_WORDS: Duration = Duration::from_millis(50);

/// How long the children of a program that has ended may hold its output open in silence. One may
/// be passing on its last output; another may be a daemon, which would never close it.
pub(crate) const LINGER: Duration = Duration::from_millis(200);

/// How a dialogue is run.
#[derive(Default)]
pub(crate) struct Settings {
    /// The time for the whole run; by default that of `SPECMILL_TIMEOUT_MS`.
    pub(crate) timeout: Option<Duration>,
    /// Put stderr in with stdout.
    pub(crate) merge_stderr: bool,
    /// Start a function with its cancellation token set.
    pub(crate) cancelled: bool,
}

/// When a run must be over.
#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    pub(crate) at: Instant,
    /// The time from the start of the run.
    pub(crate) timeout: Duration,
}

impl Deadline {
    pub(crate) fn after(timeout: Option<Duration>) -> Result<Self, Failure> {
        let timeout = match timeout {
            Some(timeout) => timeout,
            None => settings::default_timeout()?,
        };
        // A year is for ever, and cannot overflow the clock.
        Ok(Self { at: Instant::now() + timeout.min(Duration::from_secs(365 * 86_400)), timeout })
    }

    pub(crate) fn left(&self) -> Duration {
        self.at.saturating_duration_since(Instant::now())
    }
}

/// Builds the program if need be, and runs it in lockstep with the dialogue. An error means that
/// it could not be built or started; whatever it then did is in the conversation.
pub(crate) fn converse(
    program: &Program,
    dialogue: Dialogue,
    settings: &Settings,
) -> Result<Conversation, Failure> {
    program.built().map_err(|error| error.failure)?;
    match &program.target {
        Target::Function(function) => console::converse(program, function, dialogue, settings),
        _ if settings.cancelled => Err(Failure::new("only a function can start out cancelled")
            .help("`cancel()` sends a process Ctrl-C once it reads")),
        _ => process_dialogue::converse(program, dialogue, settings),
    }
}

/// Why stderr cannot be looked at on a terminal or with `merge_stderr`.
pub(crate) fn merged_stderr() -> Failure {
    Failure::new("`stderr` cannot be checked, as it is merged into stdout")
        .help("expect its text there")
}
