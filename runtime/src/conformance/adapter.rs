//! An implementation that is a pool of long-lived processes.

use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use specmill_formats::json::{self, Json};

use super::case::{self, Case};
use super::desks::Desks;
use super::implementation::{Reply, Silence};
use super::worker::Worker;
use crate::support::settings;
use crate::{Failure, Program};

/// How long the workers have to end by themselves once their input is closed.
const FAREWELL: Duration = Duration::from_millis(500);

/// A long-lived program, in any language, that reads a line of JSON for each case and prints one
/// in return.
///
/// ```text
/// {"id": "open", "suite": "syntax/valid", "path": "/tmp/…", "input": {"inline": "…"}, "asks": ["parse"]}
/// {"parse": "success", "errors": []}
/// ```
///
/// `{"skip": "reason"}` declines a case. There is one process for each case that runs at once. One
/// that crashes, hangs or prints anything else on stdout makes its case an error, and is replaced.
///
/// ```
/// use specmill::{Program, conformance::Adapter};
///
/// let adapter = Adapter::new(Program::new("python3").arg("adapter.py"));
/// ```
#[must_use]
pub struct Adapter {
    program: Program,
    idle: Mutex<Vec<Worker>>,
    desks: Desks,
    /// A worker never read its first case, so its successors get no extra time to start.
    never_starts: AtomicBool,
}

impl Adapter {
    /// An adapter that is started when a case first needs it.
    pub fn new(program: Program) -> Self {
        Self {
            program,
            idle: Mutex::default(),
            desks: Desks::default(),
            never_starts: AtomicBool::new(false),
        }
    }

    pub(super) fn prepare(&self) -> Result<(), Failure> {
        let worker = Worker::start(&self.program)?;
        self.idle().push(worker);
        self.desks.open();
        Ok(())
    }

    pub(super) fn ask(&self, case: &Case, timeout: Duration) -> Result<Reply, Silence> {
        let desk = self.desks.take(case).map_err(Silence::NotAsked)?;
        let path = desk.as_ref().map_or_else(|| case.utf8_path(), |desk| case::utf8(&desk.input));
        let reply =
            self.exchange(case, &request(case, path.map_err(Silence::NotAsked)?), timeout)?;
        if let Some(desk) = desk {
            self.desks.give_back(desk);
        }
        Ok(reply)
    }

    fn exchange(&self, case: &Case, request: &str, timeout: Duration) -> Result<Reply, Silence> {
        let mut idle = self.idle().pop();
        loop {
            let mut worker = match idle.take() {
                Some(worker) => worker,
                None => Worker::start(&self.program).map_err(Silence::NotAsked)?,
            };
            let answer = worker.send(request).and_then(|()| {
                self.await_start(&mut worker, request, timeout)?;
                worker.answer(case, timeout)
            });
            let stderr = worker.take_stderr();
            match answer {
                Ok(answer) => {
                    if worker.is_alive() {
                        self.idle().push(worker);
                    }
                    return Ok(Reply { stderr, ..Reply::new(answer) });
                }
                Err(_) if worker.left_after_its_last_case() => {}
                Err(failure) if worker.never_read(request) => {
                    let failure = failure.note("it read no case, so none can be the cause");
                    return Err(Silence::Unchecked(failure.tail("stderr", &stderr)));
                }
                Err(failure) => return Err(Silence::Broke(failure.tail("stderr", &stderr))),
            }
        }
    }

    /// A case's time does not include that which a new process needs to load.
    fn await_start(
        &self,
        worker: &mut Worker,
        request: &str,
        timeout: Duration,
    ) -> Result<(), Failure> {
        if !worker.is_new() {
            return Ok(());
        }
        let mut allowed = timeout;
        if !self.never_starts.load(Ordering::Relaxed) {
            allowed = allowed.max(settings::default_timeout()?);
        }
        let started = worker.await_reading(request, allowed);
        self.never_starts.store(started.is_err(), Ordering::Relaxed);
        started
    }

    /// Ends the idle workers, after a moment in which they can save what they have to.
    pub(super) fn retire(&self) {
        let mut workers = std::mem::take(&mut *self.idle());
        for worker in &mut workers {
            worker.dismiss();
        }
        let deadline = Instant::now() + FAREWELL;
        for worker in workers {
            worker.await_end(deadline);
        }
        self.desks.close();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn request(case: &Case, path: &str) -> String {
    let mut line = String::with_capacity(512);
    for (key, text) in
        [("{\"id\":", case.id()), (",\"suite\":", case.suite()), (",\"path\":", path)]
    {
        line += key;
        json::write_string(&mut line, text);
    }
    for member in case.given.members().unwrap_or_default() {
        let _ = write!(line, ",\"{}\":", member.key);
        member.value.write(&mut line, None);
    }
    let mut asks = Vec::with_capacity(case.asks().len());
    for key in case.asks() {
        asks.push(Json::string(key));
    }
    line += ",\"asks\":";
    Json::array(asks).write(&mut line, None);
    line + "}\n"
}
