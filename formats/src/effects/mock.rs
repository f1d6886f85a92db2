//! The loose mock: answers wait in a queue for each call, and the order between calls is free.

use std::collections::{HashMap, VecDeque};

use serde_json::{Value, json};

use super::canonical;
use super::divergence;
use super::error::Reply;
use super::mock_spec::MockSpec;
use super::probe::Probe;
use super::redact::Redactor;
use super::trace::{Kind, Record, Trace};
use super::wildcard::matches_glob;
use crate::failure::Failure;
use crate::source::SpecError;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Inline(usize),
    Recorded { trace: usize, record: usize },
}

#[derive(Default)]
struct Queues {
    /// By key; or by the effect's name alone, for answers to any input.
    answers: HashMap<String, VecDeque<Answer>>,
    /// The keys of records with holes, which no call's key can equal.
    with_holes: Vec<String>,
}

pub(super) struct Mock {
    pub(super) spec: MockSpec,
    /// Built at the first call, when the rules of redaction are all known.
    queues: Option<Queues>,
    /// How many calls `only` admitted, and how many `except` let go.
    pub(super) filter_hits: (usize, usize),
}

impl Mock {
    pub(super) fn new(spec: MockSpec) -> Self {
        Self { spec, queues: None, filter_hits: (0, 0) }
    }

    /// Whether the mock is to answer a call. `names` are the effect's and those of its spans.
    pub(super) fn covers(&mut self, names: &[&str]) -> bool {
        let hits = |globs: &[String]| {
            globs.iter().any(|glob| names.iter().any(|name| matches_glob(glob, name)))
        };
        let (only, except) = (hits(&self.spec.only), hits(&self.spec.except));
        self.filter_hits.0 += usize::from(only);
        self.filter_hits.1 += usize::from(except);
        !except && (only || self.spec.only.is_empty())
    }

    /// The next answer for a call, and the `meta.mock` that says where it came from.
    pub(super) fn answer(
        &mut self,
        redactor: &mut Redactor,
        probe: &Probe,
    ) -> Result<Option<(Reply, Value)>, SpecError> {
        let spec = &self.spec;
        let queues = self.queues.get_or_insert_with(|| Queues::new(spec, redactor));
        let mut answer = None;
        if !spec.inline.is_empty() {
            // Inline answers keep their secrets, so a test can tell a good token from a bad one.
            answer = queues.take(spec, &canonical::key(&probe.name, &redactor.steady(probe.raw)));
        }
        let answer = answer
            .or_else(|| queues.take(spec, &probe.key))
            .or_else(|| queues.take(spec, &probe.foreign_key()))
            .or_else(|| queues.take_with_holes(spec, redactor, probe))
            .or_else(|| queues.take_with_hidden_numbers(spec, redactor, probe))
            .or_else(|| queues.take(spec, &probe.name));
        Ok(match answer {
            None => None,
            Some(Answer::Inline(index)) => {
                Some((spec.inline[index].reply.clone(), json!({"inline": index})))
            }
            Some(Answer::Recorded { trace, record }) => {
                let (trace, record) = recorded(spec, trace, record);
                Some((trace.reply(record)?, json!({"from": trace.id(), "seq": record.seq})))
            }
        })
    }

    /// The answers that still wait, in the order of the spec.
    fn waiting(&mut self, redactor: &mut Redactor) -> Vec<Answer> {
        let queues = self.queues.get_or_insert_with(|| Queues::new(&self.spec, redactor));
        let mut waiting: Vec<Answer> = queues.answers.values().flatten().copied().collect();
        waiting.sort_unstable();
        waiting
    }

    /// Why a call had no answer, beside the first that waits for the same effect.
    pub(super) fn unmatched(&mut self, redactor: &mut Redactor, probe: &Probe) -> Failure {
        self.spec.traces.iter().for_each(|trace| trace.teach_if_foreign(redactor));
        let name = redactor.shown(&probe.name);
        let failure = Failure::new(format!(
            "the mock has no answer for this call of `{name}` (mock_unmatched)"
        ));
        for answer in self.waiting(redactor) {
            match answer {
                Answer::Inline(index) if self.spec.inline[index].effect == probe.name => {
                    let input = self.spec.inline[index].input.clone().unwrap_or_default();
                    let (expected, actual) =
                        (redactor.shown_input(&name, &input), redactor.hide(probe.masked.clone()));
                    return divergence::with_diff(failure, &expected, &actual).note(format!(
                        "that is the input of inline answer {index}, which still waits"
                    ));
                }
                Answer::Inline(_) => {}
                Answer::Recorded { trace, record } => {
                    let (trace, record) = recorded(&self.spec, trace, record);
                    if record.name == probe.name {
                        return divergence::with_inputs(failure, redactor, trace, record, probe)
                            .at(trace.place(record))
                            .note(format!(
                                "that is the input of {}, which still waits",
                                divergence::cite(record)
                            ));
                    }
                }
            }
        }
        failure
            .field("input", &canonical::text(&redactor.hide(probe.masked.clone())))
            .note("each answer is given once, unless it repeats")
    }

    /// Fails if an answer that does not repeat was never asked for.
    pub(super) fn check_all_used(&mut self, redactor: &mut Redactor) -> Result<(), Failure> {
        let mut unused: Option<(&Trace, Vec<&Record>)> = None;
        for answer in self.waiting(redactor) {
            match answer {
                Answer::Inline(index) if self.spec.inline[index].repeat => {}
                Answer::Inline(index) => {
                    let effect = redactor.shown(&self.spec.inline[index].effect);
                    return Err(Failure::new(format!(
                        "inline answer {index}, for `{effect}`, is unused"
                    )));
                }
                Answer::Recorded { trace, record } => {
                    let (trace, record) = recorded(&self.spec, trace, record);
                    let (first, records) = unused.get_or_insert((trace, Vec::new()));
                    if std::ptr::eq(*first, trace) && !record.hosted {
                        records.push(record);
                    }
                }
            }
        }
        match unused {
            Some((trace, records)) if !records.is_empty() => {
                Err(divergence::unused(redactor, trace, &records))
            }
            _ => Ok(()),
        }
    }
}

fn recorded(spec: &MockSpec, trace: usize, record: usize) -> (&Trace, &Record) {
    (&spec.traces[trace], &spec.traces[trace].records[record])
}

impl Queues {
    fn new(spec: &MockSpec, redactor: &mut Redactor) -> Self {
        let mut queues = Self::default();
        for (index, inline) in spec.inline.iter().enumerate() {
            let key = match &inline.input {
                Some(input) => canonical::key(&inline.effect, &redactor.steady(input)),
                None => inline.effect.clone(),
            };
            queues.answers.entry(key).or_default().push_back(Answer::Inline(index));
        }
        for (trace_index, trace) in spec.traces.iter().enumerate() {
            for (index, record) in trace.records.iter().enumerate() {
                // In our own traces it is certain that the program did not make a hosted call.
                let is_the_hosts = record.hosted && spec.use_all && trace.is_ours();
                if record.kind == Kind::Effect && !is_the_hosts {
                    let queue = queues.answers.entry(record.key.clone()).or_default();
                    if queue.is_empty() && trace.may_have_holes(record) {
                        queues.with_holes.push(record.key.clone());
                    }
                    queue.push_back(Answer::Recorded { trace: trace_index, record: index });
                }
            }
        }
        // Calls mostly come in the recorded order, and removing from the end is cheap.
        queues.with_holes.reverse();
        queues
    }

    fn take(&mut self, spec: &MockSpec, key: &str) -> Option<Answer> {
        let queue = self.answers.get_mut(key)?;
        match *queue.front()? {
            Answer::Inline(index) if spec.inline[index].repeat => Some(Answer::Inline(index)),
            _ => queue.pop_front(),
        }
    }

    /// The hole of a number is 0, which does not show in a record.
    fn take_with_hidden_numbers(
        &mut self,
        spec: &MockSpec,
        redactor: &mut Redactor,
        probe: &Probe,
    ) -> Option<Answer> {
        spec.traces.first()?;
        self.take(spec, &canonical::key(&probe.name, &redactor.hide(probe.masked.clone())))
    }

    fn take_with_holes(
        &mut self,
        spec: &MockSpec,
        redactor: &mut Redactor,
        probe: &Probe,
    ) -> Option<Answer> {
        let position = self.with_holes.iter().rposition(|key| match self.answers[key].front() {
            Some(&Answer::Recorded { trace, record }) => {
                let (trace, record) = recorded(spec, trace, record);
                probe.fills_holes(redactor, trace, record)
            }
            _ => false,
        })?;
        let key = self.with_holes[position].clone();
        let answer = self.take(spec, &key);
        if self.answers[&key].is_empty() {
            self.with_holes.remove(position);
        }
        answer
    }
}
