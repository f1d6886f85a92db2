//! A process's stdin. We hold its reading end too, to see what the program has taken.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};

use specmill_formats::exchange::TerminalText;

use super::sys;
use super::terminal::{self, Modes};

pub(super) struct Input {
    /// None once a pipe is closed.
    ours: Option<File>,
    pub(super) theirs: File,
    /// Set for a terminal.
    pub(super) text: Option<TerminalText>,
    is_blocking: bool,
    queue: Vec<u8>,
    written: usize,
    /// The queue holds lines to type, not bytes to pass on.
    is_typing: bool,
    is_closing: bool,
}

impl Input {
    pub(super) fn new(ours: File, theirs: File, is_terminal: bool) -> Self {
        let text = is_terminal.then(TerminalText::default);
        Self {
            ours: Some(ours),
            theirs,
            text,
            is_blocking: true,
            queue: Vec::new(),
            written: 0,
            is_typing: false,
            is_closing: false,
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8], as_lines: bool) {
        self.queue.extend_from_slice(bytes);
        self.is_typing = as_lines && self.text.is_some();
    }

    pub(super) fn close(&mut self) {
        self.is_closing = true;
    }

    /// Whether a read gets the end of input at once, now and for ever.
    pub(super) fn is_closed(&self) -> bool {
        self.ours.is_none()
    }

    pub(super) fn is_pending(&self) -> bool {
        self.is_closing || !self.queue.is_empty()
    }

    /// What to poll for room. A terminal cannot say that its queue is empty, so it has to be asked.
    pub(super) fn wants_room(&self) -> Option<BorrowedFd<'_>> {
        self.ours.as_ref().filter(|_| !self.queue.is_empty() && !self.is_typing).map(File::as_fd)
    }

    pub(super) fn is_all_taken(&self) -> bool {
        !self.is_pending() && !sys::has_input(self.theirs.as_fd())
    }

    pub(super) fn unread(&self) -> usize {
        let queued =
            if sys::has_input(self.theirs.as_fd()) { sys::queued(self.theirs.as_fd()) } else { 0 };
        queued + self.queue.len() - self.written
    }

    /// Writes what there is room for, and says whether there was any.
    pub(super) fn write(&mut self) -> io::Result<bool> {
        let Some(mut ours) = self.ours.as_ref() else {
            self.is_closing = false;
            return Ok(false);
        };
        let rest = &self.queue[self.written..];
        let terminal_is_busy = || sys::has_input(self.theirs.as_fd());
        self.written += match &mut self.text {
            _ if rest.is_empty() && !self.is_closing => return Ok(false),
            None if rest.is_empty() => {
                (self.ours, self.is_closing) = (None, false);
                return Ok(true);
            }
            Some(_) if (rest.is_empty() || self.is_typing) && terminal_is_busy() => {
                return Ok(false);
            }
            Some(_) if rest.is_empty() => {
                ours.write_all(&[Modes::of(&self.theirs)?.end_of_input()])?;
                self.is_closing = false;
                0
            }
            Some(text) if self.is_typing => {
                let modes = Modes::of(&self.theirs)?;
                let line = rest.split_inclusive(|&byte| byte == b'\n').next().unwrap_or(rest);
                if self.written == 0 || self.queue[self.written - 1] == b'\n' {
                    text.typed(&String::from_utf8_lossy(line), modes.program_echoes());
                }
                let chunk = &line[..line.len().min(terminal::CHUNK)];
                modes.type_text(ours, &self.theirs, chunk)?;
                chunk.len()
            }
            _ => {
                if std::mem::take(&mut self.is_blocking) {
                    sys::set(ours.as_fd(), libc::F_SETFL, libc::O_NONBLOCK)?;
                }
                match ours.write(rest) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(false),
                    result => result?,
                }
            }
        };
        if self.written == self.queue.len() {
            self.queue.clear();
            self.written = 0;
        }
        Ok(true)
    }
}
