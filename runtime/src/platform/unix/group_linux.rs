//! A process and its children, in a session of their own, on Linux.

use std::ffi::{CStr, CString, OsStr};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use libc::{c_char, c_int, pid_t};

use super::waiting::{self, Watcher};
use super::{Streams, signals, sys};
use crate::engine::{Activity, Deadline};
use crate::program::Launch;

const F_SETSIG: c_int = 10;

unsafe extern "C" {
    static environ: *const *const c_char;
}

/// Killed when dropped, and when this process dies.
pub(super) struct Group {
    pub(super) leader: pid_t,
    /// Some of the session may have left the leader's group, as a shell's jobs do.
    pub(super) has_strays: bool,
    pidfd: Option<OwnedFd>,
    watcher: Watcher,
    lifeline: (PipeReader, PipeWriter),
}

impl Group {
    pub(super) fn start(launch: &Launch<'_>, streams: Streams<'_>) -> io::Result<Self> {
        let lifeline = io::pipe()?;
        let leader = spawn(launch, &streams)?;
        let mut group =
            Self { leader, has_strays: true, pidfd: None, watcher: Watcher::new(leader), lifeline };
        // When either end closes, even as this process is killed, the kernel signals the owner of the other.
        for end in [group.lifeline.0.as_fd(), group.lifeline.1.as_fd()] {
            sys::set(end, libc::F_SETOWN, -leader)?;
            sys::set(end, F_SETSIG, libc::SIGKILL)?;
            sys::set(end, libc::F_SETFL, libc::O_ASYNC)?;
        }
        group.pidfd = waiting::pidfd(leader);
        Ok(group)
    }

    /// A descriptor that is readable once the leader has ended. Old kernels have none.
    pub(super) fn exit_signal(&self) -> Option<BorrowedFd<'_>> {
        self.pidfd.as_ref().map(OwnedFd::as_fd)
    }

    pub(super) fn activity(
        &mut self,
        stdin: &File,
        thorough: bool,
        deadline: &Deadline,
    ) -> Activity {
        self.watcher.activity(stdin, thorough, deadline)
    }

    pub(super) fn is_running(&self) -> bool {
        self.watcher.is_running()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.has_strays {
            for member in waiting::session_members(self.leader) {
                signals::send(member, libc::SIGKILL);
            }
        }
        signals::kill_and_reap(self.leader);
    }
}

/// Takes ownership of the descriptor that a call returned, if it succeeded.
pub(super) fn descriptor(result: libc::c_long) -> Option<OwnedFd> {
    // SAFETY: callers pass the result of a call that makes a new descriptor, which nothing else owns.
    (result >= 0).then(|| unsafe { OwnedFd::from_raw_fd(result as c_int) })
}

/// `Command` can only start a session after a `fork`, which takes milliseconds from a large process.
fn spawn(launch: &Launch<'_>, streams: &Streams<'_>) -> io::Result<pid_t> {
    let mut words = vec![c_string(launch.executable.as_os_str())?];
    for arg in launch.args {
        words.push(c_string(arg)?);
    }
    let mut argv = Vec::with_capacity(words.len() + 1);
    for word in &words {
        argv.push(word.as_ptr());
    }
    argv.push(ptr::null());
    let mut assignments = Vec::new();
    let changed_env = changed_environment(launch, &mut assignments)?;
    let folder = c_string(launch.folder.as_os_str())?;
    let terminal = if let Streams::Terminal(path) = streams {
        c_string(path.as_os_str())?
    } else {
        CString::default()
    };

    let (mut actions, mut attributes, mut set) =
        (MaybeUninit::uninit(), MaybeUninit::uninit(), MaybeUninit::uninit());
    let (actions, attributes, set) =
        (actions.as_mut_ptr(), attributes.as_mut_ptr(), set.as_mut_ptr());
    let mut child = 0;
    // SAFETY: each structure is initialised before it is used and destroyed after. The lists end in
    // null, and their strings outlive the call. Changing `environ` meanwhile would itself be unsafe.
    let error = unsafe {
        // These can fail only for want of memory.
        let mut unprepared =
            libc::posix_spawn_file_actions_init(actions) | libc::posix_spawnattr_init(attributes);
        if unprepared != 0 {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let sources = match streams {
            Streams::Pipes([stdin, stdout, stderr]) => {
                [stdin.as_raw_fd(), stdout.as_raw_fd(), stderr.as_raw_fd()]
            }
            Streams::Terminal(_) => {
                // Opening it, unlike inheriting it, makes it the session's controlling terminal.
                unprepared |= libc::posix_spawn_file_actions_addopen(
                    actions,
                    0,
                    terminal.as_ptr(),
                    libc::O_RDWR,
                    0,
                );
                [0; 3]
            }
        };
        for target in [0, 1, 2] {
            unprepared |=
                libc::posix_spawn_file_actions_adddup2(actions, sources[target], target as c_int);
        }
        unprepared |= libc::posix_spawn_file_actions_addchdir_np(actions, folder.as_ptr());
        libc::sigemptyset(set);
        libc::posix_spawnattr_setsigmask(attributes, set);
        for signal in signals::RESET {
            libc::sigaddset(set, signal);
        }
        libc::posix_spawnattr_setsigdefault(attributes, set);
        let flags = c_int::from(libc::POSIX_SPAWN_SETSID)
            | libc::POSIX_SPAWN_SETSIGMASK
            | libc::POSIX_SPAWN_SETSIGDEF;
        libc::posix_spawnattr_setflags(attributes, flags as _);
        let env = if changed_env.is_empty() { environ } else { changed_env.as_ptr() };
        let mut error = if unprepared == 0 { libc::ETXTBSY } else { libc::ENOMEM };
        // A script that was just written is busy while another thread's child, not yet past its
        // own `exec`, has a copy of the descriptor that wrote it.
        let mut tries = 0;
        while error == libc::ETXTBSY && tries < 100 {
            if tries > 0 {
                sys::poll(&mut [], std::time::Duration::from_millis(5))?;
            }
            error = libc::posix_spawnp(
                &raw mut child,
                argv[0],
                actions,
                attributes,
                argv.as_ptr().cast(),
                env.cast(),
            );
            tries += 1;
        }
        libc::posix_spawn_file_actions_destroy(actions);
        libc::posix_spawnattr_destroy(attributes);
        error
    };
    if error == 0 { Ok(child) } else { Err(io::Error::from_raw_os_error(error)) }
}

/// The program's environment as a list that ends in null, or an empty list if it is ours.
/// `assignments` holds the strings of the variables that are set.
fn changed_environment(
    launch: &Launch<'_>,
    assignments: &mut Vec<CString>,
) -> io::Result<Vec<*const c_char>> {
    let mut list = Vec::new();
    if launch.inherits_env && launch.env.is_empty() {
        return Ok(list);
    }
    // SAFETY: `environ` is null or a list of C strings that ends in null, and changing it meanwhile
    // would itself be unsafe.
    unsafe {
        let mut entry = environ;
        while launch.inherits_env && !entry.is_null() && !(*entry).is_null() {
            let text = CStr::from_ptr(*entry).to_bytes();
            let is_changed = |name: &[u8]| {
                text.len() > name.len() && text[name.len()] == b'=' && text.starts_with(name)
            };
            if !launch.env.iter().any(|(name, _)| is_changed(name.as_bytes())) {
                list.push(*entry);
            }
            entry = entry.add(1);
        }
    }
    for (name, value) in &launch.env {
        if let Some(value) = value {
            let assignment = c_string(&[*name, value].join(OsStr::new("=")))?;
            list.push(assignment.as_ptr());
            assignments.push(assignment);
        }
    }
    list.push(ptr::null());
    Ok(list)
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    CString::new(text.as_bytes())
        .map_err(|_| io::Error::other("an argument, variable or path holds a NUL byte"))
}
