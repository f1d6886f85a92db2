//! What `#[runspec_smoke]` expands to: data for each command, and one call for each test.

use std::sync::OnceLock;

use specmill_formats::runspec::smoke::{Against, Check, Planner, Preset};
use specmill_formats::runspec::{Command, Runnable};
use specmill_formats::source::Place;

use super::ParseHarness;
pub use super::checker::Subjects;
use crate::support::conclude::{conclude, fail, or_fail};
use crate::support::settings;
use crate::{Failure, Outcome};

/// The options of one use of the macro.
pub struct Suite {
    spec: &'static str,
    runnable: Option<&'static str>,
    values: &'static [(&'static str, &'static [&'static str])],
    give_subjects: fn(&mut Subjects),
    subjects: OnceLock<Subjects>,
    harness: OnceLock<ParseHarness>,
}

impl Suite {
    /// The values have been checked against the spec.
    pub const fn new(
        spec: &'static str,
        runnable: Option<&'static str>,
        values: &'static [(&'static str, &'static [&'static str])],
        give_subjects: fn(&mut Subjects),
    ) -> Self {
        Self {
            spec,
            runnable,
            values,
            give_subjects,
            subjects: OnceLock::new(),
            harness: OnceLock::new(),
        }
    }

    /// A harness for the module's own tests.
    #[track_caller]
    pub fn harness(&self) -> ParseHarness {
        or_fail(self.try_harness()).clone()
    }

    fn try_harness(&self) -> Result<&ParseHarness, Failure> {
        if let Some(harness) = self.harness.get() {
            return Ok(harness);
        }
        let mut harness = ParseHarness::try_from_path(self.spec.as_ref())?;
        if let Some(name) = self.runnable {
            harness = harness.try_runnable(name)?;
        }
        harness.presets = self.presets();
        Ok(self.harness.get_or_init(|| harness))
    }

    fn presets(&self) -> Vec<Preset> {
        self.values.iter().map(|(key, texts)| Preset::new(key, texts)).collect()
    }

    fn subjects(&self) -> &Subjects {
        self.subjects.get_or_init(|| {
            let mut subjects = Subjects::default();
            (self.give_subjects)(&mut subjects);
            subjects
        })
    }
}

/// One command. Its tests read only its excerpt of the spec, and share one plan.
pub struct SuiteCommand {
    suite: &'static Suite,
    path: &'static [&'static str],
    excerpt: &'static str,
    /// Whether the program may be run with more than `--help`.
    runs: bool,
    planned: OnceLock<Result<(Runnable, Vec<Check>), Failure>>,
}

impl SuiteCommand {
    /// The excerpt has been checked.
    pub const fn new(
        suite: &'static Suite,
        path: &'static [&'static str],
        excerpt: &'static str,
        runs: bool,
    ) -> Self {
        Self { suite, path, excerpt, runs, planned: OnceLock::new() }
    }

    /// Runs the check with this label.
    #[track_caller]
    pub fn check(&self, label: &str) {
        let (runnable, checks) = match self.planned.get_or_init(|| self.load()) {
            Ok(planned) => planned,
            Err(failure) => fail(failure),
        };
        let command = or_fail(self.command(runnable));
        let task = match checks.iter().find(|check| check.label == label).map(|check| &check.task) {
            Some(Ok(task)) => task,
            Some(Err(unmade)) => return conclude(Outcome::Skip(unmade.reason.clone())),
            None => fail(&Failure::new(format!("the spec has no check `{label}`"))),
        };
        if let Err(failure) = self.suite.subjects().check(runnable, command, task) {
            fail(&match self.place(&runnable.name, label) {
                Some(place) => failure.at(place),
                None => failure,
            });
        }
    }

    fn load(&self) -> Result<(Runnable, Vec<Check>), Failure> {
        let runnable = Runnable::from_excerpt(self.suite.spec, self.excerpt)?;
        let mut checks = self.plan(&runnable, 0)?;
        // The tests were named without a seed, so a check that the seed cannot make stays as it is.
        if let Some(seed) = settings::seed()? {
            let mut varied = self.plan(&runnable, seed)?;
            varied.retain(|check| check.task.is_ok());
            varied.append(&mut checks);
            checks = varied;
        }
        Ok((runnable, checks))
    }

    fn plan(&self, runnable: &Runnable, seed: u64) -> Result<Vec<Check>, Failure> {
        let against = Against { runs: self.runs, ..self.suite.subjects().against() };
        let presets = self.suite.presets();
        Ok(Planner::new(runnable, &presets, seed).checks(self.command(runnable)?, against)?)
    }

    fn command<'a>(&self, runnable: &'a Runnable) -> Result<&'a Command, Failure> {
        runnable.command(self.path).map_err(Failure::new)
    }

    /// An excerpt has lines of its own, so only the whole spec can tell where a check belongs.
    fn place(&self, name: &str, label: &str) -> Option<Place> {
        let runnable = self.suite.try_harness().ok()?.spec.runnable(name).ok()?;
        let checks = self.plan(&runnable, 0).ok()?;
        Some(runnable.place(checks.iter().find(|check| check.label == label)?.at))
    }
}
