//! A program, with all that its cases share.

use std::time::Duration;

use specmill_formats::exact::Placeholders;
use specmill_formats::iospec::cfg;
use specmill_formats::iospec::revise::Change;

use super::judgement::Judgement;
use super::trial::{self, Goal};
use super::{Case, Commands, IoSpec, Setting, UNNAMED};
use crate::support::conclude::conclude;
use crate::{Failure, Outcome, Placeholder, Program};

/// Checks a program against cases, or records them. Paths are relative to the package root.
#[derive(Clone)]
#[must_use]
pub struct Runner {
    pub(super) program: Program,
    pub(super) reference: Option<Program>,
    pub(super) commands: Commands,
    pub(super) placeholders: Placeholders,
    pub(super) settings: Vec<Setting>,
    pub(super) seed: Option<u64>,
    /// What the commands of a document can name.
    pub(super) named: Vec<(String, Program)>,
}

impl Runner {
    /// A runner for this program.
    pub fn new(program: Program) -> Self {
        Self {
            program,
            reference: None,
            commands: Commands::new(),
            placeholders: Placeholders::default(),
            settings: Vec::new(),
            seed: None,
            named: Vec::new(),
        }
    }

    /// Sets the program that supplies the outputs and the status of `@input` cases.
    pub fn reference(mut self, reference: Program) -> Self {
        self.reference = Some(reference);
        self
    }

    /// Sets the input commands of your own.
    pub fn commands(mut self, commands: Commands) -> Self {
        self.commands = commands;
        self
    }

    /// Has `[name]` stand for something in exact text.
    pub fn placeholder(mut self, name: &str, meaning: impl Into<Placeholder>) -> Self {
        self.placeholders.insert(name, meaning.into());
        self
    }

    /// Sets the deadline of a case that sets none.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.with(Setting::TimeoutMs(timeout.as_millis().try_into().unwrap_or(u64::MAX)))
    }

    /// Sends all inputs of a case at once, and compares all its outputs joined together.
    pub fn stream(self) -> Self {
        self.with(Setting::Stream)
    }

    /// Puts stderr into the transcript.
    pub fn merge_stderr(self) -> Self {
        self.with(Setting::MergeStderr)
    }

    /// Sets what generated inputs depend on, in place of `SPECMILL_SEED`.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    #[doc(hidden)]
    pub fn named(mut self, name: &str, program: Program) -> Self {
        self.named.push((name.to_owned(), program));
        self
    }

    fn with(mut self, setting: Setting) -> Self {
        self.settings.push(setting);
        self
    }

    /// Runs a case to its end, and judges it. One with `@ignore`, or whose `@cfg` is not known to
    /// hold, is skipped.
    pub fn check(&self, case: &Case) -> Judgement {
        match reason_to_skip(case) {
            Some(reason) => Judgement::skipped(reason),
            None => Judgement::of(trial::run(self, case, UNNAMED, Goal::Grade).map(drop)),
        }
    }

    /// The lowest grade of the cases that are not skipped, or 0 if there are none.
    pub fn grade(&self, spec: &IoSpec) -> f64 {
        let mut lowest = None;
        for case in &spec.cases {
            let judgement = self.check(case);
            if !matches!(judgement.outcome, Outcome::Skip(_)) {
                lowest = Some(judgement.grade().min(lowest.unwrap_or(1.0)));
            }
        }
        lowest.unwrap_or(0.0)
    }

    /// Fails the calling test at the first case that does not pass, or if none is run.
    #[track_caller]
    pub fn assert(&self, spec: &IoSpec) {
        let mut outcome = Outcome::Error(Failure::new("the spec has no case to run"));
        for case in spec.cases.iter().filter(|case| reason_to_skip(case).is_none()) {
            outcome = Judgement::of(trial::run(self, case, UNNAMED, Goal::Test).map(drop)).outcome;
            if outcome.is_failure() {
                break;
            }
        }
        conclude(outcome);
    }

    /// The case with what the program did in place of each `@input` block. A crash, a timeout or a
    /// failed build becomes the matching error block.
    pub fn record(&self, case: &Case) -> Result<Case, Failure> {
        let revisions = trial::run(self, case, UNNAMED, Goal::Record);
        let mut recorded = case.clone();
        for revision in revisions.map_err(|fault| fault.failure)? {
            let run = match revision.step {
                Some(step) => &mut recorded.steps[step],
                None => &mut recorded,
            };
            if let Change::Block(block) = revision.change {
                (run.kind, run.atoms, run.message) = (block.kind, block.atoms, block.message);
                run.layout.atoms.clear();
            }
        }
        Ok(recorded)
    }
}

/// What a test would have left to the compiler and the test harness.
pub(super) fn reason_to_skip(case: &Case) -> Option<String> {
    case.settings.iter().find_map(|setting| match setting {
        Setting::Ignore(reason) if reason.is_empty() => Some("ignored".to_owned()),
        Setting::Ignore(reason) => Some(reason.clone()),
        Setting::Cfg(predicate) => match cfg::holds(predicate) {
            Some(true) => None,
            Some(false) => Some(format!("only for `{predicate}`")),
            None => Some(format!("only a compiler can decide `{predicate}`")),
        },
        _ => None,
    })
}
