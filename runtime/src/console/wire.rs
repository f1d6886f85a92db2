//! What a function and its test share. The function's own reads and writes move the dialogue on,
//! so a prompt costs no switch of threads.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use specmill_formats::exchange::{Ending, Heard, Lockstep, Need, Reply, TerminalText};

use crate::engine::Wiring;

/// The size of the buffer of Rust's real stdout.
const STDOUT_BUFFER: usize = 1024;
const SPIN: Duration = Duration::from_micros(200);

pub(super) struct Wire {
    state: Mutex<State>,
    changed: Condvar,
    /// Whether the state has an ending, to be seen without its lock.
    has_ended: AtomicBool,
    pub(super) cancelled: Arc<AtomicBool>,
}

pub(super) struct State {
    pub(super) heard: Heard,
    /// What stdout holds until a line ends, it is flushed or it is full.
    pub(super) unflushed: Vec<u8>,
    wiring: Wiring,
    terminal: Option<TerminalText>,
    /// Input that no read has taken.
    pub(super) input: VecDeque<u8>,
    /// Input that a handle had taken and gave back, and how much of it was used.
    pub(super) buffered: Option<(Vec<u8>, usize)>,
    pub(super) is_closed: bool,
    /// None where the test talks to the function by itself.
    pub(super) lockstep: Option<Lockstep>,
    pub(super) has_mismatched: bool,
    pub(super) is_shared: bool,
    pub(super) is_reading: bool,
    /// The console, when the function has returned and left work for the caller's thread.
    pub(super) handed_back: Option<super::Console>,
    pub(super) ending: Option<Ending>,
}

/// What a function unwinds with when its run is over; a process would be killed.
pub(super) struct Abandoned;

impl Wire {
    pub(super) fn new(
        lockstep: Option<Lockstep>,
        mut wiring: Wiring,
        on_terminal: bool,
        cancelled: bool,
    ) -> Arc<Self> {
        wiring.merge_stderr |= on_terminal;
        let input = lockstep.as_ref().and_then(Lockstep::input_at_once);
        let state = State {
            heard: Heard::default(),
            unflushed: Vec::new(),
            wiring,
            terminal: (on_terminal && !wiring.raw_terminal).then(TerminalText::default),
            is_closed: input.is_some(),
            input: input.unwrap_or_default().into(),
            buffered: None,
            lockstep,
            has_mismatched: false,
            is_shared: false,
            is_reading: false,
            handed_back: None,
            ending: None,
        };
        Arc::new(Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
            has_ended: AtomicBool::new(false),
            cancelled: Arc::new(AtomicBool::new(cancelled)),
        })
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn wait<'a>(
        &self,
        state: MutexGuard<'a, State>,
        longest: Duration,
    ) -> MutexGuard<'a, State> {
        self.changed.wait_timeout(state, longest).unwrap_or_else(PoisonError::into_inner).0
    }

    /// Wakes whoever waits for the state to change.
    pub(super) fn announce(&self, state: MutexGuard<'_, State>) {
        drop(state);
        self.changed.notify_all();
    }

    /// Ends the run, unless it has ended.
    pub(super) fn end(&self, mut state: MutexGuard<'_, State>, ending: Ending) {
        if state.ending.is_none() {
            if let Ending::Panicked(message) = &ending {
                state.complain(format!("\nthread 'main' panicked:\n{message}\n").as_bytes());
            }
            if ending.is_exit() {
                state.flush();
            } else {
                // A function that neither reads nor writes may still notice this.
                self.cancelled.store(true, Ordering::SeqCst);
            }
            state.ending = Some(ending);
        }
        self.announce(state);
        self.has_ended.store(true, Ordering::Release);
    }

    /// Waits a moment for the run to end. Most do so sooner than a sleeping thread can be woken.
    pub(super) fn spin(&self) {
        let until = Instant::now() + SPIN;
        while !self.has_ended.load(Ordering::Acquire) && Instant::now() < until {
            std::thread::yield_now();
        }
    }

    pub(super) fn write(&self, is_stderr: bool, bytes: &[u8], flush: bool) -> io::Result<()> {
        let mut guard = self.lock();
        let state = &mut *guard;
        if state.ending.is_some() {
            drop(guard);
            return abandon();
        }
        if state.heard.stdout.len() + state.heard.stderr.len() + bytes.len() > state.wiring.limit {
            let flooded = Ending::Flooded(state.wiring.limit);
            self.end(guard, flooded);
            return abandon();
        }
        if is_stderr {
            state.complain(bytes);
        } else if !state.buffer(bytes, flush) {
            return Ok(());
        }
        let is_news =
            match state.lockstep.as_mut().map(|lockstep| lockstep.hear(&state.heard.stdout)) {
                Some(Need::Stop) => !std::mem::replace(&mut state.has_mismatched, true),
                Some(_) => state.is_reading,
                None => true,
            };
        if is_news {
            self.announce(guard);
        }
        Ok(())
    }

    /// The next input, and how much of it has been used. It is empty at the end of input.
    pub(super) fn read(&self) -> io::Result<(Vec<u8>, usize)> {
        let mut guard = self.lock();
        loop {
            let state = &mut *guard;
            if state.ending.is_some() {
                drop(guard);
                return abandon();
            }
            if self.cancelled.load(Ordering::SeqCst) {
                // Not `Interrupted`, which std's readers would retry for ever.
                return Err(io::Error::other("cancelled"));
            }
            if let Some(buffered) = state.buffered.take() {
                return Ok(buffered);
            }
            if !state.input.is_empty() || state.is_closed {
                // A line at a time, so that a handle that is kept leaves the next for another.
                let mut line = Vec::new();
                return state.input.read_until(b'\n', &mut line).map(|_| (line, 0));
            }
            if let Some(lockstep) = &mut state.lockstep {
                let need = lockstep.hear(&state.heard.stdout);
                let at_rest = !state.is_shared;
                if if at_rest {
                    lockstep.program_is_stuck(&state.heard.stdout)
                } else {
                    matches!(need, Need::Reader | Need::Rest)
                } {
                    match lockstep.reply(&state.heard, at_rest) {
                        Reply::Line(line) => state.input = [line.as_bytes(), b"\n"].concat().into(),
                        Reply::Eof => state.is_closed = true,
                        Reply::Cancel => self.cancelled.store(true, Ordering::SeqCst),
                    }
                    continue;
                }
                if at_rest {
                    self.end(
                        guard,
                        if need == Need::Stop { Ending::Stopped } else { Ending::Waiting },
                    );
                    return abandon();
                }
            }
            state.is_reading = true;
            self.changed.notify_all();
            // The token is a plain flag, which cannot wake us when the application sets it.
            guard = self.wait(guard, Duration::from_millis(100));
            guard.is_reading = false;
        }
    }
}

impl State {
    /// Writes to stdout as `LineWriter` does, and says whether anything came out.
    fn buffer(&mut self, bytes: &[u8], flush: bool) -> bool {
        let mut shown = 0;
        if bytes.contains(&b'\n') {
            shown = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        }
        if flush || bytes.len() - shown >= STDOUT_BUFFER {
            shown = bytes.len();
        }
        let comes_out = flush || shown > 0 || self.unflushed.len() + bytes.len() > STDOUT_BUFFER;
        if comes_out {
            self.flush();
            self.show(&bytes[..shown]);
        }
        self.unflushed.extend_from_slice(&bytes[shown..]);
        comes_out
    }

    /// Writes to stderr.
    fn complain(&mut self, bytes: &[u8]) {
        if self.wiring.merge_stderr {
            self.show(bytes);
        } else {
            append(&mut self.heard.stderr, bytes);
        }
    }

    fn flush(&mut self) {
        if !self.unflushed.is_empty() {
            let unflushed = std::mem::take(&mut self.unflushed);
            self.show(&unflushed);
        }
    }

    fn show(&mut self, bytes: &[u8]) {
        match &mut self.terminal {
            Some(terminal) => terminal.push(bytes, &mut self.heard.stdout),
            None => append(&mut self.heard.stdout, bytes),
        }
    }
}

fn append(buffer: &mut Vec<u8>, bytes: &[u8]) {
    Heard::make_room(buffer, bytes.len());
    buffer.extend_from_slice(bytes);
}

fn abandon<T>() -> io::Result<T> {
    if std::thread::panicking() {
        return Err(io::Error::other("the run is over"));
    }
    std::panic::resume_unwind(Box::new(Abandoned))
}
