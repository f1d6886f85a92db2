//! What a sleeping thread is waiting for, from the system call that it is in.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use libc::{c_long, pid_t};

use super::descriptors::{self, Identity};
use super::threads::Thread;
use crate::engine::Deadline;

/// More descriptors than this in one call are not looked at.
const MOST_DESCRIPTORS: u64 = 4096;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) stdin: Identity,
    pub(super) deadline: &'a Deadline,
    /// The processes of the program.
    pub(super) family: &'a [pid_t],
}

#[derive(Clone, Copy)]
pub(super) struct Wait {
    /// Input would end it.
    pub(super) reads: bool,
    /// A timer, or something outside the program, could end it. So could whatever we do not know.
    pub(super) ends_by_itself: bool,
}

impl Wait {
    pub(super) const INPUT: Self = Self { reads: true, ends_by_itself: false };
    /// Only another part of the program can end it.
    pub(super) const INTERNAL: Self = Self { reads: false, ends_by_itself: false };
    pub(super) const OUTSIDE: Self = Self { reads: false, ends_by_itself: true };

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            reads: self.reads || other.reads,
            ends_by_itself: self.ends_by_itself || other.ends_by_itself,
        }
    }

    fn timer(is_set: bool) -> Self {
        Self { reads: false, ends_by_itself: is_set }
    }
}

/// `call` is the number of a system call, then its arguments in hexadecimal.
pub(super) fn classify(thread: &Thread, call: &str, context: &Context<'_>) -> Wait {
    Call::parse(thread, call, context).and_then(|call| call.wait()).unwrap_or(Wait::OUTSIDE)
}

struct Call<'a> {
    thread: &'a Thread,
    context: &'a Context<'a>,
    number: c_long,
    arguments: &'a str,
}

impl<'a> Call<'a> {
    fn parse(thread: &'a Thread, call: &'a str, context: &'a Context<'a>) -> Option<Self> {
        let (number, arguments) = call.split_once(' ')?;
        Some(Self { thread, context, number: number.parse().ok()?, arguments })
    }

    fn argument(&self, index: usize) -> Option<u64> {
        u64::from_str_radix(self.arguments.split(' ').nth(index)?.get(2..)?, 16).ok()
    }

    fn wait(&self) -> Option<Wait> {
        let in_milliseconds = |index| Some(Wait::timer(self.argument(index)? as i32 >= 0));
        let by_pointer = |index| Some(Wait::timer(self.argument(index)? != 0));
        Some(match self.number {
            libc::SYS_read
            | libc::SYS_readv
            | libc::SYS_preadv2
            | libc::SYS_splice
            | libc::SYS_tee => self.on(self.argument(0)?, true),
            libc::SYS_ppoll => self.poll()?.or(by_pointer(2)?),
            libc::SYS_pselect6 => self.select()?.or(by_pointer(4)?),
            libc::SYS_epoll_pwait => self.on(self.argument(0)?, true).or(in_milliseconds(3)?),
            libc::SYS_epoll_pwait2 => self.on(self.argument(0)?, true).or(by_pointer(3)?),
            libc::SYS_futex => Wait::timer(self.futex_times_out()?),
            libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => Wait::INTERNAL,
            libc::SYS_rt_sigtimedwait => by_pointer(2)?,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => self.poll()?.or(in_milliseconds(2)?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => self.select()?.or(by_pointer(4)?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => self.on(self.argument(0)?, true).or(in_milliseconds(3)?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_pause => Wait::INTERNAL,
            _ => Wait::OUTSIDE,
        })
    }

    fn on(&self, fd: u64, for_reading: bool) -> Wait {
        descriptors::wait_on(self.thread, fd as i32, for_reading, self.context, 0)
    }

    fn memory(&self, address: u64, length: u64) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        File::open(self.thread.folder.clone() + "mem")
            .ok()?
            .read_exact_at(&mut bytes, address)
            .ok()?;
        Some(bytes)
    }

    fn poll(&self) -> Option<Wait> {
        let count = self.argument(1).filter(|&count| count <= MOST_DESCRIPTORS)?;
        let mut wait = Wait::INTERNAL;
        for &[a, b, c, d, e, f, ..] in self.memory(self.argument(0)?, count * 8)?.as_chunks::<8>().0
        {
            if let Ok(fd) = u64::try_from(i32::from_ne_bytes([a, b, c, d])) {
                wait = wait.or(self
                    .on(fd, i16::from_ne_bytes([e, f]) & (libc::POLLIN | libc::POLLRDNORM) != 0));
            }
        }
        Some(wait)
    }

    fn select(&self) -> Option<Wait> {
        let count = u64::from(self.argument(0)? as u32);
        let mut wait = Wait::timer(count > MOST_DESCRIPTORS);
        for set in 1..=3 {
            let address = self.argument(set)?;
            if address == 0 {
                continue;
            }
            let words = self.memory(address, count.min(MOST_DESCRIPTORS).div_ceil(64) * 8)?;
            for (index, word) in (0..).zip(words.as_chunks::<8>().0) {
                for bit in (0..64).filter(|bit| {
                    u64::from_ne_bytes(*word) >> bit & 1 == 1 && index * 64 + bit < count
                }) {
                    wait = wait.or(self.on(index * 64 + bit, set == 1));
                }
            }
        }
        Some(wait)
    }

    /// Whether the wait ends before the case's deadline. Idle pool threads wait for longer.
    fn futex_times_out(&self) -> Option<bool> {
        let (operation, address) = (self.argument(1)? as i32, self.argument(3)?);
        if address == 0 {
            return Some(false);
        }
        let timespec = self.memory(address, 16)?;
        let [seconds, nanoseconds] = timespec.as_chunks::<8>().0 else { return None };
        let timeout = Duration::from_secs(u64::from_ne_bytes(*seconds))
            .checked_add(Duration::from_nanos(u64::from_ne_bytes(*nanoseconds)))?;
        let deadline = self.context.deadline;
        if operation & libc::FUTEX_CMD_MASK == libc::FUTEX_WAIT {
            // It counts from the start of the wait, which was after the start of the case.
            return Some(timeout < deadline.timeout);
        }
        let clock = if operation & libc::FUTEX_CLOCK_REALTIME == 0 {
            libc::CLOCK_MONOTONIC
        } else {
            libc::CLOCK_REALTIME
        };
        // SAFETY: all zeroes is a valid `timespec`, which the call fills in.
        let now = unsafe {
            let mut now = std::mem::zeroed();
            libc::clock_gettime(clock, &raw mut now);
            now
        };
        Some(timeout < Duration::new(now.tv_sec as u64, now.tv_nsec as u32) + deadline.left())
    }
}
