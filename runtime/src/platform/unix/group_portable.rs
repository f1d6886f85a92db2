//! A process and its children, in a session of their own, with what any Unix has.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use libc::pid_t;

use super::{Streams, signals, sys};
use crate::engine::{Activity, Deadline};
use crate::program::Launch;

/// Killed when dropped, and when this process dies.
pub(super) struct Group {
    pub(super) leader: pid_t,
    /// Members that have left the leader's group cannot be found here.
    pub(super) has_strays: bool,
}

impl Group {
    pub(super) fn start(launch: &Launch<'_>, streams: Streams<'_>) -> io::Result<Self> {
        let mut command = launch.command();
        let on_terminal = matches!(streams, Streams::Terminal(_));
        match streams {
            Streams::Pipes([stdin, stdout, stderr]) => command
                .stdin(stdin.try_clone_to_owned()?)
                .stdout(stdout.try_clone_to_owned()?)
                .stderr(stderr.try_clone_to_owned()?),
            Streams::Terminal(path) => {
                let terminal = super::terminal::open_side(path)?;
                command.stdin(terminal.try_clone()?).stdout(terminal.try_clone()?).stderr(terminal)
            }
        };
        // SAFETY: the closure makes only calls that are safe between `fork` and `exec`.
        unsafe {
            command.pre_exec(move || {
                sys::checked(libc::setsid())?;
                for signal in signals::RESET {
                    libc::signal(signal, libc::SIG_DFL);
                }
                if on_terminal {
                    sys::checked(libc::ioctl(0, libc::TIOCSCTTY as _, 0))?;
                }
                Ok(())
            });
        }
        let group = Self { leader: command.spawn()?.id() as pid_t, has_strays: false };
        tell_undertaker(|groups| groups.push(group.leader))?;
        Ok(group)
    }

    pub(super) fn exit_signal(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    pub(super) fn activity(
        &mut self,
        _stdin: &File,
        _thorough: bool,
        _deadline: &Deadline,
    ) -> Activity {
        Activity::Unknown
    }

    pub(super) fn is_running(&self) -> bool {
        false
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        signals::send(-self.leader, libc::SIGKILL);
        let _ = tell_undertaker(|groups| groups.retain(|&group| group != self.leader));
        signals::kill_and_reap(self.leader);
    }
}

/// Sends the list of live groups to a shell, which kills the last list that it got when its input
/// ends: that is, when this process dies by any means.
fn tell_undertaker(change: impl FnOnce(&mut Vec<pid_t>)) -> io::Result<()> {
    const SCRIPT: &str = "while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- -$group; done";
    static STATE: Mutex<(Option<Child>, Vec<pid_t>)> = Mutex::new((None, Vec::new()));
    let (undertaker, groups) = &mut *STATE.lock().unwrap_or_else(PoisonError::into_inner);
    change(groups);
    if undertaker.is_none() {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().process_group(0);
        *undertaker =
            Some(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
    }
    let line = groups.iter().map(|group| format!("{group} ")).collect::<String>() + "\n";
    undertaker
        .iter_mut()
        .flat_map(|shell| &mut shell.stdin)
        .try_for_each(|stdin| stdin.write_all(line.as_bytes()))
}
