//! The harness's smoke test: every check of a runnable, in one call.

use specmill_formats::runspec::smoke::{Planner, Preset};

use super::{ParseHarness, Words};
use crate::support::conclude::{fail, or_fail};
use crate::support::settings;
use crate::{Failure, Outcome, Program};

/// The further failures that are named after the first.
const MOST_NAMED: usize = 10;

impl ParseHarness {
    /// Gives [`smoke`](Self::smoke) an arg's value as it would be typed, or the items of a list,
    /// in place of a made-up one. `name` may start with commands, as `create.region`.
    #[track_caller]
    pub fn value(mut self, name: &str, texts: impl Words) -> Self {
        self.add_preset(name, &texts.words());
        self
    }

    #[track_caller]
    fn add_preset(&mut self, name: &str, texts: &[&str]) {
        self.presets.push(Preset::new(name, texts));
        let checked = Preset::check(&self.presets, self.presets.len() - 1, &[self.chosen()]);
        or_fail(checked.map_err(Failure::new));
    }

    /// Has [`smoke`](Self::smoke) check that this program's `--help` lists what the spec declares,
    /// for each command. Nothing else is run.
    pub fn program(mut self, program: Program) -> Self {
        self.subjects.program = Some(program);
        self
    }

    /// Has [`smoke`](Self::smoke) run its checks on this clap parser too, and look for drift.
    #[cfg(feature = "clap")]
    pub fn clap(mut self, command: ::clap::Command) -> Self {
        self.subjects.set_clap(command);
        self
    }

    /// Runs every check that `#[runspec_smoke]` would make a test of, and gives their labels. A
    /// check that needs a [`value`](Self::value) fails the test, as one that does not hold does.
    #[track_caller]
    pub fn smoke(&self) -> Vec<String> {
        let (mut passed, mut failed) = (Vec::new(), Vec::new());
        let mut first = None;
        for (label, outcome) in or_fail(self.try_smoke()) {
            let failure = match outcome {
                Outcome::Pass | Outcome::KnownFailure { .. } => {
                    passed.push(label);
                    continue;
                }
                Outcome::Fail(failure) | Outcome::Error(failure) => failure,
                Outcome::Skip(reason) => Failure::new(reason),
            };
            first.get_or_insert(failure);
            failed.push(label);
        }
        let Some(mut failure) = first else { return passed };
        failure = failure.note(format!("this is the check `{}`", failed[0]));
        if failed.len() > 1 {
            let named = failed[1..failed.len().min(MOST_NAMED)].join("`, `");
            failure =
                failure.note(format!("{} more failed, among them `{named}`", failed.len() - 1));
        }
        fail(&failure)
    }

    /// The label and outcome of every check. One that needs a [`value`](Self::value) is skipped.
    ///
    /// # Errors
    ///
    /// If no invocation can satisfy the groups of some command.
    #[track_caller]
    pub fn try_smoke(&self) -> Result<Vec<(String, Outcome)>, Failure> {
        let runnable = self.chosen();
        let mut planner = Planner::new(runnable, &self.presets, settings::seed()?.unwrap_or(0));
        let mut outcomes = Vec::new();
        for command in runnable.commands() {
            for check in planner.checks(command, self.subjects.against())? {
                let outcome = match check.task {
                    Ok(task) => match self.subjects.check(runnable, command, &task) {
                        Ok(()) => Outcome::Pass,
                        Err(failure) => Outcome::Fail(failure.at(runnable.place(check.at))),
                    },
                    Err(unmade) if unmade.needs_value => Outcome::Skip(unmade.reason),
                    Err(_) => continue,
                };
                outcomes.push((check.label, outcome));
            }
        }
        Ok(outcomes)
    }
}
