//! A test `main` that finds its cases when it runs.

use std::fs::{self, File};
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::Location;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Trial};
use specmill_formats::conformance::{Entry, Layout, Settings, index};
use specmill_formats::{hash, visible};

use super::tester::Tester;
use super::{Implementation, Suite};
use crate::support::lock::Lock;
use crate::support::settings;
use crate::{Failure, Outcome};

/// The `main` of a test target with `harness = false`. Nothing is compiled for a case, and a case
/// that the implementation declines is skipped. For one suite, `conformance_suite!(…, harness =
/// true)` writes this for you.
///
/// ```no_run
/// use serde_json::json;
/// use specmill::conformance::{Case, Harness, Suite};
///
/// fn parse(case: &Case) -> serde_json::Value {
///     serde_json::from_slice(case.bytes()).unwrap_or(json!({ "parse": "error" }))
/// }
///
/// fn main() -> std::process::ExitCode {
///     Harness::new()
///         .suite("valid", Suite::files("valid/*.txt").expected("{stem}.json"), parse)
///         .suite("invalid", Suite::files("invalid/*.txt").expect(json!({ "parse": "error" })), parse)
///         .run()
/// }
/// ```
#[must_use = "a harness checks nothing until it is run"]
pub struct Harness {
    /// The Rust file that made it.
    owner: &'static str,
    suites: Vec<(String, Suite, Implementation)>,
}

impl Harness {
    /// A harness with no suites yet.
    #[track_caller]
    #[expect(clippy::new_without_default, reason = "it needs to know its caller")]
    pub fn new() -> Self {
        Self { owner: Location::caller().file(), suites: Vec::new() }
    }

    /// Adds a suite. Unless `name` is empty, the names of its tests begin with it.
    pub fn suite(
        mut self,
        name: &str,
        suite: Suite,
        implementation: impl Into<Implementation>,
    ) -> Self {
        self.suites.push((name.to_owned(), suite, implementation.into()));
        self
    }

    /// Lists or runs the tests, as the command line asks. Return the status from `main`.
    #[must_use = "the tests fail only if `main` returns this"]
    pub fn run(self) -> ExitCode {
        let arguments = Arguments::from_args();
        match self.trials(&arguments) {
            Ok(trials) => libtest_mimic::run(&arguments, trials).exit_code(),
            Err(failure) => {
                eprintln!("error: {failure}");
                ExitCode::from(101)
            }
        }
    }

    fn trials(self, arguments: &Arguments) -> Result<Vec<Trial>, Failure> {
        if self.suites.is_empty() {
            return Err(Failure::new("this harness has no suites"));
        }
        // nextest takes a test that skips itself for one that passed.
        let can_skip = settings::shared_run_id().is_none();
        let only = arguments.filter.as_deref().filter(|_| arguments.exact && !arguments.list);
        let mut trials = Vec::new();
        for (number, (name, suite, implementation)) in self.suites.into_iter().enumerate() {
            let found = only.and_then(|test| look_up(test, number, &suite));
            let (settings, entries) = match found {
                Some(found) => found,
                None => suite.load().map(|all| (all.settings, all.entries))?,
            };
            let has_paths = matches!(suite.plan.layout, Layout::Files(_));
            let tester =
                Arc::new(Tester::new(self.owner, &name, suite, &settings, || implementation)?);
            for entry in entries {
                let (tester, skipped) = (tester.clone(), entry.skip.is_some());
                let name = test_name(&name, &entry, has_paths);
                let test = move || match tester.test(&entry, can_skip) {
                    Outcome::Pass | Outcome::KnownFailure { .. } => Ok(Completion::Completed),
                    Outcome::Skip(reason) => Ok(Completion::ignored_with(visible::inline(&reason))),
                    Outcome::Fail(failure) | Outcome::Error(failure) => {
                        Err(format!("error: {failure}").into())
                    }
                };
                trials.push(Trial::ignorable_test(name, test).with_ignored_flag(skipped));
            }
        }
        match only {
            Some(test) if !can_skip && !trials.iter().any(|trial| trial.name() == test) => Err(
                Failure::new(format!("the case of the test `{test}` is no longer in the suite")),
            ),
            _ => Ok(trials),
        }
    }
}

/// The suite's name, the case's directories and its id, with `::` between.
fn test_name(suite: &str, entry: &Entry, has_paths: bool) -> String {
    let directories = if has_paths { String::new() } else { entry.suite.replace('/', "::") };
    let parts: Vec<&str> =
        [suite, &directories, &entry.id].into_iter().filter(|part| !part.is_empty()).collect();
    visible::inline(&parts.join("::"))
}

/// The cases that a test's name could stand for. nextest starts a process for each test, so the
/// first of a run leaves an index beside the test program, and the others read only their own case.
/// `None` means that the whole suite must be read.
fn look_up(test: &str, number: usize, suite: &Suite) -> Option<(Settings, Vec<Entry>)> {
    // An escape in a name does not lead back to the id.
    let this_run = settings::shared_run_id().filter(|_| !test.contains('\\'))?;
    let program = std::env::current_exe().ok()?;
    let key = hash::stable(format!("{} {number}", program.display()).as_bytes());
    let path = program.with_file_name(format!("specmill-{key:016x}.index"));
    let open = || {
        let mut store = BufReader::with_capacity(512, File::open(&path).ok()?);
        Some((index::settings(&mut store, &this_run)?, store))
    };
    let (settings, mut store) = open().or_else(|| {
        let _lock = Lock::wait(&program).ok()?;
        open().or_else(|| {
            let draft = path.with_extension("draft");
            fs::write(&draft, index::write(&suite.load().ok()?, &this_run)).ok()?;
            fs::rename(draft, &path).ok()?;
            open()
        })
    })?;
    let mut entries = Vec::new();
    for start in (0..test.len()).filter(|&at| at == 0 || test.as_bytes()[..at].ends_with(b"::")) {
        if index::has(&mut store, &test[start..]) {
            entries.push(index::load(&mut store, &test[start..], &suite.plan.layout, &read_range)?);
        }
    }
    Some((settings, entries))
}

fn read_range(_part: usize, name: &str, range: Range<usize>) -> Option<Vec<u8>> {
    let mut file = File::open(settings::package_root().join(name)).ok()?;
    let mut bytes = vec![0; range.len()];
    file.seek(SeekFrom::Start(range.start as u64))
        .and_then(|_| file.read_exact(&mut bytes))
        .ok()?;
    Some(bytes)
}
