//! The rules of one run, whatever answers its calls. It calls no handler and reads no clock.

mod call;
mod faults;
mod scope;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::blobs::{Blobs, TraceFiles};
use super::canonical::{self, MAX_LEVELS};
use super::divergence::{self, Event};
use super::error::{EffectError, Reply};
use super::journal::{Call, Detail, Entry, Header, Served, Writer};
use super::mock::Mock;
use super::mock_spec::MockSpec;
use super::redact::SharedRedactor;
use super::replay::{self, Replay};
use super::trace::{Kind, Trace};
use crate::failure::Failure;
pub use call::{Caller, Step};
pub use faults::{Fault, Faults};
use scope::OpenSpan;

/// The cell of everything that is in no other. Its record closes a trace.
pub(super) const MAIN: &str = "main";
const DIVERGENCE: &str = "DivergenceError";

/// What answers the calls of a run.
pub enum Answers {
    /// Its handlers.
    Handlers,
    /// A trace, in its order.
    Strict(Trace),
    /// A trace, in any order. As in a strict replay, no handler runs and all of it must be used.
    Unordered(Trace),
    /// A loose mock.
    Loose(MockSpec),
}

/// One run of a program against its boundary.
pub struct Run {
    /// The rules and the secrets of this run.
    pub redactor: SharedRedactor,
    /// Its raw bytes.
    pub blobs: Blobs,
    /// The globs of the effects that may be called, or `None` for all.
    pub allowed: Option<Vec<String>>,
    /// The globs of effects that change the world, beyond those whose verb says so.
    pub mutating: Vec<String>,
    /// Where the mock of a span finds its runs.
    pub folder: PathBuf,
    /// What fails it so far.
    pub faults: Faults,
    replay: Option<Replay>,
    mock: Option<Mock>,
    /// Whether no handler may ever run.
    sealed: bool,
    entries: Vec<Entry>,
    spans: Vec<OpenSpan>,
    spans_opened: usize,
    cells: Vec<Arc<str>>,
}

impl Run {
    /// A run that has made no call yet.
    pub fn new(answers: Answers, folder: PathBuf) -> Result<Self, Failure> {
        let sealed = matches!(answers, Answers::Strict(_) | Answers::Unordered(_));
        let (replay, spec) = match answers {
            Answers::Handlers => (None, None),
            Answers::Strict(trace) => (Some(Replay::new(trace)), None),
            Answers::Unordered(trace) => {
                let written = serde_json::json!({"from": [trace.id()]});
                (None, Some(MockSpec::with_traces(written, vec![trace], true)?))
            }
            Answers::Loose(spec) => (None, Some(spec)),
        };
        let blobs = Blobs::default();
        for trace in replay
            .iter()
            .map(|replay| &replay.trace)
            .chain(spec.iter().flat_map(|spec| &spec.traces))
        {
            blobs.look_in(trace);
        }
        Ok(Self {
            redactor: SharedRedactor::default(),
            blobs,
            allowed: None,
            mutating: Vec::new(),
            folder,
            replay,
            mock: spec.map(Mock::new),
            sealed,
            entries: Vec::new(),
            spans: Vec::new(),
            spans_opened: 0,
            cells: vec![MAIN.into()],
            faults: Faults::default(),
        })
    }

    /// Whether a handler can ever run.
    pub fn is_live(&self) -> bool {
        !self.sealed
    }

    /// Whether this replays another host's trace, which cannot hold a result.
    pub fn replays_foreign_trace(&self) -> bool {
        let unordered = self.mock.as_ref().filter(|_| self.sealed).map(|mock| &mock.spec.traces[0]);
        self.replay
            .as_ref()
            .map(|replay| &replay.trace)
            .or(unordered)
            .is_some_and(|trace| !trace.is_ours())
    }

    /// Whether the program has done nothing that a trace would hold.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The calls so far, in the order in which they began.
    pub fn calls(&self) -> Vec<Call> {
        let calls = self.entries.iter().filter(|entry| matches!(entry.detail, Detail::Effect(_)));
        calls.map(|entry| Call::new(entry, &self.redactor)).collect()
    }

    /// Ends the run, with what it returned, and makes the checks that are due then.
    pub fn end(&mut self, result: Option<Reply>, millis: u64) {
        let result = result
            .map(|result| self.within_limits(MAIN, result))
            .filter(|it| *it != Ok(Value::Null));
        if let Some(running) = self.entries.iter().find(|entry| entry.reply.is_none()) {
            let name = self.redactor.lock().shown(&running.name);
            self.faults.note("unfinished_call", || {
                Failure::new(format!("the run ended while a call of `{name}` was still running"))
                    .help("wait for the program's threads and tasks before the test ends")
            });
        }
        // A program that closes `main` itself has said how the run ended.
        let closing =
            self.entries.pop_if(|last| matches!(last.detail, Detail::Cell) && last.name == MAIN);
        self.close_spans(0, millis);
        let error = result.as_ref().and_then(|result| result.as_ref().err()).cloned();
        if self.faults.first().is_none()
            && let Err(failure) =
                self.check_end(closing.is_some(), error.is_none(), result.as_ref())
        {
            self.faults.note(DIVERGENCE, || failure);
        }
        if let Some(result) = result {
            self.learn_from_result(&result);
            self.push(Detail::Result, "", Arc::default(), Some(result));
        }
        match closing {
            Some(closing) => self.entries.push(closing),
            None => self.push_cell(MAIN, error, millis),
        }
    }

    fn check_end(&mut self, closed: bool, ok: bool, result: Option<&Reply>) -> Result<(), Failure> {
        let redactor = &mut *self.redactor.lock();
        if let Some(replay) = &self.replay {
            let mut unused = replay.remaining();
            let closing =
                unused.pop_if(|last| !closed && last.kind == Kind::Cell && last.name == MAIN);
            if !unused.is_empty() {
                return Err(divergence::unused(redactor, &replay.trace, &unused));
            }
            replay::check_result(redactor, &replay.trace, result)?;
            if closing.is_some_and(|closing| closing.ok != ok) {
                let event = Event::End(Kind::Cell, MAIN, ok);
                return Err(divergence::diverged(redactor, &replay.trace, closing, &event));
            }
        }
        if let Some(mock) = self.mock.as_mut().filter(|mock| mock.spec.use_all) {
            mock.check_all_used(redactor)?;
            if self.sealed {
                replay::check_result(redactor, &mock.spec.traces[0], result)?;
            }
        }
        Ok(())
    }

    /// The trace of the run so far.
    pub fn write(&self, header: &Header) -> Result<TraceFiles, Failure> {
        if !canonical::fits(&header.args, MAX_LEVELS) {
            return Err(Failure::new(format!("the arguments have more than {MAX_LEVELS} levels")));
        }
        let mut writer = Writer {
            redactor: &mut self.redactor.lock(),
            blobs: &self.blobs,
            mutating: &self.mutating,
            replayed: self.replay.as_ref().map(|replay| &replay.trace),
            mock: self.mock.as_ref().map(|mock| &mock.spec),
        };
        writer.write(header, &self.entries)
    }

    fn push(
        &mut self,
        detail: Detail,
        name: &str,
        input: Arc<Value>,
        reply: Option<Reply>,
    ) -> usize {
        let cell = self.cells[self.cells.len() - 1].clone();
        let span = self.spans.last().map(|span| span.number);
        self.entries.push(Entry {
            detail,
            name: name.to_owned(),
            cell,
            span,
            input,
            reply,
            millis: None,
        });
        self.entries.len() - 1
    }

    fn learn(&self, name: &str, input: &Value, reply: &Reply) {
        self.redactor.lock().learn_from(name, input, reply);
    }

    fn learn_from_result(&self, result: &Reply) {
        self.learn("", &Value::Null, result);
    }

    /// A value too deep to be read back from a trace is a fault, and an error takes its place.
    fn within_limits(&mut self, name: &str, reply: Reply) -> Reply {
        if reply.as_ref().is_ok_and(|value| !canonical::fits(value, MAX_LEVELS)) {
            let name = self.redactor.lock().shown(name);
            let message =
                format!("a value of `{name}` nests past the limit of {MAX_LEVELS} levels");
            self.faults.note("too_deep", || Failure::new(&message));
            return Err(EffectError::new("too_deep", message));
        }
        reply
    }

    /// Moves a strict replay past `event`, and gives the index of its record. A divergence is noted,
    /// and given as the error that the program gets.
    fn advance(&mut self, event: &Event) -> Result<Option<usize>, EffectError> {
        let Some(replay) = &mut self.replay else { return Ok(None) };
        let advanced = replay.advance(&mut self.redactor.lock(), event);
        let trace = &replay.trace;
        match advanced {
            Ok((hosted, index)) => {
                let copy = |index: usize| {
                    let record = &trace.records[index];
                    let input = Arc::new(trace.input(record).unwrap_or_default());
                    (
                        index,
                        record.name.clone(),
                        input,
                        trace.reply(record).unwrap_or(Ok(Value::Null)),
                    )
                };
                if !hosted.is_empty() {
                    for (index, name, input, reply) in
                        hosted.into_iter().map(copy).collect::<Vec<_>>()
                    {
                        self.push(
                            Detail::Effect(Served::Replayed(index)),
                            &name,
                            input,
                            Some(reply),
                        );
                    }
                }
                Ok(Some(index))
            }
            Err(expected) => {
                let expected = expected.map(|index| &trace.records[index]);
                let mut message = "the run has already parted from its trace".to_owned();
                self.faults.note(DIVERGENCE, || {
                    let failure =
                        divergence::diverged(&mut self.redactor.lock(), trace, expected, event);
                    message = failure.to_string();
                    failure
                });
                Err(EffectError::new(DIVERGENCE, message))
            }
        }
    }
}
