//! A running program.

use std::io;
use std::time::{Duration, Instant};

use specmill_formats::exchange::{Ending, Heard};

use super::Deadline;
use crate::platform::Process;
use crate::program::Target;
use crate::{Failure, Program, console};

/// What a program is doing, as far as its input goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Activity {
    /// Some thread is at work, and none reads.
    Running,
    /// All threads sleep, and none reads.
    #[cfg_attr(any(specmill_portable, not(target_os = "linux")), allow(dead_code))]
    Asleep,
    /// It has yet to take input that was sent.
    Behind,
    /// Some thread waits for input, though others may go on.
    Reading,
    /// Nothing but input can wake it.
    Stuck,
    /// The system does not say.
    Unknown,
}

/// The connection to a running program. Dropping it ends the program and its children.
pub(crate) trait Link: Send {
    /// Queues bytes for its input, as they are.
    fn send(&mut self, bytes: &[u8]);
    /// Queues lines, as a person would enter them.
    fn enter(&mut self, lines: &[u8]) {
        self.send(lines);
    }
    /// Queues the end of input.
    fn close_input(&mut self);
    /// Does what Ctrl-C does.
    fn interrupt(&mut self);
    /// Moves input and output, waiting at most `wait` for any to be ready. Says whether any moved.
    fn pump(&mut self, wait: Duration, heard: &mut Heard) -> io::Result<bool>;
    /// How it ended, once all of its output has been pumped.
    fn ending(&self) -> Option<Ending>;
    /// What it is doing. Only a `thorough` look can find it stuck.
    fn activity(&mut self, thorough: bool, deadline: &Deadline) -> Activity;
    /// The bytes that were sent and that it has not read.
    fn unread(&mut self) -> usize;
}

/// How a program's output is taken in.
#[derive(Clone, Copy)]
pub(crate) struct Wiring {
    /// Put stderr in with stdout.
    pub(crate) merge_stderr: bool,
    /// Keep a terminal's escape sequences.
    pub(crate) raw_terminal: bool,
    /// The most bytes that `heard` may hold before the program counts as flooding.
    pub(crate) limit: usize,
}

impl Default for Wiring {
    fn default() -> Self {
        Self { merge_stderr: false, raw_terminal: false, limit: 128 << 20 }
    }
}

/// What ended a wait.
pub(crate) enum Event {
    /// There is more in `heard`.
    Output,
    /// The program has ended or flooded, and all of its output is in `heard`.
    Ended,
    /// The time is up.
    Deadline,
}

/// A running program. It and its children are killed when this is dropped, and when this process
/// dies by any means, so it may be kept in a static.
pub(crate) struct Session {
    /// What it has printed. The caller may take from this.
    pub(crate) heard: Heard,
    pub(crate) link: Box<dyn Link>,
    limit: usize,
}

impl Session {
    /// Builds the program if need be, and starts it.
    pub(crate) fn start(program: &Program, wiring: Wiring) -> Result<Self, Failure> {
        program.built().map_err(|error| error.failure)?;
        let link: Box<dyn Link> = match &program.target {
            Target::Missing(failure) => return Err(failure.clone()),
            Target::Function(function) => Box::new(console::start(program, function, wiring)?),
            Target::Command(command) => {
                let launch = program.launch(command)?;
                Box::new(Process::start(&launch, wiring).map_err(|error| launch.failure(&error))?)
            }
        };
        Ok(Self { heard: Heard::default(), link, limit: wiring.limit })
    }

    /// Queues input, which goes out during [`wait`](Self::wait) if the program is not ready for it.
    pub(crate) fn send(&mut self, bytes: &[u8]) {
        self.link.enter(bytes);
    }

    /// Queues the end of input.
    pub(crate) fn close_input(&mut self) {
        self.link.close_input();
    }

    /// Waits for output or the program's end. With a deadline that has passed, it still takes in
    /// what has been printed, once.
    pub(crate) fn wait(&mut self, deadline: Instant) -> Result<Event, Failure> {
        let before = self.size();
        loop {
            if self.ending().is_some() {
                return Ok(Event::Ended);
            }
            let left = deadline.saturating_duration_since(Instant::now());
            self.pump(left)?;
            if self.size() > before {
                return Ok(Event::Output);
            }
            if left.is_zero() {
                return Ok(if self.ending().is_some() { Event::Ended } else { Event::Deadline });
            }
        }
    }

    pub(crate) fn pump(&mut self, wait: Duration) -> Result<bool, Failure> {
        self.link
            .pump(wait, &mut self.heard)
            .map_err(|error| Failure::new(format!("cannot talk to the program: {error}")))
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        if self.size() > self.limit {
            Some(Ending::Flooded(self.limit))
        } else {
            self.link.ending()
        }
    }

    fn size(&self) -> usize {
        self.heard.stdout.len() + self.heard.stderr.len()
    }
}
