//! Checks a program against one transcript, as a test of `iospec!` does.

use std::time::Duration;

use specmill::Program;
use specmill::iospec::{self, Runner};

use crate::{SEES_WAITING, failure_of};

pub struct Check {
    pub program: Program,
    pub transcript: String,
    pub timeout: Duration,
    pub stream: bool,
    pub merge_stderr: bool,
}

/// Where the engine can see a program wait, the deadline is so far off that no test can pass by it.
pub fn check(program: &Program, transcript: &str) -> Check {
    let timeout = Duration::from_secs(if SEES_WAITING { 600 } else { 5 });
    Check {
        program: program.clone(),
        transcript: transcript.to_owned(),
        timeout,
        stream: false,
        merge_stderr: false,
    }
}

impl Check {
    pub fn timeout_ms(self, milliseconds: u64) -> Self {
        Self { timeout: Duration::from_millis(milliseconds), ..self }
    }

    #[track_caller]
    pub fn passes(self) {
        let mut runner = Runner::new(self.program).timeout(self.timeout);
        if self.stream {
            runner = runner.stream();
        }
        if self.merge_stderr {
            runner = runner.merge_stderr();
        }
        runner.assert(&iospec::parse(&self.transcript).unwrap());
    }

    /// The message with which it fails.
    #[track_caller]
    pub fn fails(self) -> String {
        failure_of(|| self.passes())
    }
}
