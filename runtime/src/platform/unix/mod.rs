//! Processes on Unix. `--cfg specmill_portable` leaves out what only Linux has, so that the engine
//! of the other systems can be tested there.

mod input;
mod process;
mod signals;
mod sys;
mod terminal;

#[cfg(all(target_os = "linux", not(specmill_portable)))]
#[path = "group_linux.rs"]
mod group;
#[cfg(any(not(target_os = "linux"), specmill_portable))]
#[path = "group_portable.rs"]
mod group;

#[cfg(all(target_os = "linux", not(specmill_portable)))]
mod waiting;

pub(crate) use process::Process;

use std::os::fd::BorrowedFd;
use std::path::Path;

/// What a new process gets as stdin, stdout and stderr.
enum Streams<'a> {
    Pipes([BorrowedFd<'a>; 3]),
    /// This terminal, which also becomes its controlling terminal.
    Terminal(&'a Path),
}
