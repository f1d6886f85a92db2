//! Takes one case from its entry to its result. The macro, the harness, the library and the
//! command all come through here.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use specmill_formats::conformance::known::Changes;
use specmill_formats::conformance::{Entry, Expected, Input, Layout, Settings, judge};
use specmill_formats::json::Json;
use specmill_formats::report::CaseResult;
use specmill_formats::source;

use super::comparison::{self, ExpectedFile};
use super::implementation::{Form, Reply, Silence};
use super::{Case, Implementation, Suite};
use crate::support::lock::Lock;
use crate::support::rewrite::Rewrite;
use crate::support::settings::{self, Mode};
use crate::{Failure, Outcome};

/// A suite and an implementation, ready for cases.
pub struct Run {
    pub(super) suite: Suite,
    pub(super) implementation: Implementation,
    pub(super) root: PathBuf,
    serial: bool,
    tolerance: Option<String>,
    timeout: Duration,
    blessing: bool,
    changes: Mutex<Changes>,
    not_asked: OnceLock<Failure>,
}

impl Run {
    /// What the user asks of the suite comes before the manifest's `settings`.
    pub fn new(
        suite: Suite,
        settings: &Settings,
        implementation: Implementation,
    ) -> Result<Self, Failure> {
        let timeout = suite.timeout.or(settings.timeout_ms.map(Duration::from_millis));
        Ok(Self {
            serial: suite.serial || settings.serial,
            tolerance: settings.tolerance.clone(),
            timeout: timeout.map_or_else(settings::default_timeout, Ok)?,
            blessing: settings::mode()? == Mode::Bless,
            changes: Mutex::default(),
            not_asked: OnceLock::new(),
            suite,
            implementation,
            root: settings::package_root(),
        })
    }

    /// The manifest, glob or file.
    pub fn source(&self) -> &str {
        self.suite.plan.source()
    }

    /// Whether only one case may run at a time.
    pub fn is_serial(&self) -> bool {
        self.serial
    }

    /// Starts a run of many cases. It is an error if the implementation cannot be started.
    pub fn prepare(&self) -> Result<(), Failure> {
        self.implementation.prepare()
    }

    /// For a serial suite, a lock that holds across threads and processes.
    pub(super) fn wait_for_turn(&self) -> Result<Option<Lock>, Failure> {
        if !self.serial {
            return Ok(None);
        }
        let path = match self.suite.plan.layout {
            // A glob has no file of its own, and blessing locks its folders.
            Layout::Files(_) => std::env::current_exe(),
            _ => Ok(self.root.join(self.suite.plan.source())),
        };
        match path.and_then(|path| Lock::wait(&path)) {
            Ok(lock) => Ok(Some(lock)),
            Err(error) => Err(Failure::new(format!(
                "cannot take the lock that runs one case at a time: {error}"
            ))),
        }
    }

    /// The result of a case, which is not run if the suite skips it.
    pub fn case(&self, entry: &Entry) -> CaseResult {
        match &entry.skip {
            Some(reason) => entry.result(Outcome::Skip(reason.clone())),
            None => self.check(entry),
        }
    }

    /// Runs a case, even one that the suite skips.
    pub(super) fn check(&self, entry: &Entry) -> CaseResult {
        let began = Instant::now();
        let mut result = entry.result(Outcome::Pass);
        let outcome = match self.observe(entry, &mut result.extras) {
            Ok(outcome) => self.against_the_list(entry, outcome),
            Err(Silence::Broke(failure)) => {
                self.against_the_list(entry, Outcome::Error(failure.at(entry.place())))
            }
            Err(Silence::Unchecked(failure)) => Outcome::Error(failure.or_at(entry.place())),
            Err(Silence::NotAsked(failure)) => {
                let _ = self.not_asked.set(failure.clone());
                Outcome::Error(failure.at(entry.place()))
            }
        };
        (result.outcome, result.duration) = (outcome, began.elapsed());
        result
    }

    fn observe(&self, entry: &Entry, extras: &mut Json) -> Result<Outcome, Silence> {
        let file = |name| ExpectedFile { root: &self.root, name };
        let fallback;
        let expected = match &entry.expected {
            Expected::File { path, otherwise: Some(keys) } if !file(path).exists() => {
                fallback = Expected::Keys(keys.clone());
                &fallback
            }
            expected => expected,
        };
        // With a list of known failures, the expected files are the truth, and the list gives way.
        let has_list = self.suite.plan.known_failures.is_some();
        let stored = match expected {
            Expected::File { path, .. } => match file(path).read() {
                Err(_) if self.blessing && !has_list => None,
                read => read.map_err(Silence::Unchecked)?,
            },
            _ => None,
        };
        let (written, form) = match expected {
            Expected::Keys(keys) => (Some(keys), Form::Keys(keys)),
            Expected::Whole(value) if value.as_str().is_some() => (Some(value), Form::Text),
            Expected::Whole(value) => (Some(value), Form::Json),
            Expected::File { path, .. } if file(path).is_text() => (stored.as_ref(), Form::Text),
            Expected::File { .. } => (stored.as_ref(), Form::Json),
        };
        let case = Case::load(entry, expected, &self.root).map_err(Silence::NotAsked)?;
        let record_expected = |extras: &mut Json| {
            if let Some(written) = written {
                *extras = Json::object().with("expected", written.clone());
            }
        };
        let Reply { answer, stderr, help, is_refusal } = self
            .implementation
            .ask(case, form, self.timeout)
            .inspect_err(|_| record_expected(extras))?;

        let compare = self.suite.compare.as_deref();
        let checked = match expected {
            Expected::Keys(keys) => judge::keys(keys, &answer, self.tolerance.as_deref()),
            Expected::Whole(value) => comparison::check(compare, value, &answer.value),
            Expected::File { path, .. } => file(path).check(compare, written, &answer.value),
        };
        if let Some(reason) = judge::declined(expected, &answer.value, checked.is_ok()) {
            return Ok(Outcome::Skip(reason.to_owned()));
        }
        let Err(mut failure) = checked else { return Ok(Outcome::Pass) };

        if let Expected::File { path, .. } = expected
            && entry.known.is_none()
            && !(has_list && stored.is_some())
        {
            if is_refusal && stored.as_ref().is_some_and(|old| !has_errors(old)) {
                failure = failure.help("the command failed; to bless that, remove the file first");
            } else if self.blessing {
                let blessed = file(path).bless(&answer.value, &entry.file);
                return blessed.map(|()| Outcome::Pass).map_err(Silence::NotAsked);
            } else {
                failure = failure.help("if the answer is right, rerun with SPECMILL=bless");
            }
        }
        record_expected(extras);
        *extras = std::mem::replace(extras, Json::object()).with("actual", answer.value);
        failure = failure.or_at(entry.place());
        if let Some(help) = help {
            failure = failure.help(help);
        }
        if let Input::Inline(text) = entry.input() {
            failure = failure.head("input", text);
        }
        Ok(Outcome::Fail(failure.tail("stderr", &stderr)))
    }

    fn against_the_list(&self, entry: &Entry, outcome: Outcome) -> Outcome {
        let Some(list) = &self.suite.plan.known_failures else { return outcome };
        match (outcome, &entry.known) {
            (Outcome::Pass, Some(_)) if self.blessing => {
                self.changes.lock().unwrap_or_else(PoisonError::into_inner).remove(&entry.id);
                Outcome::Pass
            }
            (Outcome::Pass, Some(reason)) => Outcome::Fail(
                Failure::new(format!("`{}` now passes: remove it from `{list}`", entry.id))
                    .at(entry.place())
                    .note(format!("it is listed as a known failure: {reason}"))
                    .help("`SPECMILL=bless` updates the list"),
            ),
            (Outcome::Fail(failure) | Outcome::Error(failure), known)
                if known.is_some() || self.blessing =>
            {
                self.accept(entry, failure)
            }
            (outcome, _) => outcome,
        }
    }

    /// A failure as a known one. A case that is not listed will be, when the changes are saved.
    fn accept(&self, entry: &Entry, failure: Failure) -> Outcome {
        let reason = entry.known.clone().unwrap_or_else(|| {
            let reason = failure.title().lines().next().unwrap_or_default();
            self.changes.lock().unwrap_or_else(PoisonError::into_inner).add(&entry.id, reason);
            reason.to_owned()
        });
        Outcome::KnownFailure { reason, failure }
    }

    /// What a declined case comes to under a test runner that cannot skip a test once it runs.
    pub(super) fn without_skipping(&self, entry: &Entry, reason: &str) -> Outcome {
        let failure = Failure::new(format!("the implementation declined this case: {reason}"))
            .at(entry.place())
            .note("this test runner cannot skip a test that has started")
            .help("list the case in `known_failures`");
        self.against_the_list(entry, Outcome::Fail(failure))
    }

    /// Writes what blessing has found to the list of known failures.
    pub(super) fn save(&self) -> Result<(), Failure> {
        let Some(list) = self.suite.plan.known_failures.as_ref().filter(|_| self.blessing) else {
            return Ok(());
        };
        let changes =
            std::mem::take(&mut *self.changes.lock().unwrap_or_else(PoisonError::into_inner));
        let path = self.root.join(list);
        if changes.is_empty() && path.exists() {
            return Ok(());
        }
        let rewrite = Rewrite::lock(&path)?;
        let old = if path.exists() { std::fs::read_to_string(&path) } else { Ok(String::new()) };
        let old = old.map_err(|error| Failure::new(format!("cannot read `{list}`: {error}")))?;
        rewrite.replace(changes.apply(&old).as_bytes())
    }

    /// Ends a run of many cases. It is an error if a case could not even be tried.
    pub fn finish(&self) -> Result<(), Failure> {
        self.implementation.retire();
        self.save()?;
        self.not_asked.get().cloned().map_or(Ok(()), Err)
    }
}

/// Whether an expected file, read as JSON or as text, already holds a refusal.
fn has_errors(stored: &Json) -> bool {
    Json::parse_text(&source::clean(&stored.to_text())).is_ok_and(|old| old.get("errors").is_some())
}
