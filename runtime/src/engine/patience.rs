//! Waits for the moment to give a program its next input, or to see that none will help.

use std::time::{Duration, Instant};

use specmill_formats::exchange::Ending;

use super::{Activity, Deadline, Session};
use crate::Failure;

/// A quick program ends before it is first looked at.
const FIRST_LOOK: Duration = Duration::from_millis(2);
/// A program reads within microseconds of its prompt, which is sooner than a timer can wake us.
const SPIN: Duration = Duration::from_micros(100);
const LONGEST_NAP: Duration = Duration::from_millis(250);
/// How long a program that is not seen to read must be silent before it gets its input anyway.
const GRACE: Duration = Duration::from_millis(200);
/// The longest that input is held back from a program that is at work.
const LONGEST_HOLD: Duration = Duration::from_secs(2);

/// The input that is due.
#[derive(Clone, Copy)]
pub(crate) struct Due {
    /// It must wait until the program has no more to print.
    pub(crate) needs_rest: bool,
    /// Nothing but the program's behaviour shows that it is due, so a mere pause is not enough.
    pub(crate) is_recorded: bool,
    /// The count of inputs that must share the time left, this one included.
    pub(crate) inputs_left: usize,
}

pub(crate) enum Moment {
    /// There is new output.
    Output,
    /// The input that is due can be given.
    Ready,
    /// Nothing but input can wake the program.
    Stuck,
    /// The run is over.
    Over(Ending),
}

/// The clock of one run.
pub(crate) struct Patience {
    deadline: Deadline,
    on_terminal: bool,
    due_since: Option<Instant>,
}

impl Patience {
    pub(crate) fn new(deadline: Deadline, on_terminal: bool) -> Self {
        Self { deadline, on_terminal, due_since: None }
    }

    /// Brings the deadline forward to at most `left` from now.
    pub(crate) fn shorten(&mut self, left: Duration) {
        self.deadline.at = self.deadline.at.min(Instant::now() + left);
    }

    pub(crate) fn wait(
        &mut self,
        session: &mut Session,
        due: Option<Due>,
    ) -> Result<Moment, Failure> {
        let heard = session.heard.stdout.len();
        let start = Instant::now();
        self.due_since = due.map(|_| self.due_since.unwrap_or(start));
        let mut now = start;
        let mut next_look = if due.is_some() { start } else { start + FIRST_LOOK };
        loop {
            if let Some(ending) = session.ending() {
                return Ok(Moment::Over(ending));
            }
            if now >= self.deadline.at {
                return Ok(Moment::Over(Ending::TimedOut(self.deadline.timeout)));
            }
            let mut moment = None;
            if now >= next_look {
                let silence = now - start;
                moment = self.look(session, due, silence, now);
                if moment.is_none() && silence < SPIN {
                    std::thread::yield_now();
                } else {
                    next_look =
                        now + (silence / if due.is_some() { 4 } else { 1 }).min(LONGEST_NAP);
                }
            }
            // What was seen counts only if nothing was printed before it that we have yet to read.
            let wait = if moment.is_some() {
                Duration::ZERO
            } else {
                next_look.min(self.deadline.at).saturating_duration_since(now)
            };
            let moved = session.pump(wait)?;
            if session.heard.stdout.len() > heard {
                return Ok(Moment::Output);
            }
            now = Instant::now();
            match moment {
                // Chatter on stderr must not hold back a reply for ever.
                Some(Moment::Ready) if !moved || now - start >= GRACE => {}
                Some(Moment::Stuck) if !moved => {}
                _ => continue,
            }
            self.due_since = None;
            return Ok(moment.unwrap_or(Moment::Ready));
        }
    }

    fn look(
        &self,
        session: &mut Session,
        due: Option<Due>,
        silence: Duration,
        now: Instant,
    ) -> Option<Moment> {
        let activity = session.link.activity(due.is_none_or(|due| due.needs_rest), &self.deadline);
        if activity == Activity::Stuck {
            return Some(Moment::Stuck);
        }
        let (due, due_since) = (due?, self.due_since?);
        let grace = match activity {
            // A program that buffers would take both inputs at once, and hide that it uses only one.
            Activity::Behind => return None,
            Activity::Reading if !due.needs_rest => return Some(Moment::Ready),
            // A terminal program may discard what was typed before it reads.
            Activity::Unknown if !due.needs_rest && !self.on_terminal => {
                return Some(Moment::Ready);
            }
            Activity::Running => LONGEST_HOLD,
            Activity::Asleep if due.is_recorded => LONGEST_HOLD,
            _ => GRACE,
        };
        // Waiting must not use up the time that the rest of the dialogue needs.
        let share =
            (self.deadline.at - due_since) / u32::try_from(2 * due.inputs_left).unwrap_or(u32::MAX);
        (silence >= grace || now - due_since >= share.min(LONGEST_HOLD)).then_some(Moment::Ready)
    }

    /// Whether the program is reading, if that can be seen.
    pub(crate) fn is_reading(&self, session: &mut Session) -> Option<bool> {
        match session.link.activity(false, &self.deadline) {
            Activity::Unknown => None,
            activity => Some(activity == Activity::Reading),
        }
    }
}
