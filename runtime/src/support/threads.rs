//! Threads that may be left behind. Each use of `thread::spawn`, and any of `mpsc`, costs much to compile.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::Failure;

/// That of a process's main thread, which is what code under test is written for.
const STACK_BYTES: usize = 8 << 20;

/// Starts a thread that nobody joins.
pub(crate) fn detach(name: Option<String>, work: Box<dyn FnOnce() + Send>) -> Result<(), Failure> {
    let mut builder = thread::Builder::new().stack_size(STACK_BYTES);
    if let Some(name) = name {
        builder = builder.name(name);
    }
    match builder.spawn(work) {
        Ok(_) => Ok(()),
        Err(error) => Err(Failure::new(format!("cannot start a thread: {error}"))),
    }
}

/// Hands one value from one thread to another.
pub(crate) struct Slot<T>(Mutex<Option<T>>, Condvar);

impl<T> Slot<T> {
    pub(crate) fn shared() -> (Arc<Self>, Arc<Self>) {
        let slot = Arc::new(Self(Mutex::new(None), Condvar::new()));
        (Arc::clone(&slot), slot)
    }

    pub(crate) fn put(&self, value: T) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(value);
        self.1.notify_one();
    }

    /// The value, if it comes in time.
    pub(crate) fn take(&self, timeout: Duration) -> Option<T> {
        let value = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.1.wait_timeout_while(value, timeout, |value| value.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.take()
    }
}
