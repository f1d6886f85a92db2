//! A suite, as code describes it.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;
use specmill_formats::conformance::{Catalogue, Files, Layout, List, Plan};
use specmill_formats::report::Report;

use super::comparison::Compare;
use super::run::Run;
use super::{Agreement, Implementation};
use crate::Failure;
use crate::support::jobs;
use crate::support::settings::{self, Mode};

/// Where a suite is, which of its cases are wanted and how they are judged. The methods are the
/// options of [`conformance_suite!`](crate::conformance_suite), and paths are relative to the
/// package root.
///
/// ```no_run
/// use specmill::conformance::{Case, Suite};
/// use specmill::report::Format;
///
/// let shout = |case: &Case| case.text().to_uppercase();
/// let report = Suite::files("tests/shout/*.txt").expected("{stem}.out").run(shout)?;
/// println!("{}", report.render(Format::Markdown));
/// report.assert_passed();
/// # Ok::<(), specmill::Failure>(())
/// ```
#[derive(Clone)]
#[must_use = "a suite checks nothing until it is run"]
pub struct Suite {
    pub(super) plan: Plan,
    pub(super) timeout: Option<Duration>,
    pub(super) serial: bool,
    pub(super) compare: Option<Arc<Compare>>,
    /// A method that was called on a layout that it does not apply to.
    misused: Option<&'static str>,
}

impl Suite {
    /// The suite of a PTA Standards manifest.
    pub fn manifest(path: &str) -> Self {
        Self::new(Layout::Manifest(path.to_owned()))
    }

    /// A case for each file that matches a glob. Add [`expected`](Self::expected) or
    /// [`expect`](Self::expect).
    pub fn files(glob: &str) -> Self {
        Self::new(Layout::Files(Files { glob: glob.to_owned(), ..Files::default() }))
    }

    /// The cases of a JSON file, with the JSON pointers at which each has its id and its input.
    /// Add [`expected`](Self::expected) or [`expect`](Self::expect).
    pub fn cases(file: &str, id: &str, input: &str) -> Self {
        let (file, id, input) = (file.to_owned(), id.to_owned(), input.to_owned());
        Self::new(Layout::List(List { file, id, input, ..List::default() }))
    }

    fn new(layout: Layout) -> Self {
        Self { plan: Plan::new(layout), timeout: None, serial: false, compare: None, misused: None }
    }

    /// Where the whole expected answer is: for `files`, the name of a file beside the input, with
    /// `{stem}` or `{name}` in it; for `cases`, a JSON pointer.
    pub fn expected(self, place: &str) -> Self {
        self.set("expected", place)
    }

    /// The keys that must hold of every case with no answer under [`expected`](Self::expected): a
    /// JSON object, or its text.
    pub fn expect(self, keys: impl ToString) -> Self {
        self.set("expect", &keys.to_string())
    }

    /// For `cases`, the JSON pointer to the array of cases.
    pub fn array(self, pointer: &str) -> Self {
        self.set("array", pointer)
    }

    /// For `cases`, the JSON pointer to a case's description.
    pub fn description(self, pointer: &str) -> Self {
        self.set("description", pointer)
    }

    /// For `cases`, the JSON pointer to the name of a case's group.
    pub fn group(self, pointer: &str) -> Self {
        self.set("group", pointer)
    }

    fn set(mut self, method: &'static str, value: &str) -> Self {
        let field = match (&mut self.plan.layout, method) {
            (
                Layout::Files(Files { expected, .. }) | Layout::List(List { expected, .. }),
                "expected",
            ) => expected,
            (Layout::Files(Files { expect, .. }) | Layout::List(List { expect, .. }), "expect") => {
                expect
            }
            (Layout::List(list), "array") => &mut list.array,
            (Layout::List(list), "description") => &mut list.description,
            (Layout::List(list), "group") => &mut list.group,
            _ => return Self { misused: Some(method), ..self },
        };
        *field = Some(value.to_owned());
        self
    }

    /// Compares the expected answer with the actual one, in that order, in place of equality.
    pub fn compare<R: Agreement>(
        mut self,
        compare: impl Fn(&Value, &Value) -> R + Send + Sync + 'static,
    ) -> Self {
        self.compare =
            Some(Arc::new(move |expected, actual| compare(expected, actual).objection()));
        self
    }

    /// Only the cases in or below these directories, or in the suites of these names.
    pub fn suites(mut self, suites: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.plan.filter.suites.extend(suites.into_iter().map(Into::into));
        self
    }

    /// Only the cases with any of these tags.
    pub fn tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.plan.filter.tags.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Only the cases of a level, from 1 to 4.
    pub fn level(mut self, level: usize) -> Self {
        self.plan.filter.level = Some(level);
        self
    }

    /// Only the case with this id.
    pub fn only(mut self, id: &str) -> Self {
        self.plan.filter.id = Some(id.to_owned());
        self
    }

    /// The list of the cases that must still fail.
    pub fn known_failures(mut self, path: &str) -> Self {
        self.plan.known_failures = Some(path.to_owned());
        self
    }

    /// The deadline of each case, in place of the manifest's.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// With `false`, one case runs at a time. A manifest's own `false` always holds.
    pub fn parallel(mut self, parallel: bool) -> Self {
        self.serial = !parallel;
        self
    }

    /// Runs every wanted case. Failed cases are in the report: see [`Report::assert_passed`].
    ///
    /// # Errors
    ///
    /// If the suite is faulty, or the implementation cannot be started.
    pub fn run(self, implementation: impl Into<Implementation>) -> Result<Report, Failure> {
        self.run_against(implementation.into())
    }

    /// Reads and checks the suite.
    #[doc(hidden)]
    pub fn load(&self) -> Result<Catalogue, Failure> {
        if let Some(method) = self.misused {
            let source = self.plan.source();
            return Err(Failure::new(format!("`{method}` does not apply to the suite `{source}`")));
        }
        let has_answers = matches!(
            &self.plan.layout,
            Layout::Files(Files { expected: Some(_), .. })
                | Layout::List(List { expected: Some(_), .. })
        );
        if self.compare.is_some() && !has_answers {
            return Err(Failure::new(
                "`compare` compares an answer with `expected`, which this suite does not have",
            ));
        }
        Ok(self.plan.load(&settings::package_root(), settings::mode()? == Mode::Bless)?)
    }

    // Inline, so that it is compiled only for those who call it.
    #[inline]
    fn run_against(self, implementation: Implementation) -> Result<Report, Failure> {
        let (mut report, began) =
            (Report::new(self.plan.source(), SystemTime::now()), Instant::now());
        let catalogue = self.load()?;
        let run = Run::new(self, &catalogue.settings, implementation)?;
        let _turn = run.wait_for_turn()?;
        run.prepare()?;
        jobs::in_order(
            catalogue.entries.len(),
            if run.is_serial() { 1 } else { jobs::default_jobs() },
            &|index| run.case(&catalogue.entries[index]),
            &|_| false,
            &mut |result| report.results.push(result),
        );
        run.finish()?;
        report.levels = catalogue.census.levels(&report.results);
        report.duration = began.elapsed();
        Ok(report)
    }
}
