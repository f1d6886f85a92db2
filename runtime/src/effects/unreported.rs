//! Fails the process for a fault that could not fail its test: the last handle was leaked, or was
//! dropped on a thread whose panic nobody may notice.
//!
//! No run reads this list, so tests stay independent of each other.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};

use super::handle::Shared;
use crate::Failure;
use crate::platform::exit;

struct Unreported {
    /// The runs that still have a handle, by address.
    alive: BTreeMap<usize, Weak<Shared>>,
    failures: Vec<Failure>,
}

fn list() -> MutexGuard<'static, Unreported> {
    static LIST: Mutex<Unreported> =
        Mutex::new(Unreported { alive: BTreeMap::new(), failures: Vec::new() });
    LIST.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn watch(run: &Arc<Shared>) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| exit::on_exit(report));
    list().alive.insert(Arc::as_ptr(run).addr(), Arc::downgrade(run));
}

pub(super) fn forget(run: &Shared) {
    list().alive.remove(&std::ptr::from_ref(run).addr());
}

pub(super) fn fail_at_exit(failure: Failure) {
    list().failures.push(failure);
}

extern "C" fn report() {
    let alive = std::mem::take(&mut list().alive);
    for run in alive.values().filter_map(Weak::upgrade) {
        // After a panic, the test has had its verdict.
        if !run.unwound.load(Ordering::SeqCst)
            && let Err(failure) = run.conclude_unwritten("a handle on it was never dropped")
        {
            fail_at_exit(run.located(failure));
        }
        std::mem::forget(run);
    }
    let failures = std::mem::take(&mut list().failures);
    for failure in &failures {
        let _ = writeln!(io::stderr(), "\nerror: {failure}");
    }
    if !failures.is_empty() {
        let advice =
            "a run of effects failed outside its test; call `finish` on the test's own thread";
        let _ = writeln!(io::stderr(), "\nerror: {advice}");
        exit::fail_now();
    }
}
