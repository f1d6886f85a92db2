//! One process of an adapter, and the rules of its one line in, one line out.

use std::time::{Duration, Instant};

use specmill_formats::exchange::Ending;
use specmill_formats::json::Json;
use specmill_formats::visible;

use super::Case;
use crate::engine::{Deadline, Due, Event, Moment, Patience, Session, Wiring};
use crate::{Failure, Program};

/// How often a new process is asked whether it has read its first case.
const START_TICK: Duration = Duration::from_millis(5);
/// How long a worker that has answered is watched for more, unless it is seen to read again.
const SETTLE: Duration = Duration::from_secs(1);
/// The bytes of an output that are kept for a failure.
const MOST_SHOWN: usize = 16 << 10;

pub(super) struct Worker {
    session: Session,
    /// The case that it answered last.
    last_id: Option<String>,
    /// It cannot be seen to read, so waiting for that would only cost time.
    is_opaque: bool,
}

impl Worker {
    pub(super) fn start(program: &Program) -> Result<Self, Failure> {
        Ok(Self {
            session: Session::start(program, Wiring::default())?,
            last_id: None,
            is_opaque: false,
        })
    }

    pub(super) fn is_new(&self) -> bool {
        self.last_id.is_none()
    }

    pub(super) fn is_alive(&self) -> bool {
        self.session.ending().is_none()
    }

    /// Whether it ended well between two cases, as an adapter that serves only one does.
    pub(super) fn left_after_its_last_case(&mut self) -> bool {
        !self.is_new()
            && self.session.ending() == Some(Ending::Exited(0))
            && self.session.heard.stdout.is_empty()
            && self.unread().is_some_and(|bytes| bytes > 0)
    }

    /// Whether its first `request` still lies untouched.
    pub(super) fn never_read(&mut self, request: &str) -> bool {
        self.is_new() && self.unread().is_some_and(|bytes| bytes >= request.len())
    }

    /// The bytes that it has yet to read. On Windows, asking that of a live process would end it.
    fn unread(&mut self) -> Option<usize> {
        (cfg!(unix) || !self.is_alive()).then(|| self.session.link.unread())
    }

    pub(super) fn send(&mut self, request: &str) -> Result<(), Failure> {
        if let Some(last) = &self.last_id {
            self.session.pump(Duration::ZERO)?;
            if !self.session.heard.stdout.is_empty() {
                return Err(self.stray(&format!("long after its answer to `{last}`"), 0));
            }
        }
        self.session.send(request.as_bytes());
        Ok(())
    }

    /// Waits until it has taken its first `request`, printed something or ended.
    pub(super) fn await_reading(
        &mut self,
        request: &str,
        allowed: Duration,
    ) -> Result<(), Failure> {
        let deadline = Deadline::after(Some(allowed))?;
        loop {
            let event = self.session.wait(deadline.at.min(Instant::now() + START_TICK))?;
            let has_read = self.unread().is_some_and(|bytes| bytes < request.len());
            if has_read || matches!(event, Event::Ended) || !self.session.heard.stdout.is_empty() {
                return Ok(());
            }
            if deadline.left().is_zero() {
                let (ms, verb) =
                    (allowed.as_millis(), if cfg!(unix) { "read" } else { "answered" });
                return Err(Failure::new(format!(
                    "the adapter timed out: it had not {verb} its first case after {ms} ms"
                )));
            }
        }
    }

    /// The answer to the case that was sent. After an error, the worker is of no more use.
    pub(super) fn answer(&mut self, case: &Case, timeout: Duration) -> Result<Json, Failure> {
        let length = self.await_line(timeout)?;
        let Ok(line) = std::str::from_utf8(&self.session.heard.stdout[..length]) else {
            return Err(self.stray("that is not UTF-8", 0));
        };
        let answer = match Json::parse_text(line.trim_start_matches('\u{feff}')) {
            Ok(answer) if answer.members().is_some() || case.asks().is_empty() => answer,
            Ok(_) => return Err(self.stray("that is not a JSON object", 0)),
            Err((_, cause)) => return Err(self.stray("that is not JSON", 0).note(cause)),
        };
        if let (Some(last), Some(id)) = (&self.last_id, answer.get("id"))
            && !case.asks().is_empty()
            && !case.asks_for("id")
            && id.as_str() == Some(last)
            && last != case.id()
        {
            return Err(self.stray(&format!("that answers `{last}` again"), 0));
        }
        self.settle(length)?;
        self.session.heard.stdout.clear();
        self.last_id = Some(case.id().to_owned());
        Ok(answer)
    }

    /// The length of the first line on stdout.
    fn await_line(&mut self, timeout: Duration) -> Result<usize, Failure> {
        let mut patience = Patience::new(Deadline::after(Some(timeout))?, false);
        let mut searched = 0;
        loop {
            let mut fresh = &self.session.heard.stdout[searched..];
            searched += std::io::BufRead::skip_until(&mut fresh, b'\n').unwrap_or_default();
            if self.session.heard.stdout[..searched].ends_with(b"\n") {
                return Ok(searched);
            }
            let failure = match patience.wait(&mut self.session, None)? {
                Moment::Output | Moment::Ready => continue,
                Moment::Over(Ending::Exited(0)) if searched > 0 => return Ok(searched),
                Moment::Over(Ending::Exited(0)) => {
                    Failure::new("the adapter exited without an answer")
                }
                Moment::Over(ending) => Failure::new(format!("the adapter {ending}")),
                Moment::Stuck => Failure::new(
                    "the adapter waits for more input, and has not answered",
                )
                .help(
                    "read one line at a time, end each answer with a line break, and flush stdout",
                ),
            };
            return Err(failure.head("stdout", &self.stdout_from(0)));
        }
    }

    /// Waits for the worker to read again. A second line, or a crash, is thereby laid to the case
    /// that caused it, and is never taken for the answer to the next.
    fn settle(&mut self, answered: usize) -> Result<(), Failure> {
        if self.session.heard.stdout.len() == answered && !self.is_opaque {
            let began = Instant::now();
            // Patience gives an input half of the time that is left.
            let mut patience = Patience::new(Deadline::after(Some(SETTLE * 2))?, false);
            let due = Due { needs_rest: false, is_recorded: true, inputs_left: 1 };
            patience.wait(&mut self.session, Some(due))?;
            self.is_opaque =
                began.elapsed() >= SETTLE && patience.is_reading(&mut self.session) != Some(true);
        }
        if self.session.heard.stdout.len() > answered {
            let first = visible::bytes(&self.session.heard.stdout[..answered.min(MOST_SHOWN)]);
            return Err(self.stray("after its answer", answered).field("answer", first.trim_end()));
        }
        match self.session.ending() {
            None | Some(Ending::Exited(0)) => Ok(()),
            Some(ending) => Err(Failure::new(format!("the adapter answered, and then {ending}"))),
        }
    }

    fn stray(&self, which: &str, from: usize) -> Failure {
        Failure::new(format!("the adapter printed a stray line {which}"))
            .head("stdout", &self.stdout_from(from))
            .help("print one line of JSON for each case, and all else to stderr")
    }

    fn stdout_from(&self, start: usize) -> String {
        let rest = &self.session.heard.stdout[start..];
        visible::bytes(&rest[..rest.len().min(MOST_SHOWN)])
    }

    /// The end of what it has printed on stderr since this was last called.
    pub(super) fn take_stderr(&mut self) -> String {
        let stderr = std::mem::take(&mut self.session.heard.stderr);
        visible::bytes(&stderr[stderr.len().saturating_sub(MOST_SHOWN)..])
    }

    /// Tells it that there are no more cases.
    pub(super) fn dismiss(&mut self) {
        self.session.close_input();
        let _ = self.session.pump(Duration::ZERO);
    }

    /// Waits for it to end, and kills it at the deadline.
    pub(super) fn await_end(mut self, deadline: Instant) {
        while matches!(self.session.wait(deadline), Ok(Event::Output)) && Instant::now() < deadline
        {
        }
    }
}
