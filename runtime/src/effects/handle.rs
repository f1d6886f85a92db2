//! The handle on one run, and the ways to start one.

use std::fmt;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Instant;

use serde_json::{Value, json};
use specmill_formats::effects::{Answers, Blobs, Call, Header, Reply, Run, Trace};

use super::handlers::Handlers;
use super::store::Destination;
use super::{Mock, unreported};
use crate::Failure;
use crate::support::conclude::or_fail;
use crate::support::settings::package_root;

/// Where golden tests keep their traces, and where the mock of a span looks for runs.
pub(super) const TRACES: &str = "tests/traces";

/// The boundary between a program and the world, for one test.
///
/// Clones are handles on the same run, and can go to other threads and tasks. Methods that set the
/// run up give another handle, so they can be chained or called one by one. Paths are relative to
/// the package root.
///
/// An effect that nobody expected, a divergence or an unused record fails the test at
/// [`finish`](Self::finish), or when the last handle is dropped, even if the program caught the
/// error.
#[derive(Clone)]
pub struct Effects {
    pub(super) shared: Arc<Shared>,
}

pub(super) struct Shared {
    state: Mutex<State>,
    pub(super) origin: Origin,
    /// Whether a handle was dropped by a panic, after which the run may be only half done.
    pub(super) unwound: AtomicBool,
}

/// Where a run was started, for a failure that is raised somewhere else.
pub(super) struct Origin {
    pub(super) location: &'static Location<'static>,
    pub(super) thread: ThreadId,
}

pub(super) struct State {
    pub(super) run: Run,
    pub(super) handlers: Handlers,
    pub(super) header: Header,
    pub(super) destination: Option<Destination>,
    /// When the run began, if its trace is to have times. Most are not, so that they never change.
    pub(super) began: Option<Instant>,
    /// The threads that are inside a handler. Their calls are the host's, not the program's.
    pub(super) serving: Vec<ThreadId>,
    pub(super) ended: bool,
    /// Whether a panic has already shown the first fault.
    pub(super) fault_shown: bool,
}

impl State {
    /// Milliseconds since the run began.
    pub(super) fn now(&self) -> u64 {
        self.began.map_or(0, |began| began.elapsed().as_millis().try_into().unwrap_or(u64::MAX))
    }

    pub(super) fn is_hosted(&self) -> bool {
        !self.serving.is_empty() && self.serving.contains(&thread::current().id())
    }
}

impl Shared {
    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Effects {
    /// A run with no handlers yet, in which every effect is unexpected.
    #[track_caller]
    pub fn new() -> Self {
        or_fail(Self::start(Answers::Handlers, TRACES.into()))
    }

    /// A run in which `live` answers, and whose trace is written to `path` when it finishes.
    ///
    /// It is short for `Effects::new().on_any(live).record_to(path)`.
    #[track_caller]
    pub fn record(
        path: impl AsRef<Path>,
        live: impl Fn(&str, &Value) -> Reply + Send + Sync + 'static,
    ) -> Self {
        Self::new().on_any(live).record_to(path)
    }

    /// A run that must make the calls of a trace, all of them and in their order. No handler is
    /// ever called. It fails the test if the trace cannot be read.
    #[track_caller]
    pub fn replay(path: impl AsRef<Path>) -> Self {
        let trace = or_fail(read_trace(path.as_ref()));
        or_fail(Self::start(Answers::Strict(trace), folder_of(path.as_ref())))
    }

    /// As [`replay`](Self::replay), for a program that makes its calls concurrently: only calls
    /// with the same name and input keep their order.
    #[track_caller]
    pub fn replay_unordered(path: impl AsRef<Path>) -> Self {
        let trace = or_fail(read_trace(path.as_ref()));
        or_fail(Self::start(Answers::Unordered(trace), folder_of(path.as_ref())))
    }

    /// A run that a loose mock answers. It fails the test if the mock is not valid.
    #[track_caller]
    pub fn mock(mock: Mock) -> Self {
        let (spec, folder) = or_fail(mock.into_spec());
        or_fail(Self::start(Answers::Loose(spec), folder))
    }

    #[track_caller]
    pub(super) fn start(answers: Answers, folder: PathBuf) -> Result<Self, Failure> {
        let header = Header {
            id: String::new(),
            program: "test@v1".to_owned(),
            args: json!({}),
            started_at: 0.0,
            seed: "0".repeat(64),
        };
        let state = State {
            run: Run::new(answers, package_root().join(folder))?,
            handlers: Handlers::default(),
            header,
            destination: None,
            began: None,
            serving: Vec::new(),
            ended: false,
            fault_shown: false,
        };
        let origin = Origin { location: Location::caller(), thread: thread::current().id() };
        let shared =
            Arc::new(Shared { state: Mutex::new(state), origin, unwound: AtomicBool::new(false) });
        unreported::watch(&shared);
        Ok(Self { shared })
    }

    /// Has the trace of this run written to `path` when it finishes with no fault.
    ///
    /// The file is replaced at once or not at all, and is left alone if the behaviour is the same.
    pub fn record_to(&self, path: impl AsRef<Path>) -> Self {
        self.set(|state| {
            state.name_after(path.as_ref());
            state.destination = Some(Destination::new(path.as_ref()));
        })
    }

    /// Sets the program, as `name@version`, and the arguments that the trace's header gives.
    pub fn program(&self, program: &str, args: Value) -> Self {
        self.set(|state| (state.header.program, state.header.args) = (program.to_owned(), args))
    }

    /// Whether a handler can ever run, which it cannot in a replay. Start servers and read
    /// credentials only if so.
    pub fn is_live(&self) -> bool {
        self.lock().run.is_live()
    }

    /// The calls so far, in the order in which they began.
    pub fn calls(&self) -> Vec<Call> {
        self.lock().run.calls()
    }

    /// The [`calls`](Self::calls) whose name matches `glob`.
    pub fn calls_to(&self, glob: &str) -> Vec<Call> {
        let mut calls = self.calls();
        calls.retain(|call| specmill_formats::effects::matches_glob(glob, call.name()));
        calls
    }

    /// The store through which raw bytes cross the boundary.
    pub fn blobs(&self) -> Blobs {
        self.lock().run.blobs.clone()
    }

    /// The trace of the run so far, as JSONL, even if the run has failed.
    #[track_caller]
    pub fn trace(&self) -> String {
        let files = self.lock().files();
        or_fail(files).text
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.shared.lock()
    }

    pub(super) fn set(&self, change: impl FnOnce(&mut State)) -> Self {
        change(&mut self.lock());
        self.clone()
    }

    /// Text with this run's secrets redacted.
    pub(super) fn shown(&self, text: &str) -> String {
        self.lock().run.redactor.lock().shown(text)
    }
}

impl Default for Effects {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Effects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Effects").field("live", &self.is_live()).finish_non_exhaustive()
    }
}

pub(super) fn read_trace(path: &Path) -> Result<Trace, Failure> {
    Ok(Trace::read(&package_root(), &path.to_string_lossy())?)
}

pub(super) fn folder_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).to_owned()
}
