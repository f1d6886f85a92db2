//! A running process, served from one thread with `poll`.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use specmill_formats::exchange::{Ending, Heard};

use super::group::Group;
use super::input::Input;
use super::terminal::{self, Modes};
use super::{Streams, signals, sys};
use crate::engine::{Activity, Deadline, LINGER, Link, Wiring};
use crate::program::Launch;

/// As [`LINGER`], while the children are at work or printing.
const LONGEST_LINGER: Duration = Duration::from_secs(2);

pub(crate) struct Process {
    // First, so that the program is killed before it can see its streams close.
    group: Group,
    input: Input,
    /// stdout and stderr, until they end.
    outputs: [Option<File>; 2],
    raw_terminal: bool,
    /// How the program ended, and when.
    exit: Option<(Ending, Instant)>,
    last_movement: Instant,
}

impl Process {
    pub(crate) fn start(launch: &Launch<'_>, wiring: Wiring) -> io::Result<Self> {
        let (group, input, outputs) = if let Some(size) = launch.terminal {
            let (ours, theirs, path) = terminal::open(size)?;
            let group = Group::start(launch, Streams::Terminal(&path))?;
            (group, Input::new(ours.try_clone()?, theirs, true), [Some(ours), None])
        } else {
            let (stdin, stdout) = (pipe()?, pipe()?);
            let stderr = if wiring.merge_stderr { None } else { Some(pipe()?) };
            let streams =
                [stdin.0.as_fd(), stdout.1.as_fd(), stderr.as_ref().unwrap_or(&stdout).1.as_fd()];
            let group = Group::start(launch, Streams::Pipes(streams))?;
            (
                group,
                Input::new(stdin.1, stdin.0, false),
                [Some(stdout.0), stderr.map(|stderr| stderr.0)],
            )
        };
        Ok(Self {
            group,
            input,
            outputs,
            raw_terminal: wiring.raw_terminal,
            exit: None,
            last_movement: Instant::now(),
        })
    }

    fn read(&mut self, stream: usize, heard: &mut Heard) -> io::Result<()> {
        let Some(output) = &self.outputs[stream] else { return Ok(()) };
        let buffer = if stream == 0 { &mut heard.stdout } else { &mut heard.stderr };
        let goes_on = match &mut self.input.text {
            Some(text) if !self.raw_terminal => {
                let mut raw = Vec::with_capacity(4096);
                let goes_on = sys::read_onto(output.as_fd(), &mut raw)?;
                text.push(&raw, buffer);
                goes_on
            }
            _ => sys::read_onto(output.as_fd(), buffer)?,
        };
        if !goes_on {
            self.outputs[stream] = None;
        }
        Ok(())
    }

    /// How long a wait may be, given what must be asked for because it cannot be polled.
    fn longest_wait(&self) -> Duration {
        let outputs_ended = self.outputs[0].is_none() && self.outputs[1].is_none();
        let is_typing = self.input.is_pending() && self.input.wants_room().is_none();
        match &self.exit {
            // We hold a terminal open ourselves, and the kernel has hung up on those who share it.
            Some(_) if self.input.text.is_some() => Duration::ZERO,
            Some(_) => LINGER / 10,
            None if is_typing || (outputs_ended && self.group.exit_signal().is_none()) => self
                .last_movement
                .elapsed()
                .clamp(Duration::from_micros(20), Duration::from_millis(10)),
            None if self.group.exit_signal().is_none() => Duration::from_millis(10),
            None => Duration::MAX,
        }
    }

    /// Stops waiting for outputs that others hold open after the program's end.
    fn stop_lingering(&mut self, since: Instant, was_silent: bool, heard: &mut Heard) {
        let is_over = match &mut self.input.text {
            Some(text) if was_silent => {
                text.flush(&mut heard.stdout);
                true
            }
            _ => {
                since.elapsed() >= LONGEST_LINGER
                    || (was_silent
                        && self.last_movement.elapsed() >= LINGER
                        && !self.group.is_running())
            }
        };
        if is_over {
            self.outputs = [None, None];
            self.group.has_strays = true;
        }
    }
}

fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

impl Link for Process {
    fn send(&mut self, bytes: &[u8]) {
        self.input.push(bytes, false);
    }

    fn enter(&mut self, lines: &[u8]) {
        self.input.push(lines, true);
    }

    fn close_input(&mut self) {
        self.input.close();
    }

    fn interrupt(&mut self) {
        if self.input.text.is_some()
            && Modes::of(&self.input.theirs).is_ok_and(|modes| !modes.sends_signals())
        {
            self.send(b"\x03");
        } else {
            signals::send(-self.group.leader, libc::SIGINT);
        }
    }

    fn pump(&mut self, mut wait: Duration, heard: &mut Heard) -> io::Result<bool> {
        let mut moved = false;
        while self.input.is_pending() && self.input.write()? {
            moved = true;
            // A terminal that echoes stalls unless its output is read between writes.
            if self.input.text.is_some() {
                break;
            }
        }
        if moved {
            self.last_movement = Instant::now();
        }
        if !wait.is_zero() {
            wait = wait.min(self.longest_wait());
        }
        let mut entries = [
            sys::watch(self.outputs[0].as_ref().map(File::as_fd), libc::POLLIN),
            sys::watch(self.outputs[1].as_ref().map(File::as_fd), libc::POLLIN),
            sys::watch(self.input.wants_room(), libc::POLLOUT),
            sys::watch(
                if self.exit.is_none() { self.group.exit_signal() } else { None },
                libc::POLLIN,
            ),
        ];
        sys::poll(&mut entries, wait)?;
        let was_silent = entries[0].revents == 0 && entries[1].revents == 0;
        for stream in [0, 1] {
            if entries[stream].revents & libc::POLLIN != 0 {
                self.read(stream, heard)?;
            } else if entries[stream].revents != 0 {
                self.outputs[stream] = None;
            }
        }
        if !was_silent {
            (moved, self.last_movement) = (true, Instant::now());
        }
        if let Some((_, since)) = self.exit {
            if self.ending().is_none() {
                self.stop_lingering(since, was_silent, heard);
            }
        } else if (entries[3].revents != 0 || entries[3].fd < 0)
            && let Some(ending) = signals::ending(self.group.leader)?
        {
            (moved, self.last_movement) = (true, Instant::now());
            self.exit = Some((ending, self.last_movement));
            self.group.has_strays = false;
        }
        Ok(moved)
    }

    fn ending(&self) -> Option<Ending> {
        match (&self.exit, &self.outputs) {
            (Some((ending, _)), [None, None]) => Some(ending.clone()),
            _ => None,
        }
    }

    fn activity(&mut self, thorough: bool, deadline: &Deadline) -> Activity {
        // Once the program has ended or its input has, a reply can only be left unread.
        if self.exit.is_some() || self.input.is_closed() || !self.input.is_all_taken() {
            return Activity::Behind;
        }
        self.group.activity(&self.input.theirs, thorough, deadline)
    }

    fn unread(&mut self) -> usize {
        self.input.unread()
    }
}
