//! The results of a run, whatever kind of spec they came from, and the forms they are written in.

mod json;
mod junit;
mod markdown;
mod tap;
mod text;

use std::collections::HashMap;
use std::fmt;
use std::time::{Duration, SystemTime};

use crate::json::Json;
use crate::outcome::Outcome;

/// How many failures a panic explains in full.
const MOST_EXPLAINED: usize = 3;

/// How one case ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseResult {
    /// The group that the case is in: a suite's directory, or a file.
    pub suite: String,
    /// What names the case.
    pub id: String,
    /// What the case is about; it may be empty.
    pub description: String,
    /// How it ended.
    pub outcome: Outcome,
    /// How long it took.
    pub duration: Duration,
    /// Further keys for JSON and TAP: `expected` and `actual` on a failure, a judge's `verdict`.
    #[doc(hidden)]
    pub extras: Json,
}

impl CaseResult {
    /// A result that took no time and has no description.
    pub fn new(suite: &str, id: &str, outcome: Outcome) -> Self {
        Self {
            suite: suite.to_owned(),
            id: id.to_owned(),
            description: String::new(),
            outcome,
            duration: Duration::ZERO,
            extras: Json::object(),
        }
    }

    /// Adds a key to the result as JSON and TAP write it.
    #[must_use]
    pub fn with(mut self, key: &str, value: &serde_json::Value) -> Self {
        self.extras = self.extras.with(key, value.into());
        self
    }

    /// `pass`, `fail`, `skip` or `error`. A known failure is a `fail`.
    pub fn status(&self) -> &'static str {
        match self.outcome {
            Outcome::Pass => "pass",
            Outcome::Fail(_) | Outcome::KnownFailure { .. } => "fail",
            Outcome::Error(_) => "error",
            Outcome::Skip(_) => "skip",
        }
    }

    /// The result as the JSON report writes it.
    #[doc(hidden)]
    pub fn to_json(&self) -> Json {
        json::result(self)
    }

    /// The id, and the description if there is one.
    pub fn title(&self) -> String {
        match self.description.as_str() {
            "" => self.id.clone(),
            description => format!("{}: {description}", self.id),
        }
    }
}

/// The results of one run, in the order of the spec.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "failed cases are in the report: call `assert_passed`, or look at `passed`"]
pub struct Report {
    /// The manifest, or other spec, that was run.
    pub source: String,
    /// When the run began.
    pub started: SystemTime,
    /// How long it took.
    pub duration: Duration,
    /// One for each case.
    pub results: Vec<CaseResult>,
    /// The conformance levels, lowest first, if the spec has any.
    pub levels: Vec<Level>,
}

/// How much of a conformance level holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// From 1 to 4.
    pub number: usize,
    /// `Parse`, `Validate`, `Query` or `Full`.
    pub name: &'static str,
    /// The cases of the level that passed.
    pub passed: usize,
    /// The cases of the level that the suite does not itself skip, run or not.
    pub total: usize,
    /// Whether this level and those below it have passed enough cases.
    pub reached: bool,
}

/// How many cases ended each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// All cases: the sum of the rest.
    pub total: usize,
    /// Cases that passed.
    pub passed: usize,
    /// Wrong answers that no list of known failures accepts.
    pub failed: usize,
    /// Cases that had no answer to check.
    pub errors: usize,
    /// Cases that failed as a list says they must.
    pub known_failures: usize,
    /// Cases that were not checked.
    pub skipped: usize,
}

impl Summary {
    fn add(&mut self, result: &CaseResult) {
        self.total += 1;
        *match result.outcome {
            Outcome::Pass => &mut self.passed,
            Outcome::Fail(_) => &mut self.failed,
            Outcome::Error(_) => &mut self.errors,
            Outcome::KnownFailure { .. } => &mut self.known_failures,
            Outcome::Skip(_) => &mut self.skipped,
        } += 1;
    }

    fn not_passed(&self) -> usize {
        self.failed + self.errors + self.known_failures
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed + self.errors)?;
        if self.known_failures > 0 {
            write!(f, ", {} known to fail", self.known_failures)?;
        }
        if self.skipped > 0 {
            write!(f, ", {} skipped", self.skipped)?;
        }
        write!(f, " ({} total)", self.total)
    }
}

/// The results of one suite.
struct Group<'a> {
    name: &'a str,
    summary: Summary,
    results: Vec<&'a CaseResult>,
}

impl Report {
    /// A report with no results yet.
    pub fn new(source: &str, started: SystemTime) -> Self {
        let (results, levels) = (Vec::new(), Vec::new());
        Self { source: source.to_owned(), started, duration: Duration::ZERO, results, levels }
    }

    /// The counts of all results.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        for result in &self.results {
            summary.add(result);
        }
        summary
    }

    /// Whether no case failed, known failures apart.
    pub fn passed(&self) -> bool {
        let summary = self.summary();
        summary.failed + summary.errors == 0
    }

    /// Fails the calling test unless the run [`passed`](Self::passed).
    ///
    /// # Panics
    ///
    /// If a case failed. The message explains the first few, and counts the rest.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "error: {}{}", self.summary(), self.first_failures());
    }

    /// The first failures in full, and a count of the rest.
    #[doc(hidden)]
    pub fn first_failures(&self) -> String {
        text::failures(self, MOST_EXPLAINED, false)
    }

    /// The highest conformance level that was reached.
    pub fn level(&self) -> Option<&Level> {
        self.levels.iter().rfind(|level| level.reached)
    }

    /// The whole report in one format, without colour.
    pub fn render(&self, format: Format) -> String {
        Writer { format, colour: false, verbose: false }.whole(self)
    }

    fn groups(&self) -> Vec<Group<'_>> {
        let mut groups: Vec<Group<'_>> = Vec::new();
        let mut indexes: HashMap<&str, usize> = HashMap::new();
        for result in &self.results {
            let name = result.suite.as_str();
            let index = indexes.get(name).copied().unwrap_or(groups.len());
            if index == groups.len() {
                indexes.insert(name, index);
                groups.push(Group { name, summary: Summary::default(), results: Vec::new() });
            }
            groups[index].summary.add(result);
            groups[index].results.push(result);
        }
        groups
    }

    /// For each suite whose results have grades, the lowest.
    fn grades(&self) -> Vec<(&str, f64)> {
        let mut grades = Vec::new();
        for group in self.groups() {
            let grade = |result: &&CaseResult| result.extras.get("grade")?.to_text().parse().ok();
            let lowest = group.results.iter().filter_map(grade).reduce(f64::min);
            grades.extend(lowest.map(|lowest| (group.name, lowest)));
        }
        grades
    }

    /// The lines that end a report for people, each after `prefix`.
    fn closing_lines(&self, prefix: &str) -> String {
        let mut lines = String::new();
        for Level { number, name, passed, total, .. } in &self.levels {
            lines += &format!("{prefix}level {number} ({name}): {passed} of {total} passed\n");
        }
        for (suite, grade) in self.grades() {
            lines += &format!("{prefix}grade of {}: {grade}\n", crate::visible::inline(suite));
        }
        if !self.levels.is_empty() {
            lines += &format!("{prefix}highest level reached: {}\n", self.level_name());
        }
        lines + &format!("{prefix}{} in {:.2?}\n", self.summary(), self.duration)
    }

    fn level_name(&self) -> String {
        self.level().map_or("none".into(), |level| format!("{} ({})", level.number, level.name))
    }

    /// When the run began, as `2026-02-07T09:30:00` in UTC.
    fn timestamp(&self) -> String {
        let seconds =
            self.started.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |d| d.as_secs());
        let (mut year, mut month, mut day) = (1970, 1, seconds / 86_400);
        loop {
            let length = match month {
                2 => 28 + u64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
                4 | 6 | 9 | 11 => 30,
                _ => 31,
            };
            if day < length {
                break;
            }
            (year, month, day) = (year + month / 12, month % 12 + 1, day - length);
        }
        let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
        format!("{year}-{month:02}-{:02}T{hour:02}:{minute:02}:{second:02}", day + 1)
    }
}

/// A form that a report is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For people: a line a case, and each failure in full.
    Text,
    /// TAP version 14.
    Tap,
    /// One JSON document.
    Json,
    /// JUnit XML.
    Junit,
    /// Tables of suites and levels, for a README.
    Markdown,
}

/// Writes a report in pieces, so that text and TAP can appear while cases still run.
#[derive(Clone, Copy)]
pub struct Writer {
    /// The form.
    pub format: Format,
    /// Whether text is coloured with ANSI codes.
    pub colour: bool,
    /// Whether text and TAP give the time of every case.
    pub verbose: bool,
}

impl Writer {
    /// All of a report at once.
    pub fn whole(&self, report: &Report) -> String {
        let mut out = self.start(report.results.len());
        for (index, result) in report.results.iter().enumerate() {
            out += &self.result(index, result);
        }
        out + &self.finish(report)
    }

    /// What comes before the first of `total` results.
    pub fn start(&self, total: usize) -> String {
        if self.format == Format::Tap { tap::start(total) } else { String::new() }
    }

    /// What can be written of the result with this index, from 0.
    pub fn result(&self, index: usize, result: &CaseResult) -> String {
        match self.format {
            Format::Text => text::result(result, self),
            Format::Tap => tap::result(index + 1, result, self.verbose),
            Format::Json | Format::Junit | Format::Markdown => String::new(),
        }
    }

    /// The rest.
    pub fn finish(&self, report: &Report) -> String {
        match self.format {
            Format::Text => text::finish(report, self),
            Format::Tap => report.closing_lines("# "),
            Format::Json => json::write(report),
            Format::Junit => junit::write(report),
            Format::Markdown => markdown::write(report),
        }
    }
}

#[cfg(test)]
mod tests;
