//! Sees through `/proc` whether a program is waiting for its input.
//!
//! A program is *reading* if some thread of it is blocked on our stdin. It is *stuck* if, besides,
//! no thread of it or of its descendants can be woken by anything but another of them, and two
//! snapshots in a row agree, down to the counts of context switches. The caller checks that the
//! input queue is empty before, and that the output queues are after.

mod blocked;
mod descriptors;
mod threads;

use std::fs::File;

use libc::pid_t;

use crate::engine::{Activity, Deadline};
use blocked::{Context, Wait};
use descriptors::Identity;
pub(super) use descriptors::pidfd;
pub(super) use threads::session_members;
use threads::{State, Thread};

pub(super) struct Watcher {
    leader: pid_t,
    stdin: Option<Identity>,
    /// The thread that was last seen reading, which is most likely the next to.
    reader: Option<Thread>,
    quick_looks: usize,
}

/// One look at every thread.
struct Snapshot {
    activity: Activity,
    /// Equal for two snapshots only if no thread ran between them.
    fingerprint: String,
}

impl Watcher {
    pub(super) fn new(leader: pid_t) -> Self {
        Self { leader, stdin: None, reader: None, quick_looks: 0 }
    }

    pub(super) fn activity(
        &mut self,
        stdin: &File,
        thorough: bool,
        deadline: &Deadline,
    ) -> Activity {
        if self.stdin.is_none() {
            self.stdin = Identity::of(stdin);
            self.reader = Some(Thread::new(self.leader, self.leader));
        }
        // The layouts of arguments that we read are those of 64-bit systems.
        let (Some(stdin), true) = (self.stdin, cfg!(target_pointer_width = "64")) else {
            return Activity::Unknown;
        };
        let context = Context { stdin, deadline, family: &[] };
        if let Some(reader) = &mut self.reader
            && let Some(call) = reader.call()
        {
            // It is most likely about to read, but another thread could be reading while it works.
            self.quick_looks += 1;
            if call.starts_with("running") && !self.quick_looks.is_multiple_of(8) {
                return Activity::Running;
            }
            self.quick_looks = 0;
            if !thorough && blocked::classify(reader, &call, &context).reads {
                return Activity::Reading;
            }
        }
        let first = self.snapshot(context, thorough);
        if first.activity == Activity::Stuck
            && first.fingerprint != self.snapshot(context, true).fingerprint
        {
            return Activity::Reading;
        }
        first.activity
    }

    /// Whether any thread of the session is at work.
    pub(super) fn is_running(&self) -> bool {
        threads::family(self.leader, true).iter().any(|thread| thread.status().0 == State::Running)
    }

    fn snapshot(&mut self, context: Context<'_>, thorough: bool) -> Snapshot {
        let mut threads = threads::family(self.leader, thorough);
        let family: Vec<pid_t> = threads.iter().map(|thread| thread.process).collect();
        let context = Context { family: &family, ..context };
        let mut fingerprint = String::new();
        let (mut reader, mut running, mut hidden, mut can_wake) = (None, false, false, !thorough);
        for (index, thread) in threads.iter_mut().enumerate() {
            let call = thread.call();
            let (state, status) = thread.status();
            match (state, &call) {
                (State::Ended, _) => {}
                (State::Running, _) => running = true,
                (State::Stopped, _) => can_wake = true,
                (State::Asleep, None) => hidden = true,
                (State::Asleep, Some(call)) => {
                    let Wait { reads, ends_by_itself } = blocked::classify(thread, call, &context);
                    reader = reader.or(reads.then_some(index));
                    can_wake = can_wake
                        || (ends_by_itself && !threads::is_kernel_helper(&status))
                        || thread.has_timer(&status);
                }
            }
            fingerprint.extend([call.unwrap_or_default(), status]);
        }
        let activity = match reader {
            Some(_) if running || hidden || can_wake => Activity::Reading,
            Some(_) => Activity::Stuck,
            None if running => Activity::Running,
            None if hidden || threads.is_empty() => Activity::Unknown,
            None => Activity::Asleep,
        };
        if let Some(index) = reader {
            self.reader = Some(threads.swap_remove(index));
        }
        Snapshot { activity, fingerprint }
    }
}
