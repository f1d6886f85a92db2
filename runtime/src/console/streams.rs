//! The streams of a console.

use std::io::{self, BufRead, Read, Write};
use std::marker::PhantomData;
use std::mem::take;
use std::sync::Arc;

use super::wire::Wire;

/// A stream that cannot leave the application's thread. While all its streams are such, a read is
/// proof that nothing more will be printed, so a faulty prompt fails at once.
pub struct Unshared<S>(S, PhantomData<*const ()>);

impl<S> Unshared<S> {
    pub(super) fn new(stream: S) -> Self {
        Self(stream, PhantomData)
    }
}

impl Unshared<ConsoleInput> {
    /// The same stream for use on any thread. A read that nothing answers then fails only at the
    /// deadline, since another thread could still print the prompt or finish the work.
    pub fn shared(self) -> ConsoleInput {
        self.0.wire.lock().is_shared = true;
        self.0
    }
}

impl Unshared<ConsoleOutput> {
    /// The same stream for use on any thread. A read that nothing answers then fails only at the
    /// deadline, since another thread could still print the prompt or finish the work.
    pub fn shared(self) -> ConsoleOutput {
        self.0.wire.lock().is_shared = true;
        self.0
    }
}

/// The standard input of a [`Console`](super::Console).
pub struct ConsoleInput {
    wire: Arc<Wire>,
    buffer: Vec<u8>,
    consumed: usize,
}

impl ConsoleInput {
    pub(super) fn new(wire: Arc<Wire>) -> Self {
        Self { wire, buffer: Vec::new(), consumed: 0 }
    }

    /// Every handle reads from one buffer, as those of the real stdin do.
    fn give_back(&mut self) {
        if self.consumed < self.buffer.len() {
            self.wire.lock().buffered = Some((take(&mut self.buffer), take(&mut self.consumed)));
        }
    }
}

impl BufRead for ConsoleInput {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.buffer.len() {
            (self.buffer, self.consumed) = self.wire.read()?;
        }
        Ok(&self.buffer[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed = self.buffer.len().min(self.consumed + amount);
    }
}

impl Read for ConsoleInput {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if into.is_empty() {
            return Ok(0);
        }
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        self.give_back();
        Ok(count)
    }
}

impl Drop for ConsoleInput {
    fn drop(&mut self) {
        self.give_back();
    }
}

/// The standard output or standard error of a [`Console`](super::Console).
#[derive(Clone)]
pub struct ConsoleOutput {
    pub(super) wire: Arc<Wire>,
    pub(super) is_stderr: bool,
}

impl Write for ConsoleOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.wire.write(self.is_stderr, bytes, false).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.wire.write(self.is_stderr, b"", true)
    }
}

impl BufRead for Unshared<ConsoleInput> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.0.consume(amount);
    }
}

impl Read for Unshared<ConsoleInput> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(into)
    }
}

impl Write for Unshared<ConsoleOutput> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
