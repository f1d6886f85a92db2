//! Standard output that a reader may close.

use std::io::{self, Write};

/// Writes to stdout. A reader that has gone, as `head` does, is no error: the run goes on, and its
/// status stays true. Any other fault, such as a full disk, is one.
pub(crate) fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(io::Error::new(error.kind(), format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Whether stdout should be coloured: on a terminal, unless `NO_COLOR` or `CLICOLOR` says no.
pub(crate) fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}
