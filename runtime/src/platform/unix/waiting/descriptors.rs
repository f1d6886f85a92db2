//! Who could end a wait on one descriptor.

use std::fs::{self, File, Metadata};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use libc::{c_int, pid_t};

use super::super::group::descriptor;
use super::blocked::{Context, Wait};
use super::threads::Thread;

/// What tells our stdin from other files. It need not be descriptor 0, nor is that always it.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    device: u64,
    inode: u64,
    is_terminal: bool,
}

impl Identity {
    pub(super) fn of(stdin: &File) -> Option<Self> {
        let file = stdin.metadata().ok()?;
        Some(Self {
            device: file.dev(),
            inode: file.ino(),
            is_terminal: file.file_type().is_char_device(),
        })
    }

    fn is(&self, file: &Metadata) -> bool {
        let is_dev_tty = || file.file_type().is_char_device() && file.rdev() == libc::makedev(5, 0);
        (file.dev() == self.device && file.ino() == self.inode)
            || (self.is_terminal && is_dev_tty())
    }
}

pub(super) fn wait_on(
    thread: &Thread,
    fd: c_int,
    for_reading: bool,
    context: &Context<'_>,
    depth: usize,
) -> Wait {
    let link = format!("{}fd/{fd}", thread.folder);
    if fs::metadata(&link).is_ok_and(|file| context.stdin.is(&file)) {
        return if for_reading { Wait::INPUT } else { Wait::OUTSIDE };
    }
    let target = fs::read_link(&link).unwrap_or_default();
    match target.to_str().unwrap_or_default() {
        "anon_inode:[eventfd]" | "anon_inode:[io_uring]" | "anon_inode:[pidfd]" => Wait::INTERNAL,
        "anon_inode:[eventpoll]" if depth < 4 => {
            epoll(thread, fd, context, depth + 1).unwrap_or(Wait::OUTSIDE)
        }
        name if name.starts_with("pipe:") => Wait::INTERNAL,
        name if name.starts_with("socket:")
            && is_own_socket_pair(thread.process, fd, context.family) == Some(true) =>
        {
            Wait::INTERNAL
        }
        _ => Wait::OUTSIDE,
    }
}

fn epoll(thread: &Thread, fd: c_int, context: &Context<'_>, depth: usize) -> Option<Wait> {
    let mut wait = Wait::INTERNAL;
    // Each member has a line such as `tfd: 5 events: 19 data: 5`.
    for line in thread.read(&format!("fdinfo/{fd}")).split("tfd:").skip(1) {
        let mut words = line.split_ascii_whitespace();
        let (member, events) =
            (words.next()?.parse().ok()?, u32::from_str_radix(words.nth(1)?, 16).ok()?);
        wait = wait.or(wait_on(thread, member, events & libc::EPOLLIN as u32 != 0, context, depth));
    }
    Some(wait)
}

/// Whether a socket's other end was made by the program itself, as runtimes do to hear of signals.
fn is_own_socket_pair(process: pid_t, fd: c_int, family: &[pid_t]) -> Option<bool> {
    if !family.contains(&process) {
        return None;
    }
    // SAFETY: `pidfd_getfd` touches no memory.
    let socket = descriptor(unsafe {
        libc::syscall(libc::SYS_pidfd_getfd, pidfd(process)?.as_raw_fd(), fd, 0)
    })?;
    // Both options start with the number that we want.
    let first_number = |option| {
        let mut value: [c_int; 3] = [0; 3];
        let mut size = size_of_val(&value) as libc::socklen_t;
        // SAFETY: the kernel writes at most `size` bytes to `value`.
        let result = unsafe {
            libc::getsockopt(
                socket.as_raw_fd(),
                libc::SOL_SOCKET,
                option,
                value.as_mut_ptr().cast(),
                &raw mut size,
            )
        };
        (result == 0).then_some(value[0])
    };
    Some(
        first_number(libc::SO_ACCEPTCONN)? == 0
            && family.contains(&first_number(libc::SO_PEERCRED)?),
    )
}

/// A descriptor for a process, on kernels that have them.
pub(in super::super) fn pidfd(process: pid_t) -> Option<OwnedFd> {
    // SAFETY: `pidfd_open` touches no memory.
    descriptor(unsafe { libc::syscall(libc::SYS_pidfd_open, process, 0) })
}
