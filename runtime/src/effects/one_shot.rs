//! Runs a function once, and leaves a trace and a result object.

use std::fmt::{self, Display};
use std::hash::{BuildHasher, RandomState};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use serde_core::Serialize;
use serde_json::{Value, json};
use specmill_formats::effects::{EffectError, Reply, SharedRedactor, canonical};

use super::store::{Destination, hex, run_id};
use super::{Effects, Secrets};
use crate::Failure;
use crate::support::conclude::or_fail;
use crate::support::exit_guard::ExitGuard;
use crate::support::panics;
use crate::support::settings::package_root;

type Live = dyn Fn(&str, &Value, &Secrets) -> Reply + Send + Sync;

/// One run of a function, which leaves `<run id>.jsonl` in a folder however it ends.
///
/// Unlike a golden trace, this one has a fresh id and real times.
#[must_use]
pub struct OneShot {
    program: String,
    folder: PathBuf,
    args: Value,
    secrets: Option<PathBuf>,
    live: Option<Box<Live>>,
    effects: Option<Effects>,
}

impl OneShot {
    /// A run of `program`, named as `name@version`, whose trace goes into `folder`.
    pub fn new(program: &str, folder: impl AsRef<Path>) -> Self {
        let (program, folder) = (program.to_owned(), folder.as_ref().to_owned());
        Self { program, folder, args: json!({}), secrets: None, live: None, effects: None }
    }

    /// The function's arguments; `{}` by default.
    pub fn args(self, args: Value) -> Self {
        Self { args, ..self }
    }

    /// A JSON object of strings, or lines of `NAME=value`, for the [`live`](Self::live) handler.
    /// The values are redacted wherever they turn up, even in what the function gets.
    pub fn secrets(self, file: impl AsRef<Path>) -> Self {
        Self { secrets: Some(file.as_ref().to_owned()), ..self }
    }

    /// The handler for all effects that have no other.
    pub fn live(
        self,
        handler: impl Fn(&str, &Value, &Secrets) -> Reply + Send + Sync + 'static,
    ) -> Self {
        Self { live: Some(Box::new(handler)), ..self }
    }

    /// Runs on this handle, with its handlers and rules, which may be a replay or a mock.
    pub fn effects(self, effects: &Effects) -> Self {
        Self { effects: Some(effects.clone()), ..self }
    }

    /// Runs `function`. Its error, a panic and a fault of the run all end up in the result. It fails
    /// the test if the secrets cannot be read or the trace cannot be written.
    #[track_caller]
    pub fn run<T: Serialize, E: Display + 'static>(
        self,
        function: impl FnOnce(&Effects, &Value) -> Result<T, E>,
    ) -> RunResult {
        or_fail(self.try_run(function))
    }

    /// As [`run`](Self::run), but gives the failure.
    #[track_caller]
    pub fn try_run<T: Serialize, E: Display + 'static>(
        mut self,
        function: impl FnOnce(&Effects, &Value) -> Result<T, E>,
    ) -> Result<RunResult, Failure> {
        let effects = self.effects.take().unwrap_or_default();
        if let Err(failure) = self.prepare(&effects) {
            // The run never began, so what it leaves unused is beside the point.
            effects.shared.end(None);
            return Err(failure);
        }
        let guard = ExitGuard::hold();
        let reply = match panic::catch_unwind(AssertUnwindSafe(|| function(&effects, &self.args))) {
            Ok(result) => effects.reply_of("the result", &result),
            Err(payload) => Err(EffectError::new("Trap", panics::message(&*payload))),
        };
        drop(guard);
        self.conclude(&effects, reply)
    }

    fn prepare(&mut self, effects: &Effects) -> Result<(), Failure> {
        let secrets = self.secrets.as_deref().map(Secrets::read).transpose()?.unwrap_or_default();
        for value in secrets.0.values() {
            effects.secret(value);
        }
        let state = &mut *effects.lock();
        let unique = format!("{:?} {}", SystemTime::now(), RandomState::new().hash_one(()));
        state.header.id = run_id(&unique);
        state.header.seed = hex(&canonical::hash(state.header.id.as_bytes())).to_owned();
        state.header.started_at =
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64 / 1000.0;
        (state.header.program, state.header.args) = (self.program.clone(), self.args.clone());
        state.began = Some(Instant::now());
        if let Some(live) = self.live.take() {
            let redactor = state.run.redactor.clone();
            state.handlers.add_for_all(move |name, input| {
                without_secrets(&redactor, live(name, input, &secrets))
            });
        }
        Ok(())
    }

    fn conclude(&self, effects: &Effects, reply: Reply) -> Result<RunResult, Failure> {
        let is_comparable = reply.is_err() || !effects.lock().run.replays_foreign_trace();
        let fault = effects.shared.end(is_comparable.then(|| reply.clone()));
        let reply = match fault {
            Some(fault) => Err(EffectError::new(fault.kind, fault.failure)),
            None => reply,
        };
        let state = &mut *effects.lock();
        let trace_ref = state.header.id.clone();
        let trace_path = package_root().join(&self.folder).join(format!("{trace_ref}.jsonl"));
        let (files, redactor) = (state.files()?, &state.run.redactor);
        Destination::new(&trace_path).write(&files, redactor)?;
        if let Some(also) = state.destination.take().filter(|_| reply.is_ok()) {
            also.write(&files, redactor)?;
        }
        let (status, value, error) = match without_secrets(redactor, reply) {
            Ok(value) => (RunStatus::Ok, value, None),
            Err(error) => {
                let status = if error.kind() == "interrupted" {
                    RunStatus::Interrupted
                } else {
                    RunStatus::Error
                };
                (status, Value::Null, Some(redactor.lock().shown_error(&error)))
            }
        };
        Ok(RunResult { status, value, error, trace_ref, duration_ms: state.now(), trace_path })
    }
}

fn without_secrets(redactor: &SharedRedactor, reply: Reply) -> Reply {
    let hidden = |mut value| {
        redactor.lock().hide_declared(&mut value);
        value
    };
    reply.map(hidden).map_err(|error| EffectError::from_json(&hidden(error.to_json())))
}

/// How a [`OneShot`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunStatus {
    /// The function returned a value, and the run has no fault.
    Ok,
    /// The function failed or panicked, or the run has a fault.
    Error,
    /// The function gave an [`EffectError`] of the type `interrupted`.
    Interrupted,
}

/// What a [`OneShot`] gave. It displays as one line of JSON with sorted keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "the run may have failed"]
pub struct RunResult {
    /// How the run ended.
    pub status: RunStatus,
    /// What the function returned, or null if the run failed.
    pub value: Value,
    /// Why the run failed. A panic has the type `Trap`.
    pub error: Option<EffectError>,
    /// The id of the run.
    pub trace_ref: String,
    /// How long it took.
    pub duration_ms: u64,
    /// Its trace.
    pub trace_path: PathBuf,
}

impl RunResult {
    /// The object with `status`, `value`, `error`, `traceRef` and `durationMs`.
    pub fn to_json(&self) -> Value {
        let status = match self.status {
            RunStatus::Ok => "ok",
            RunStatus::Error => "error",
            RunStatus::Interrupted => "interrupted",
        };
        json!({
            "durationMs": self.duration_ms,
            "error": self.error.as_ref().map(EffectError::to_json),
            "status": status,
            "traceRef": self.trace_ref,
            "value": self.value,
        })
    }

    /// The exit status for a command that prints this result: 0 if it is `ok`, or else 1.
    pub fn exit_code(&self) -> u8 {
        u8::from(self.status != RunStatus::Ok)
    }
}

impl Display for RunResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&canonical::text(&self.to_json()))
    }
}
