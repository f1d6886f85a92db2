//! Ways of waiting for input that only Unix has.

use std::io;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{QueueSelector, tcflush};

use crate::styles::{greet, prompt, read};

pub fn wait_then_greet(style: &str, flushes: bool) -> io::Result<()> {
    prompt(flushes)?;
    let stdin = io::stdin();
    let mut entries = [PollFd::new(&stdin, PollFlags::IN)];
    match style {
        "poll-with-a-timer" => {
            while poll(&mut entries, Some(&Timespec { tv_sec: 0, tv_nsec: 5_000_000 }))? == 0 {}
        }
        "discards-type-ahead" => {
            std::thread::sleep(std::time::Duration::from_millis(5));
            tcflush(&stdin, QueueSelector::IFlush)?;
        }
        #[cfg(target_os = "linux")]
        "epoll" => {
            use rustix::event::epoll;
            let set = epoll::create(epoll::CreateFlags::CLOEXEC)?;
            epoll::add(&set, &stdin, epoll::EventData::new_u64(0), epoll::EventFlags::IN)?;
            epoll::wait(&set, &mut [std::mem::MaybeUninit::uninit()], None)?;
        }
        _ => drop(poll(&mut entries, None)?),
    }
    greet(&read()?)
}
