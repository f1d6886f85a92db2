//! `specmill report`: puts together the results that tests left in `SPECMILL_REPORT`.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use clap::Args;
use specmill::__private::conformance::{CASE_ENDING, SUITE_FILE};
use specmill::__private::formats::conformance::levels::Census;
use specmill::__private::formats::json::Json;
use specmill::__private::formats::source::Source;
use specmill::__private::formats::{suggest, visible};
use specmill::report::{CaseResult, Format, Report};
use specmill::{Failure, Outcome};
use walkdir::WalkDir;

use crate::runner::ReportFlags;
use crate::{Finished, output};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Args)]
pub(crate) struct Render {
    /// The folders that `SPECMILL_REPORT` named, or one that holds those of several shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    /// Only the suite of this name: its Rust module, then its `name`
    #[arg(short, long, value_name = "NAME")]
    suite: Option<String>,

    #[command(flatten)]
    flags: ReportFlags,
}

/// What all shards left of one use of a suite.
#[derive(Default)]
struct Journal {
    name: String,
    source: String,
    census: Census,
    /// Every case, with the result that stands if it never ran.
    cases: Vec<CaseResult>,
    positions: HashMap<String, usize>,
    /// The last result of each case that began, and when that ended.
    results: HashMap<String, (SystemTime, CaseResult)>,
}

impl Render {
    pub(crate) fn run(self) -> Finished {
        let mut journals = self.read()?;
        if let Some(wanted) = &self.suite {
            let names: Vec<&str> = journals.iter().map(|journal| journal.name.as_str()).collect();
            if !names.contains(&wanted.as_str()) {
                let failure = Failure::new(format!("no suite is named `{wanted}`"));
                return Err(failure.help(suggest::advice(wanted, &names)).into());
            }
            journals.retain(|journal| journal.name == *wanted);
        }
        let report = merge(journals);
        output::print(&self.flags.writer(Format::Text).whole(&report))?;
        Ok(report.passed())
    }

    fn read(&self) -> Result<Vec<Journal>> {
        // A suite's folder has the same name in every shard.
        let mut journals: BTreeMap<_, Journal> = BTreeMap::new();
        for folder in &self.folders {
            let mut found = false;
            for file in WalkDir::new(folder).sort_by_file_name() {
                let file = file?;
                let name = file.file_name().to_string_lossy();
                let read = match &*name {
                    SUITE_FILE => Journal::add_cases,
                    _ if name.ends_with(CASE_ENDING) => Journal::add_result,
                    _ => continue,
                };
                let path = std::path::absolute(file.path())?;
                let key = path.parent().and_then(Path::file_name).map(ToOwned::to_owned);
                let source = Source::read(Path::new(""), &file.path().to_string_lossy())?;
                if read(journals.entry(key).or_default(), &Json::parse(&source)?).is_none() {
                    return Err(source
                        .error(0, "this is not a result that this specmill can read")
                        .into());
                }
                found = true;
            }
            if !found {
                let failure =
                    Failure::new(format!("there are no results in `{}`", folder.display()));
                return Err(failure
                    .help("run the tests with `SPECMILL_REPORT` set to this folder's absolute path")
                    .into());
            }
        }
        if let Some((key, _)) = journals.iter().find(|(_, journal)| journal.cases.is_empty()) {
            let folder = visible::inline(&key.clone().unwrap_or_default().to_string_lossy());
            return Err(format!("the results in `{folder}` lack their `{SUITE_FILE}`").into());
        }
        let mut journals: Vec<Journal> = journals.into_values().collect();
        journals.sort_by(|a, b| (&a.name, &a.source).cmp(&(&b.name, &b.source)));
        Ok(journals)
    }
}

impl Journal {
    fn add_cases(&mut self, suite: &Json) -> Option<()> {
        suite.get("version")?.as_u64().filter(|&version| version == 1)?;
        (self.name, self.source) = (suite.get("name")?.to_text(), suite.get("source")?.to_text());
        self.census.0.clear();
        for size in suite.get("sizes")?.members()? {
            self.census.0.push((size.key.clone(), usize::try_from(size.value.as_u64()?).ok()?));
        }
        for case in suite.get("cases")?.items()? {
            let outcome =
                match case.get("skip") {
                    Some(reason) => Outcome::Skip(reason.to_text()),
                    None => Outcome::Error(Failure::new("this case never ran").note(
                        "it was filtered out, its shard is missing, or the run stopped early",
                    )),
                };
            let result = result_of(case, outcome)?;
            if !self.positions.contains_key(&result.id) {
                self.positions.insert(result.id.clone(), self.cases.len());
                self.cases.push(result);
            }
        }
        Some(())
    }

    fn add_result(&mut self, case: &Json) -> Option<()> {
        let text = |key| case.get(key)?.as_str();
        let failure = || Some(Failure::restore(text("message")?, text("detail")?));
        let outcome = match (text("status")?, text("known_failure")) {
            ("pass", _) => Outcome::Pass,
            ("skip", _) => Outcome::Skip(text("skip_reason")?.to_owned()),
            ("fail", Some(reason)) => {
                Outcome::KnownFailure { reason: reason.to_owned(), failure: failure()? }
            }
            ("fail", None) => Outcome::Fail(failure()?),
            ("error", _) => Outcome::Error(failure()?),
            _ => return None,
        };
        let mut result = result_of(case, outcome)?;
        let milliseconds: f64 = case.get("duration_ms")?.to_text().parse().ok()?;
        result.duration = Duration::from_micros((milliseconds * 1000.0).round() as u64);
        for key in ["expected", "actual"] {
            if let Some(value) = case.get(key) {
                result.extras = result.extras.with(key, value.clone());
            }
        }
        let ended = SystemTime::UNIX_EPOCH
            .checked_add(Duration::from_micros(case.get("ended_us")?.as_u64()?))?;
        if self.results.get(&result.id).is_none_or(|earlier| earlier.0 <= ended) {
            self.results.insert(result.id.clone(), (ended, result));
        }
        Some(())
    }
}

fn result_of(case: &Json, outcome: Outcome) -> Option<CaseResult> {
    let mut result =
        CaseResult::new(case.get("suite")?.as_str()?, case.get("id")?.as_str()?, outcome);
    result.description = case.get("description")?.to_text();
    Some(result)
}

/// One report. Of several suites, each case's group begins with its suite's name, and there are
/// levels only if just one suite has them.
fn merge(journals: Vec<Journal>) -> Report {
    let sources: Vec<&str> = journals.iter().map(|journal| journal.source.as_str()).collect();
    let mut report = Report::new(&sources.join(", "), SystemTime::now());
    let (is_alone, mut levels) = (journals.len() == 1, Vec::new());
    for mut journal in journals {
        for case in &mut journal.cases {
            if let Some((ended, result)) = journal.results.remove(&case.id) {
                report.started =
                    report.started.min(ended.checked_sub(result.duration).unwrap_or(ended));
                report.duration += result.duration;
                *case = result;
            }
        }
        levels.extend(Some(journal.census.levels(&journal.cases)).filter(|own| !own.is_empty()));
        for mut case in journal.cases {
            if !is_alone {
                case.suite =
                    format!("{}/{}", journal.name, case.suite).trim_end_matches('/').to_owned();
            }
            report.results.push(case);
        }
    }
    if levels.len() == 1 {
        report.levels = levels.remove(0);
    }
    report
}
