//! Turns off the echo of the terminal that is standard input.

/// Calls `read` with the echo off, or not at all if it cannot be turned off.
#[cfg(unix)]
pub(crate) fn without_echo(read: &mut dyn FnMut()) {
    let mut modes = std::mem::MaybeUninit::uninit();
    // SAFETY: `tcgetattr` has filled the modes if it returns 0.
    let usual = unsafe {
        if libc::tcgetattr(libc::STDIN_FILENO, modes.as_mut_ptr()) != 0 {
            return;
        }
        modes.assume_init()
    };
    // SAFETY: the modes are valid, and only read.
    let set = |modes| unsafe { libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, &modes) == 0 };
    let mut quiet = usual;
    quiet.c_lflag &= !libc::ECHO;
    if set(quiet) {
        read();
        set(usual);
    }
}

/// Calls `read` with the echo off, or not at all if it cannot be turned off.
#[cfg(windows)]
pub(crate) fn without_echo(read: &mut dyn FnMut()) {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    const ENABLE_ECHO_INPUT: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleMode(console: RawHandle, mode: *mut u32) -> i32;
        fn SetConsoleMode(console: RawHandle, mode: u32) -> i32;
    }

    let (console, mut usual) = (std::io::stdin().as_raw_handle(), 0);
    // SAFETY: a handle that is no console is refused.
    let set = |mode| unsafe { SetConsoleMode(console, mode) != 0 };
    // SAFETY: as above, and `usual` is live.
    if unsafe { GetConsoleMode(console, &mut usual) != 0 } && set(usual & !ENABLE_ECHO_INPUT) {
        read();
        set(usual);
    }
}
