//! Processes on Windows. Its anonymous pipes cannot be polled, so each has a thread.

use std::io::{self, PipeReader, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use specmill_formats::exchange::{Ending, Heard};
use windows_sys::Win32::System::JobObjects as jobs;

use crate::engine::{Activity, Deadline, LINGER, Link, Wiring};
use crate::program::Launch;

/// The index of a stream, and what was read from it; nothing means that it has ended.
type Chunk = (usize, Vec<u8>);

pub(crate) struct Process {
    child: Child,
    /// Closing it, as this process's death does, kills the program and its children.
    job: Option<OwnedHandle>,
    input: Option<Sender<Vec<u8>>>,
    their_input: PipeReader,
    output: Receiver<Chunk>,
    open_outputs: usize,
    exit: Option<(Ending, Instant)>,
}

impl Process {
    pub(crate) fn start(launch: &Launch<'_>, wiring: Wiring) -> io::Result<Self> {
        if launch.terminal.is_some() {
            return Err(io::Error::new(
                io::ErrorKind::Unsupported,
                "terminals are not supported on Windows",
            ));
        }
        let ((their_input, mut stdin), stdout, stderr) = (io::pipe()?, io::pipe()?, io::pipe()?);
        let their_stderr = if wiring.merge_stderr { stdout.1.try_clone()? } else { stderr.1 };
        let mut child = launch
            .command()
            .stdin(their_input.try_clone()?)
            .stdout(stdout.1)
            .stderr(their_stderr)
            .spawn()?;
        let job = job_for(&child).inspect_err(|_| drop(child.kill()))?;

        let (input, queued) = mpsc::channel::<Vec<u8>>();
        thread::Builder::new()
            .spawn(move || queued.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        let (chunks, output) = mpsc::sync_channel(16);
        for (index, stream) in [stdout.0, stderr.0].into_iter().enumerate() {
            let chunks = chunks.clone();
            thread::Builder::new().spawn(move || forward(index, stream, &chunks))?;
        }
        Ok(Self {
            child,
            job: Some(job),
            input: Some(input),
            their_input,
            output,
            open_outputs: 2,
            exit: None,
        })
    }
}

fn forward(index: usize, mut stream: PipeReader, chunks: &SyncSender<Chunk>) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let count = stream.read(&mut buffer).unwrap_or(0);
        if chunks.send((index, buffer[..count].to_vec())).is_err() || count == 0 {
            return;
        }
    }
}

fn job_for(child: &Child) -> io::Result<OwnedHandle> {
    // SAFETY: the new handle is checked and then owned, all zeroes is a valid set of limits, and
    // the size given is theirs.
    unsafe {
        let handle = jobs::CreateJobObjectW(ptr::null(), ptr::null());
        if handle.is_null() {
            return Err(io::Error::last_os_error());
        }
        let job = OwnedHandle::from_raw_handle(handle);
        let mut limits: jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION = std::mem::zeroed();
        limits.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (class, size) = (jobs::JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        if jobs::SetInformationJobObject(handle, class, (&raw const limits).cast(), size) == 0
            || jobs::AssignProcessToJobObject(handle, child.as_raw_handle()) == 0
        {
            return Err(io::Error::last_os_error());
        }
        Ok(job)
    }
}

impl Link for Process {
    fn send(&mut self, bytes: &[u8]) {
        if let Some(input) = &self.input {
            let _ = input.send(bytes.to_vec());
        }
    }

    fn close_input(&mut self) {
        self.input = None;
    }

    /// Ctrl-C goes through a console, which the program does not have.
    fn interrupt(&mut self) {
        let _ = self.child.kill();
    }

    fn pump(&mut self, wait: Duration, heard: &mut Heard) -> io::Result<bool> {
        if self.open_outputs == 0 {
            thread::park_timeout(wait.min(Duration::from_millis(1)));
        } else if let Ok((index, bytes)) =
            self.output.recv_timeout(wait.min(Duration::from_millis(10)))
        {
            self.open_outputs -= usize::from(bytes.is_empty());
            [&mut heard.stdout, &mut heard.stderr][index].extend_from_slice(&bytes);
            return Ok(true);
        }
        match &self.exit {
            None => {
                self.exit = self
                    .child
                    .try_wait()?
                    .map(|status| (Ending::Exited(status.code().unwrap_or(1)), Instant::now()))
            }
            Some((_, since)) if since.elapsed() >= LINGER => self.job = None,
            Some(_) => {}
        }
        Ok(false)
    }

    fn ending(&self) -> Option<Ending> {
        self.exit.as_ref().filter(|_| self.open_outputs == 0).map(|exit| exit.0.clone())
    }

    fn activity(&mut self, _thorough: bool, _deadline: &Deadline) -> Activity {
        Activity::Unknown
    }

    /// A pipe can only be asked by reading it to its end, so this also ends the program.
    fn unread(&mut self) -> usize {
        (self.job, self.input) = (None, None);
        io::copy(&mut self.their_input, &mut io::sink()).map_or(0, |count| count as usize)
    }
}
