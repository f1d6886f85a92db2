//! What `#[golden]` expands to: a replay, or a recording that is replayed before it is kept.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::thread;

use serde_core::Serialize;
use serde_json::Value;
use specmill_formats::effects::{Answers, SharedRedactor, Trace, TraceFiles};

use super::Effects;
use super::handle::{TRACES, folder_of, read_trace};
use super::handlers::to_json;
use super::store::Destination;
use crate::Failure;
use crate::support::conclude::or_fail;
use crate::support::exit_guard::ExitGuard;
use crate::support::settings::{self, Mode, package_root};

const UNREPEATABLE: &str = "the recording does not replay, so it was not kept";
const MAKE_REPEATABLE: &str = "the test must make the same calls each time: leave changing members out with \
    `volatile`, keep what is no secret with `reveal`, or mark concurrent calls `unordered = true`";

enum Stage {
    Replay,
    Record,
    /// The replay of a recording that is still in memory.
    Rehearse(TraceFiles, SharedRedactor),
    Done,
}

/// Runs the body of a golden test as often as is needed.
pub struct Golden {
    destination: Destination,
    program: String,
    stage: Stage,
    current: Option<Effects>,
    _guard: ExitGuard,
}

impl Golden {
    /// The test `function` of `module`, whose trace is at `path` or at the usual place.
    #[track_caller]
    pub fn new(module: &str, function: &str, path: Option<&str>, ordered: bool) -> Self {
        let usual =
            || format!("{TRACES}/{}/{function}.jsonl", module.replace("r#", "").replace("::", "/"));
        let path = PathBuf::from(path.map_or_else(usual, str::to_owned));
        Self {
            destination: Destination { path, ordered },
            program: format!("{function}@v1"),
            stage: if or_fail(settings::mode()) == Mode::Record {
                Stage::Record
            } else {
                Stage::Replay
            },
            current: None,
            _guard: ExitGuard::hold(),
        }
    }

    /// The handle for the next run of the body, if one is due.
    #[track_caller]
    pub fn next_run(&mut self) -> Option<Effects> {
        let replay = if self.destination.ordered { Answers::Strict } else { Answers::Unordered };
        let answers = match &self.stage {
            Stage::Replay => replay(or_fail(existing(&self.destination.path))),
            Stage::Record => Answers::Handlers,
            Stage::Rehearse(files, _) => replay(or_fail(self.destination.parse(files))),
            Stage::Done => return None,
        };
        let effects = or_fail(Effects::start(answers, folder_of(&self.destination.path)));
        effects.set(|state| {
            state.name_after(&self.destination.path);
            state.header.program.clone_from(&self.program);
        });
        self.current = Some(effects.clone());
        Some(effects)
    }

    /// Takes what the body returned.
    #[track_caller]
    pub fn returned(&mut self, returned: Returned) {
        let Some(effects) = self.current.take() else { return };
        let stage = std::mem::replace(&mut self.stage, Stage::Done);
        let checked = check(&effects, returned);
        self.stage = or_fail(match stage {
            Stage::Record => checked
                .and_then(|()| {
                    let state = &mut *effects.lock();
                    Ok(Stage::Rehearse(state.files()?, state.run.redactor.clone()))
                })
                .map_err(|failure| self.destination.left_alone(failure)),
            Stage::Rehearse(files, redactor) => checked
                .map_err(|failure| {
                    // The help that it has, to record again, is of no use now.
                    let text = failure.to_string();
                    let cause = text.split("\nhelp: ").next().unwrap_or_default();
                    Failure::new(format!("{UNREPEATABLE}: {cause}")).help(MAKE_REPEATABLE)
                })
                .and_then(|()| self.destination.write(&files, &redactor))
                .map(|()| Stage::Done),
            Stage::Replay | Stage::Done => checked.map(|()| Stage::Done),
        });
    }
}

impl Drop for Golden {
    fn drop(&mut self) {
        if let Some(effects) = self.current.take().filter(|_| thread::panicking()) {
            effects.lock().explain_panic();
            if let Stage::Rehearse(..) = self.stage {
                eprintln!("note: {UNREPEATABLE}\nhelp: {MAKE_REPEATABLE}");
            }
        }
    }
}

fn existing(path: &Path) -> Result<Trace, Failure> {
    if !package_root().join(path).exists() {
        return Err(Failure::new(format!("there is no trace `{}`", path.display()))
            .help("run this test with SPECMILL=record to call the live world and write it"));
    }
    read_trace(path)
}

/// An error of the body mostly follows from a fault, so the fault comes first.
fn check(effects: &Effects, returned: Returned) -> Result<(), Failure> {
    let failure = match returned {
        Returned::Value(Ok(value)) => return effects.shared.conclude(Some(Ok(value))),
        Returned::Value(Err(failure)) => failure,
        Returned::Error(error) => {
            Failure::new("the test returned an error").head("error", &effects.shown(&error))
        }
    };
    effects.lock().run.faults.note("error", || failure);
    effects.try_finish()
}

/// What the body of a golden test returned.
pub enum Returned {
    /// Its final result.
    Value(Result<Value, Failure>),
    /// The `Debug` form of its `Err`.
    Error(String),
}

/// A returned value. Method lookup tells a `Result` from any other type, whatever its alias.
pub struct Returning<'a, T>(pub &'a T);

impl<T: Serialize, E: Debug> Returning<'_, Result<T, E>> {
    /// As in any test, `Err` fails.
    pub fn returned(&self) -> Returned {
        match self.0 {
            Ok(value) => Returning(value).returned(),
            Err(error) => Returned::Error(format!("{error:?}")),
        }
    }
}

/// For a type that is not a `Result`.
pub trait ReturnsValue<T> {
    /// The value is the final result.
    fn returned(&self) -> Returned
    where
        T: Serialize;
}

impl<T> ReturnsValue<T> for Returning<'_, T> {
    fn returned(&self) -> Returned
    where
        T: Serialize,
    {
        Returned::Value(to_json("the final result", self.0))
    }
}
