//! Safe forms of the calls on descriptors that the standard library lacks.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;

use libc::{c_int, c_short, pollfd};
use specmill_formats::exchange::Heard;

/// The result of a call that gives -1 and sets `errno`.
pub(super) fn checked(result: c_int) -> io::Result<c_int> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// An entry for [`poll`], which passes over one with no descriptor.
pub(super) fn watch(fd: Option<BorrowedFd<'_>>, events: c_short) -> pollfd {
    pollfd { fd: if let Some(fd) = fd { fd.as_raw_fd() } else { -1 }, events, revents: 0 }
}

/// Waits for any entry to be ready. A signal only ends the wait early.
pub(super) fn poll(entries: &mut [pollfd], wait: Duration) -> io::Result<()> {
    let wait = wait.min(Duration::from_secs(3600));
    let (list, count) = (entries.as_mut_ptr(), entries.len() as libc::nfds_t);
    #[cfg(target_os = "linux")]
    // SAFETY: `list` has `count` entries, and all zeroes is a valid `timespec`.
    let result = unsafe {
        let mut timeout: libc::timespec = std::mem::zeroed();
        (timeout.tv_sec, timeout.tv_nsec) = (wait.as_secs() as _, wait.subsec_nanos() as _);
        libc::ppoll(list, count, &raw const timeout, std::ptr::null())
    };
    #[cfg(not(target_os = "linux"))]
    // SAFETY: `list` has `count` entries.
    let result = unsafe { libc::poll(list, count, wait.as_micros().div_ceil(1000) as c_int) };
    match checked(result) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(()),
    }
}

/// Whether a read would find something. On a terminal this also waits for what was typed to reach
/// the queue, which asking for a count does not.
pub(super) fn has_input(fd: BorrowedFd<'_>) -> bool {
    let mut entry = [watch(Some(fd), libc::POLLIN)];
    poll(&mut entry, Duration::ZERO).is_ok() && entry[0].revents & libc::POLLIN != 0
}

/// The bytes that a read would find.
pub(super) fn queued(fd: BorrowedFd<'_>) -> usize {
    let mut count: c_int = 0;
    // SAFETY: `FIONREAD` writes one `c_int`.
    unsafe { libc::ioctl(fd.as_raw_fd(), libc::FIONREAD, &raw mut count) };
    count as usize
}

/// One of the `fcntl` commands that set a number.
pub(super) fn set(fd: BorrowedFd<'_>, command: c_int, value: c_int) -> io::Result<()> {
    // SAFETY: the descriptor is open, and callers pass commands that take no pointer.
    checked(unsafe { libc::fcntl(fd.as_raw_fd(), command, value) }).map(drop)
}

/// Reads once onto the end of `buffer`, and says whether the stream goes on.
pub(super) fn read_onto(fd: BorrowedFd<'_>, buffer: &mut Vec<u8>) -> io::Result<bool> {
    Heard::make_room(buffer, 1000);
    let spare = buffer.spare_capacity_mut();
    // SAFETY: the kernel writes at most `spare.len()` bytes there.
    let count = unsafe { libc::read(fd.as_raw_fd(), spare.as_mut_ptr().cast(), spare.len()) };
    if count < 0 {
        let error = io::Error::last_os_error();
        return match error.kind() {
            io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock => Ok(true),
            // How a terminal says that it was hung up.
            _ if error.raw_os_error() == Some(libc::EIO) => Ok(false),
            _ => Err(error),
        };
    }
    // SAFETY: the kernel has just written those `count` bytes.
    unsafe { buffer.set_len(buffer.len() + count as usize) };
    Ok(count > 0)
}
