//! A pseudo-terminal, and typing on it.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::sys::{self, checked};

/// The bytes typed at once. A terminal in line mode silently drops what is past 4,095 on Linux and
/// 1,024 on macOS, and quoting can double the count.
pub(super) const CHUNK: usize = 500;

/// Opens a terminal: our side, the program's side, and the path of that.
pub(super) fn open((columns, rows): (u16, u16)) -> io::Result<(File, File, PathBuf)> {
    static NAMING: Mutex<()> = Mutex::new(());
    let ours = open_side(Path::new("/dev/ptmx"))?;
    let naming = NAMING.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the descriptor is open, and the name, which is in a static buffer, is copied under a lock.
    let path = unsafe {
        checked(libc::grantpt(ours.as_raw_fd()))?;
        checked(libc::unlockpt(ours.as_raw_fd()))?;
        let name = libc::ptsname(ours.as_raw_fd());
        if name.is_null() {
            return Err(io::Error::last_os_error());
        }
        PathBuf::from(OsStr::from_bytes(CStr::from_ptr(name).to_bytes()))
    };
    drop(naming);
    let theirs = open_side(&path)?;
    let size = libc::winsize { ws_col: columns, ws_row: rows, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: `TIOCSWINSZ` reads one `winsize`.
    checked(unsafe { libc::ioctl(theirs.as_raw_fd(), libc::TIOCSWINSZ as _, &raw const size) })?;
    Ok((ours, theirs, path))
}

/// Opens one side of a terminal without making it this process's own.
pub(super) fn open_side(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(path)
}

/// The modes that the program has set.
#[derive(Clone, Copy)]
pub(super) struct Modes(libc::termios);

impl Modes {
    pub(super) fn of(theirs: &File) -> io::Result<Self> {
        // SAFETY: all zeroes is a valid `termios`, which the call fills in.
        unsafe {
            let mut modes = std::mem::zeroed();
            checked(libc::tcgetattr(theirs.as_raw_fd(), &raw mut modes))?;
            Ok(Self(modes))
        }
    }

    fn apply(&self, theirs: &File) -> io::Result<()> {
        // SAFETY: the call only reads the `termios`.
        checked(unsafe { libc::tcsetattr(theirs.as_raw_fd(), libc::TCSANOW, &raw const self.0) })
            .map(drop)
    }

    fn is_line_mode(&self) -> bool {
        self.0.c_lflag & libc::ICANON != 0
    }

    fn echoes(&self) -> bool {
        self.0.c_lflag & libc::ECHO != 0
    }

    /// Whether a line's end is left for the program to show, as by a line editor or a password prompt.
    pub(super) fn program_echoes(&self) -> bool {
        !(self.is_line_mode() && self.echoes())
    }

    /// Ctrl-D.
    pub(super) fn end_of_input(&self) -> u8 {
        if self.is_line_mode() { self.0.c_cc[libc::VEOF] } else { 4 }
    }

    /// Whether Ctrl-C is a signal, and not a key for the program to read.
    pub(super) fn sends_signals(&self) -> bool {
        self.0.c_lflag & libc::ISIG != 0
    }

    /// Types at most [`CHUNK`] bytes of one line into an empty queue, for the program to read as they are.
    pub(super) fn type_text(&self, mut ours: &File, theirs: &File, text: &[u8]) -> io::Result<()> {
        let mut keys = Vec::with_capacity(text.len() + 2);
        for &byte in text {
            if !self.is_line_mode() {
                keys.push(if byte == b'\n' { b'\r' } else { byte });
            } else if byte.is_ascii_control()
                && (byte != b'\n' || self.echoes())
                && self.0.c_lflag & libc::IEXTEN != 0
            {
                keys.extend([self.0.c_cc[libc::VLNEXT], byte]);
            } else {
                keys.push(byte);
            }
        }
        if !self.is_line_mode() || (!self.echoes() && text.ends_with(b"\n")) {
            return ours.write_all(&keys);
        }
        // The echo would be mixed into the output, so it is off while the text goes in. The line
        // break is quoted and Ctrl-D hands the text over, so the program sleeps until its modes are back.
        let mut silent = *self;
        silent.0.c_lflag &= !libc::ECHO;
        silent.apply(theirs)?;
        ours.write_all(&keys)?;
        sys::has_input(theirs.as_fd());
        self.apply(theirs)?;
        ours.write_all(&[self.end_of_input()])
    }
}
