//! The results that tests leave in `SPECMILL_REPORT`, for `specmill report` to put together.
//!
//! Each use of a suite has a folder there, with a `specmill-suite.json` that lists its cases and a
//! file for each case that began. No two tests write the same file, so the folders of shards merge
//! by copying.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use specmill_formats::conformance::{Entry, Filter};
use specmill_formats::hash;
use specmill_formats::json::Json;
use specmill_formats::report::CaseResult;

use super::Suite;
use crate::support::lock::Lock;
use crate::support::settings;
use crate::{Failure, Outcome};

/// The file that lists a suite's cases.
pub const SUITE_FILE: &str = "specmill-suite.json";

/// How the name of a case's file ends.
pub const CASE_ENDING: &str = ".case.json";

pub(super) struct Journal {
    folder: PathBuf,
}

impl Journal {
    pub(super) fn open(
        parent: &Path,
        owner: &str,
        name: &str,
        suite: &Suite,
    ) -> Result<Self, Failure> {
        let plan = &suite.plan;
        let Filter { suites, tags, level, id } = &plan.filter;
        let key = format!("{:?}", (owner, name, plan.source(), suites, tags, level, id));
        let journal = Self { folder: settings::package_root().join(parent).join(digest(&key)) };
        let cannot = |error| journal.cannot_write(&error);
        fs::create_dir_all(&journal.folder).map_err(cannot)?;
        let _lock = Lock::wait(&journal.folder).map_err(cannot)?;

        // What an earlier build of this test left says nothing about this one.
        let program = std::env::current_exe().map_err(cannot)?;
        let built = fs::metadata(&program).and_then(|file| file.modified()).map_err(cannot)?;
        let (stamp, built) = (digest(&program.to_string_lossy()) + ".build", format!("{built:?}"));
        if fs::read_to_string(journal.folder.join(&stamp)).is_ok_and(|earlier| earlier != built) {
            for file in fs::read_dir(&journal.folder).map_err(cannot)? {
                fs::remove_file(file.map_err(cannot)?.path()).map_err(cannot)?;
            }
        }
        // Cases can change without a build, so each run lists them anew; but only once.
        let this_run = settings::shared_run_id();
        let listed = digest(this_run.as_deref().unwrap_or_default()) + ".run";
        if this_run.is_none() || !journal.folder.join(&listed).exists() {
            let label = if name.is_empty() { owner.to_owned() } else { format!("{owner}::{name}") };
            journal.write(SUITE_FILE, &describe(&label, suite)?.to_string())?;
            journal.write(&stamp, &built)?;
            journal.write(&listed, "")?;
        }
        Ok(journal)
    }

    /// Leaves the result that stands if the process dies before the case ends.
    pub(super) fn begin(&self, entry: &Entry) -> Result<(), Failure> {
        let failure = Failure::new("the test process ended during this case").at(entry.place());
        self.record(&entry.result(Outcome::Error(failure)))
    }

    pub(super) fn record(&self, result: &CaseResult) -> Result<(), Failure> {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let json = result.to_json().with("ended_us", Json::count(now.as_micros() as usize));
        self.write(&(digest(&result.id) + CASE_ENDING), &json.to_string())
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Failure> {
        let draft = self.folder.join(format!("{name}.{}.draft", std::process::id()));
        fs::write(&draft, text)
            .and_then(|()| fs::rename(&draft, self.folder.join(name)))
            .map_err(|error| self.cannot_write(&error))
    }

    fn cannot_write(&self, error: &io::Error) -> Failure {
        Failure::new(format!("cannot leave results in `{}`: {error}", self.folder.display()))
            .help("set `SPECMILL_REPORT` to a folder that can be written")
    }
}

fn describe(label: &str, suite: &Suite) -> Result<Json, Failure> {
    let catalogue = suite.load()?;
    let mut cases = Vec::with_capacity(catalogue.entries.len());
    for entry in &catalogue.entries {
        let case = Json::object()
            .with("id", Json::string(&entry.id))
            .with("suite", Json::string(&entry.suite))
            .with("description", Json::string(&entry.description));
        cases.push(match &entry.skip {
            Some(reason) => case.with("skip", Json::string(reason)),
            None => case,
        });
    }
    let mut census = Json::object();
    for (suite, size) in &catalogue.census.0 {
        census = census.with(suite, Json::count(*size));
    }
    Ok(Json::object()
        .with("version", Json::count(1))
        .with("name", Json::string(label))
        .with("source", Json::string(suite.plan.source()))
        .with("sizes", census)
        .with("cases", Json::array(cases)))
}

fn digest(text: &str) -> String {
    format!("{:016x}", hash::stable(text.as_bytes()))
}
