//! Steps in while the process is exiting.

/// Has `hook` called when any thread calls `process::exit`, where the system allows it.
pub(crate) fn on_exit(hook: extern "C" fn()) {
    #[cfg(unix)]
    // SAFETY: `hook` is a plain function, which lives as long as the process.
    unsafe {
        libc::atexit(hook);
    }
    #[cfg(not(unix))]
    let _ = hook;
}

/// Ends the process with a failing status. Unlike `process::exit`, it may be called during an exit.
pub(crate) fn fail_now() -> ! {
    #[cfg(unix)]
    // SAFETY: `_exit` has no preconditions.
    unsafe {
        libc::_exit(101)
    }
    #[cfg(not(unix))]
    std::process::abort()
}
