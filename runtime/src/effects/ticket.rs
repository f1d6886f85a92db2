//! A call while its handler runs, which may answer, panic or be dropped.

use std::future::poll_fn;
use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::task::{Poll, Waker};
use std::thread;
use std::time::Instant;

use specmill_formats::effects::{EffectError, Reply};

use super::Effects;
use crate::Failure;
use crate::support::conclude::or_fail;
use crate::support::{panics, settings};

const DROPPED: &str = "call_dropped";

pub(super) struct Ticket {
    effects: Effects,
    name: String,
    /// The call's place in the run, until it has its reply.
    index: Option<usize>,
    began: u64,
}

impl Ticket {
    pub(super) fn new(effects: &Effects, name: &str, index: usize, began: u64) -> Self {
        Self { effects: effects.clone(), name: name.to_owned(), index: Some(index), began }
    }

    /// Runs a handler, or one poll of it, with no lock held. A panic is noted, and goes on.
    pub(super) fn serve<T>(&self, handler: impl FnOnce() -> T) -> T {
        let this_thread = thread::current().id();
        self.effects.lock().serving.push(this_thread);
        let served = panic::catch_unwind(AssertUnwindSafe(handler));
        {
            let serving = &mut self.effects.lock().serving;
            if let Some(position) = serving.iter().position(|&thread| thread == this_thread) {
                serving.swap_remove(position);
            }
        }
        served.unwrap_or_else(|payload| {
            let title = self.effects.shown(&format!("the handler of `{}` panicked", self.name));
            let message = self.effects.shown(&panics::message(&*payload));
            {
                let state = &mut *self.effects.lock();
                state.fault_shown |= state.run.faults.first().is_none();
                state.run.faults.note("Trap", || Failure::new(title).head("panic", &message));
            }
            panic::resume_unwind(payload)
        })
    }

    pub(super) async fn serve_later<T>(&self, handler: impl Future<Output = T>) -> T {
        let mut handler = pin!(handler);
        poll_fn(|context| self.serve(|| handler.as_mut().poll(context))).await
    }

    /// Records the reply, and gives it back for the program.
    pub(super) fn complete(mut self, reply: Reply) -> Reply {
        self.record(reply)
    }

    /// Ends the call with a fault. `cause` continues a sentence that starts with the effect.
    pub(super) fn refuse(self, kind: &'static str, cause: &str) -> Reply {
        let message = self.effects.shown(&format!("the effect `{}` {cause}", self.name));
        self.effects.lock().run.faults.note(kind, || Failure::new(&message));
        self.complete(Err(EffectError::new(kind, message)))
    }

    fn record(&mut self, reply: Reply) -> Reply {
        let Some(index) = self.index.take() else { return reply };
        let state = &mut *self.effects.lock();
        let millis = state.now() - self.began;
        state.run.complete(index, reply, millis)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if self.index.is_some() {
            let _ = self.record(Err(EffectError::new(
                DROPPED,
                "the program stopped waiting for this call",
            )));
        }
    }
}

pub(super) fn was_dropped(reply: &Reply) -> bool {
    matches!(reply, Err(error) if error.kind() == DROPPED)
}

/// Stands for a call that never ended. If the program does not give it up by the deadline, that is
/// a fault, and not a hang.
pub(super) async fn wait_to_be_dropped(effects: &Effects, name: &str) {
    let patience = or_fail(settings::default_timeout());
    let began = Instant::now();
    let (wakers, received) = mpsc::channel::<Waker>();
    // No runtime's timer is at hand. The thread ends as soon as this future is dropped.
    thread::spawn(move || {
        let mut waker = None;
        loop {
            match received.recv_timeout(patience.saturating_sub(began.elapsed())) {
                Ok(latest) => waker = Some(latest),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        waker.into_iter().chain(received).for_each(Waker::wake);
    });
    poll_fn(|context| {
        let _ = wakers.send(context.waker().clone());
        if began.elapsed() < patience { Poll::Pending } else { Poll::Ready(()) }
    })
    .await;
    let (name, millis) = (effects.shown(name), patience.as_millis());
    effects.lock().run.faults.note("DivergenceError", || {
        Failure::new(format!(
            "the recorded run gave up on `{name}`, and this one still waits after {millis} ms"
        ))
        .help("if the program's own timeout is longer, raise SPECMILL_TIMEOUT_MS")
    });
}
