//! Turns `process::exit` in code under test into a failed run. Left alone, an exit with status 0
//! would end the test binary green, with the other tests unrun.

use std::cell::Cell;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Thread};

use crate::platform::exit;

/// The guards alive on all threads, since code under test may exit from a thread of its own.
static GUARDS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static THIS_THREAD: GuardedThread = GuardedThread { guards: Cell::new(0), thread: thread::current() };
}

/// An exit drops the exiting thread's locals: that names the test, and works without `atexit`.
struct GuardedThread {
    guards: Cell<usize>,
    thread: Thread,
}

impl Drop for GuardedThread {
    fn drop(&mut self) {
        if self.guards.get() > 0 {
            refuse(self.thread.name());
        }
    }
}

/// While one lives, `process::exit` fails the run. Hold it wherever the user's code runs in this
/// process.
pub struct ExitGuard {
    covers_all_threads: bool,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl ExitGuard {
    /// Starts guarding.
    pub fn hold() -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| exit::on_exit(check));
        GUARDS.fetch_add(1, Ordering::SeqCst);
        let mut guard = Self::hold_this_thread();
        guard.covers_all_threads = true;
        guard
    }

    /// For a thread that may be left running when the test binary itself exits.
    pub(crate) fn hold_this_thread() -> Self {
        THIS_THREAD.with(|this| this.guards.set(this.guards.get() + 1));
        Self { covers_all_threads: false, stays_on_its_thread: PhantomData }
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        THIS_THREAD.with(|this| this.guards.set(this.guards.get() - 1));
        GUARDS.fetch_sub(usize::from(self.covers_all_threads), Ordering::SeqCst);
    }
}

extern "C" fn check() {
    if GUARDS.load(Ordering::SeqCst) > 0 {
        refuse(None);
    }
}

fn refuse(test: Option<&str>) -> ! {
    let during = test.map_or(String::new(), |test| format!(" in `{test}`"));
    // Not `eprintln!`, which libtest captures and would now never show.
    let _ = writeln!(
        io::stderr(),
        "\nerror: the code under test called `process::exit`{during}, which ends all tests\n\
         help: return the status instead; with clap, call `try_parse_from`"
    );
    exit::fail_now()
}
