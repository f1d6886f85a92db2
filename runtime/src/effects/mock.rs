//! Builds a loose mock.

use std::path::{Path, PathBuf};

use serde_core::Serialize;
use serde_json::{Value, json};
use specmill_formats::effects::{EffectError, MockSpec};

use super::handle::{TRACES, folder_of, read_trace};
use super::handlers::to_json;
use crate::Failure;
use crate::support::conclude::or_fail;
use crate::support::settings::package_root;

/// Answers that wait for their calls, in any order. Give it to [`Effects::mock`](super::Effects::mock).
///
/// Answers for one name and input are given first in, first out, inline ones before recorded ones.
/// A call with no answer fails the test. Nothing runs live unless the run has a handler and the
/// mock asks for it, by [`unmatched_live`](Self::unmatched_live), [`only`](Self::only) or
/// [`except`](Self::except).
///
/// ```
/// use serde_json::json;
/// use specmill::effects::{Answer, Effects, Mock};
///
/// let mock = Mock::new().answer(Answer::output("dice.roll", 4).repeat());
/// let effects = Effects::mock(mock);
/// assert_eq!(effects.call("dice.roll", json!({"sides": 6})), Ok(json!(4)));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Mock {
    /// A spec in the trace format's own form, and the folder of its runs.
    base: Option<(Value, PathBuf)>,
    traces: Vec<PathBuf>,
    records: Vec<Value>,
    only: Vec<String>,
    except: Vec<String>,
    live: bool,
    use_all: bool,
}

impl Mock {
    /// A mock with no answers.
    pub fn new() -> Self {
        Self::default()
    }

    /// A mock from the JSON form that traces hold: a run id, or an object with `from`, `records`,
    /// `only`, `except` and `unmatched`. The runs of `from` are found by their ids in `folder`.
    pub fn from_spec(spec: Value, folder: impl AsRef<Path>) -> Self {
        Self { base: Some((spec, folder.as_ref().to_owned())), ..Self::default() }
    }

    /// Adds the effects of a trace as answers.
    pub fn from(mut self, trace: impl AsRef<Path>) -> Self {
        self.traces.push(trace.as_ref().to_owned());
        self
    }

    /// Adds an inline answer.
    pub fn answer(mut self, answer: Answer) -> Self {
        self.records.push(answer.0);
        self
    }

    /// Mocks only the effects that match a glob given here, or are in a span that does. The others
    /// go to their handlers.
    pub fn only(mut self, glob: &str) -> Self {
        self.only.push(glob.to_owned());
        self
    }

    /// Leaves the effects that match `glob`, or are in a span that does, to their handlers. It wins
    /// over [`only`](Self::only).
    pub fn except(mut self, glob: &str) -> Self {
        self.except.push(glob.to_owned());
        self
    }

    /// Sends a call that has no answer to its handler.
    pub fn unmatched_live(mut self) -> Self {
        self.live = true;
        self
    }

    /// Fails the test if an answer that does not repeat is left over.
    pub fn use_all(mut self) -> Self {
        self.use_all = true;
        self
    }

    /// The checked spec, and the folder in which the mocks of spans find their runs.
    pub(super) fn into_spec(self) -> Result<(MockSpec, PathBuf), Failure> {
        let (mut written, mut traces, folder) = match &self.base {
            Some((spec, folder)) => {
                let (written, traces) =
                    MockSpec::parse(spec, &package_root().join(folder))?.into_parts();
                (written, traces, folder.clone())
            }
            None => {
                let folder = self.traces.first().map_or(TRACES.into(), |path| folder_of(path));
                (json!({"unmatched": "fail"}), Vec::new(), folder)
            }
        };
        let mut ids = Vec::new();
        for path in &self.traces {
            let trace = read_trace(path)?;
            ids.push(trace.id().into());
            traces.push(trace);
        }
        let globs = |globs: Vec<String>| globs.into_iter().map(Value::from).collect();
        let lists = [
            ("from", ids),
            ("records", self.records),
            ("only", globs(self.only)),
            ("except", globs(self.except)),
        ];
        for (member, added) in lists.into_iter().filter(|(_, added)| !added.is_empty()) {
            let earlier = match written[member].take() {
                Value::Null => Vec::new(),
                Value::Array(items) => items,
                one => vec![one],
            };
            written[member] = earlier.into_iter().chain(added).collect();
        }
        if self.live {
            written["unmatched"] = "live".into();
        }
        Ok((MockSpec::with_traces(written, traces, self.use_all)?, folder))
    }
}

/// An inline answer of a [`Mock`]. Unless [`when`](Self::when) says otherwise, it is for any input.
#[derive(Clone)]
#[must_use]
pub struct Answer(Value);

impl Answer {
    /// The effect gives this output.
    #[track_caller]
    pub fn output(effect: &str, output: impl Serialize) -> Self {
        Self(json!({"effect": effect, "output": or_fail(to_json("the output", &output))}))
    }

    /// The effect gives this error.
    pub fn error(effect: &str, error: impl Into<EffectError>) -> Self {
        Self(json!({"effect": effect, "error": error.into().to_json()}))
    }

    /// Answers this input alone. Such answers are tried before those for any input.
    #[track_caller]
    pub fn when(mut self, input: impl Serialize) -> Self {
        self.0["input"] = or_fail(to_json("the input", &input));
        self
    }

    /// Is never used up, and so hides the answers behind it.
    pub fn repeat(mut self) -> Self {
        self.0["repeat"] = true.into();
        self
    }
}
