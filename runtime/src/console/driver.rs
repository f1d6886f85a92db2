//! Runs a function under a deadline.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use specmill_formats::exchange::{Conversation, Dialogue, Ending, Heard, Lockstep};

use super::wire::{Abandoned, Wire};
use super::{Console, Work};
use crate::engine::{Activity, Deadline, LAST_WORDS, Link, Settings, Wiring};
use crate::program::Function;
use crate::support::exit_guard::ExitGuard;
use crate::support::panics;
use crate::support::threads::{self, Slot};
use crate::{Failure, Program};

/// How long work on the caller's thread may take to notice that its deadline has passed.
const OVERSTAY: Duration = Duration::from_secs(2);

/// Takes a function through a dialogue, on a thread of its own, which can be left behind if it hangs.
pub(crate) fn converse(
    program: &Program,
    function: &Function,
    dialogue: Dialogue,
    settings: &Settings,
) -> Result<Conversation, Failure> {
    let (wire, deadline) = prepare(program, dialogue, settings)?;
    let _guard = ExitGuard::hold();
    spawn(Console::new(program, Arc::clone(&wire)), function, true)?;
    wire.spin();
    if let Some(mut console) = supervise(&wire, deadline) {
        let work = console.continuation.take().expect("only a continuation hands the console back");
        run_here(console, work, deadline)?;
    }
    Ok(conclude(&wire))
}

/// As [`converse`], for work that must stay on this thread.
pub(crate) fn converse_here(
    program: &Program,
    work: Work<'_>,
    dialogue: Dialogue,
    settings: &Settings,
) -> Result<Conversation, Failure> {
    let (wire, deadline) = prepare(program, dialogue, settings)?;
    let _guard = ExitGuard::hold();
    run_here(Console::new(program, Arc::clone(&wire)), work, deadline)?;
    Ok(conclude(&wire))
}

fn prepare(
    program: &Program,
    dialogue: Dialogue,
    settings: &Settings,
) -> Result<(Arc<Wire>, Deadline), Failure> {
    let wiring = Wiring {
        merge_stderr: settings.merge_stderr,
        raw_terminal: false,
        limit: dialogue.output_limit(),
    };
    Ok((
        Wire::new(Some(Lockstep::new(dialogue)), wiring, program.terminal, settings.cancelled),
        Deadline::after(settings.timeout)?,
    ))
}

fn spawn(mut console: Console, function: &Function, hands_back: bool) -> Result<(), Failure> {
    let function = Arc::clone(function);
    let job = move || {
        let _guard = ExitGuard::hold_this_thread();
        let wire = Arc::clone(&console.wire);
        let ending = call(&mut console, Box::new(|console| function(console)), !hands_back);
        let mut state = wire.lock();
        if ending == Ending::Exited(0) && console.continuation.is_some() && state.ending.is_none() {
            state.handed_back = Some(console);
            wire.announce(state);
        } else {
            wire.end(state, ending);
        }
    };
    threads::detach(None, Box::new(job))
}

/// Calls `work`, and if `to_the_end` whatever it hands back.
fn call(console: &mut Console, mut work: Work<'_>, to_the_end: bool) -> Ending {
    loop {
        match panic::catch_unwind(AssertUnwindSafe(|| work(console))) {
            Ok(status) => match console.continuation.take_if(|_| status == 0 && to_the_end) {
                Some(next) => work = next,
                // Unix keeps the low byte alone, so a process that returns 256 has succeeded.
                None => return Ending::Exited(if cfg!(unix) { status & 0xff } else { status }),
            },
            Err(payload) if payload.is::<Abandoned>() => return Ending::Stopped,
            Err(payload) => return Ending::Panicked(panics::message(&*payload)),
        }
    }
}

/// Waits for the run to end, and ends it at the deadline. Returns early with a console that is handed back.
fn supervise(wire: &Wire, mut deadline: Deadline) -> Option<Console> {
    let mut guard = wire.lock();
    while guard.ending.is_none() && guard.handed_back.is_none() {
        let state = &mut *guard;
        if state.has_mismatched {
            deadline.at = deadline.at.min(Instant::now() + LAST_WORDS);
        }
        let left = deadline.left();
        if left.is_zero() {
            let is_unanswered =
                |lockstep: &mut Lockstep| !lockstep.program_is_stuck(&state.heard.stdout);
            let ending = if state.has_mismatched {
                Ending::Stopped
            } else if state.is_reading && state.lockstep.as_mut().is_some_and(is_unanswered) {
                Ending::Waiting
            } else {
                Ending::TimedOut(deadline.timeout)
            };
            wire.end(guard, ending);
            return None;
        }
        guard = wire.wait(guard, left);
    }
    guard.handed_back.take()
}

fn run_here(mut console: Console, work: Work<'_>, deadline: Deadline) -> Result<(), Failure> {
    let wire = Arc::clone(&console.wire);
    let (returned, has_returned) = Slot::shared();
    let test = thread::current();
    let supervised = Arc::clone(&wire);
    let watch = move || {
        supervise(&supervised, deadline);
        if has_returned.take(deadline.left() + OVERSTAY).is_none() {
            let (test, timed_out) =
                (test.name().unwrap_or("a test"), Ending::TimedOut(deadline.timeout));
            let _ = writeln!(
                io::stderr(),
                "\nerror: in `{test}`, the function {timed_out}\nnote: it is on the test's own thread, so all tests end here"
            );
            crate::platform::exit::fail_now();
        }
    };
    threads::detach(None, Box::new(watch))?;
    let ending = call(&mut console, work, true);
    wire.end(wire.lock(), ending);
    returned.put(());
    Ok(())
}

fn conclude(wire: &Wire) -> Conversation {
    let mut state = wire.lock();
    let (lockstep, ending) =
        (state.lockstep.take().expect("a dialogue"), state.ending.clone().expect("an ended run"));
    let mut conversation =
        lockstep.finish(std::mem::take(&mut state.heard), ending, state.input.len());
    conversation.unflushed = std::mem::take(&mut state.unflushed);
    conversation.was_reading = Some(false);
    conversation
}

/// Starts a function that the caller talks to by itself.
pub(crate) fn start(
    program: &Program,
    function: &Function,
    wiring: Wiring,
) -> Result<impl Link + use<>, Failure> {
    let wire = Wire::new(None, wiring, program.terminal, false);
    spawn(Console::new(program, Arc::clone(&wire)), function, false)?;
    Ok(Running { wire, ending: None })
}

struct Running {
    wire: Arc<Wire>,
    ending: Option<Ending>,
}

impl Link for Running {
    fn send(&mut self, bytes: &[u8]) {
        let mut state = self.wire.lock();
        state.input.extend(bytes);
        self.wire.announce(state);
    }

    fn close_input(&mut self) {
        let mut state = self.wire.lock();
        state.is_closed = true;
        self.wire.announce(state);
    }

    fn interrupt(&mut self) {
        self.wire.cancelled.store(true, Ordering::SeqCst);
        self.wire.announce(self.wire.lock());
    }

    fn pump(&mut self, wait: Duration, heard: &mut Heard) -> io::Result<bool> {
        let _guard = ExitGuard::hold();
        let mut state = self.wire.lock();
        let is_silent = |printed: &Heard| printed.stdout.is_empty() && printed.stderr.is_empty();
        if is_silent(&state.heard) && state.ending.is_none() && !wait.is_zero() {
            state = self.wire.wait(state, wait);
        }
        let moved = !is_silent(&state.heard) || self.ending != state.ending;
        heard.stdout.append(&mut state.heard.stdout);
        heard.stderr.append(&mut state.heard.stderr);
        self.ending.clone_from(&state.ending);
        Ok(moved)
    }

    fn ending(&self) -> Option<Ending> {
        self.ending.clone()
    }

    fn activity(&mut self, _thorough: bool, _deadline: &Deadline) -> Activity {
        let state = self.wire.lock();
        match (state.is_reading, state.is_shared) {
            _ if !state.input.is_empty()
                || state.is_closed
                || self.wire.cancelled.load(Ordering::SeqCst) =>
            {
                Activity::Behind
            }
            (true, false) => Activity::Stuck,
            (true, true) => Activity::Reading,
            (false, _) => Activity::Running,
        }
    }

    fn unread(&mut self) -> usize {
        self.wire.lock().input.len()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.wire.end(self.wire.lock(), Ending::Stopped);
    }
}
