//! Signals, and how a child ended.

use libc::{c_int, pid_t};
use specmill_formats::exchange::Ending;

macro_rules! named {
    ($($signal:ident)*) => { &[$((libc::$signal, stringify!($signal))),*] };
}

const NAMES: &[(c_int, &str)] = named!(
    SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGIO SIGKILL SIGPIPE SIGPROF SIGQUIT SIGSEGV SIGSYS SIGTERM
    SIGTRAP SIGUSR1 SIGUSR2 SIGVTALRM SIGXCPU SIGXFSZ
);

/// The signals that a child must not inherit as ignored: Rust ignores the first, and a shell's
/// background job or `nohup` the others.
pub(super) const RESET: [c_int; 4] = [libc::SIGPIPE, libc::SIGINT, libc::SIGQUIT, libc::SIGHUP];

/// Signals a process, or with a negative number a process group.
pub(super) fn send(target: pid_t, signal: c_int) {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(target, signal) };
}

/// How a child ended, if it has. It stays a zombie, so that its number, which is also that of its
/// group, cannot go to another process before the group is killed.
pub(super) fn ending(child: pid_t) -> std::io::Result<Option<Ending>> {
    // SAFETY: all zeroes is a valid `siginfo_t`, and its status is read only once it is filled in.
    let (code, status) = unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        super::sys::checked(libc::waitid(
            libc::P_PID,
            child as _,
            &raw mut info,
            libc::WEXITED | libc::WNOHANG | libc::WNOWAIT,
        ))?;
        if info.si_signo == 0 {
            return Ok(None);
        }
        (info.si_code, info.si_status())
    };
    Ok(Some(match NAMES.iter().find(|name| code != libc::CLD_EXITED && name.0 == status) {
        _ if code == libc::CLD_EXITED => Ending::Exited(status),
        Some((_, name)) => Ending::Signal((*name).to_owned()),
        None => Ending::Signal(format!("signal {status}")),
    }))
}

/// Kills a child's group, and waits for the child.
pub(super) fn kill_and_reap(child: pid_t) {
    // SAFETY: neither call is given memory to touch.
    unsafe {
        // A child that has become another user cannot be killed, and must not be waited for.
        let flags = if libc::kill(-child, libc::SIGKILL) == 0 { 0 } else { libc::WNOHANG };
        while libc::waitpid(child, std::ptr::null_mut(), flags) == -1
            && std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted
        {}
    }
}
