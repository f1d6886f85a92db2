//! The threads of a program and of its descendants.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use libc::pid_t;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// At work, or waiting for a disk.
    Running,
    Asleep,
    Stopped,
    Ended,
}

pub(super) struct Thread {
    pub(super) process: pid_t,
    id: pid_t,
    /// Its folder in `/proc`, with the final slash.
    pub(super) folder: String,
    call: Option<File>,
}

impl Thread {
    pub(super) fn new(process: pid_t, id: pid_t) -> Self {
        // The shorter path is quicker to look up, and to clear away when the process ends.
        let folder = if id == process {
            format!("/proc/{id}/")
        } else {
            format!("/proc/{process}/task/{id}/")
        };
        Self { process, id, folder, call: None }
    }

    pub(super) fn read(&self, file: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.clone() + file).unwrap_or_default())
            .into_owned()
    }

    /// The system call that it is in, with its arguments, or `running`. None if we may not see.
    pub(super) fn call(&mut self) -> Option<String> {
        if self.call.is_none() {
            self.call = File::open(self.folder.clone() + "syscall").ok();
        }
        let mut text = [0; 200];
        let length = self.call.as_ref()?.read_at(&mut text, 0).ok()?;
        str::from_utf8(&text[..length]).ok().map(str::to_owned)
    }

    /// Its state, and the lines of its status that say whether it has run or catches signals.
    pub(super) fn status(&self) -> (State, String) {
        let status = self.read("status");
        let mut kept = String::new();
        let mut state = State::Ended;
        for line in status.split('\n') {
            match line.as_bytes() {
                [b'S', b't', b'a', b't', b'e', _, _, letter, ..] => {
                    state = match letter {
                        b'S' => State::Asleep,
                        b'T' | b't' => State::Stopped,
                        b'Z' | b'X' => State::Ended,
                        _ => State::Running,
                    };
                }
                // Name, Pid, SigCgt, and the two counts of context switches.
                [b'N', b'a', ..]
                | [b'P', b'i', ..]
                | [b'S', b'i', b'g', b'C', ..]
                | [b'v' | b'n', ..] => kept.extend([line, "\n"]),
                _ => {}
            }
        }
        (state, kept)
    }

    /// Whether its process may have set a timer that signals it.
    pub(super) fn has_timer(&self, status: &str) -> bool {
        let caught = status
            .split_once("SigCgt:\t")
            .and_then(|(_, rest)| u64::from_str_radix(rest.get(..16)?, 16).ok());
        caught.is_none_or(|mask| mask >> (libc::SIGALRM - 1) & 1 == 1)
            || (self.id == self.process && !self.read("timers").is_empty())
    }
}

/// Whether this is a thread that the kernel adds for io_uring, which makes no calls of its own.
pub(super) fn is_kernel_helper(status: &str) -> bool {
    status.starts_with("Name:\tiou-")
}

/// The threads of `leader` and its descendants. Finding orphans takes a look at every process.
pub(super) fn family(leader: pid_t, with_orphans: bool) -> Vec<Thread> {
    let mut processes = if with_orphans { session_members(leader) } else { vec![leader] };
    let mut threads = Vec::new();
    let mut next = 0;
    while let Some(&process) = processes.get(next) {
        next += 1;
        for id in numbered(&format!("/proc/{process}/task")) {
            let children = fs::read_to_string(format!("/proc/{process}/task/{id}/children"))
                .unwrap_or_default();
            for child in children.split(' ').filter_map(|child| child.parse().ok()) {
                if !processes.contains(&child) {
                    processes.push(child);
                }
            }
            threads.push(Thread::new(process, id));
        }
    }
    threads
}

pub(in super::super) fn session_members(leader: pid_t) -> Vec<pid_t> {
    let mut members = numbered("/proc");
    // SAFETY: `getsid` touches no memory.
    members.retain(|&process| unsafe { libc::getsid(process) } == leader);
    members
}

/// The entries of a folder whose names are numbers.
fn numbered(folder: &str) -> Vec<pid_t> {
    let mut numbers = Vec::new();
    let Ok(mut entries) = fs::read_dir(folder) else { return numbers };
    while let Some(Ok(entry)) = entries.next() {
        if let Some(Ok(number)) = entry.file_name().to_str().map(str::parse) {
            numbers.push(number);
        }
    }
    numbers
}
