//! One case, whichever layout it came from.

use std::ops::Range;

use super::Expected;
use crate::json::{Json, Member};
use crate::outcome::Outcome;
use crate::report::CaseResult;
use crate::source::Place;

/// One case of a suite.
#[derive(Clone)]
pub struct Entry {
    /// What names the case in its whole suite.
    pub id: String,
    /// Its directory or group; it may be empty.
    pub suite: String,
    /// What it is about.
    pub description: String,
    /// What filters can select it by.
    pub tags: Vec<String>,
    /// Why the suite skips it.
    pub skip: Option<String>,
    /// Why the list of known failures has it.
    pub known: Option<String>,
    /// The file that defines it.
    pub file: String,
    /// Its line in that file.
    pub line: usize,
    /// The number of that file among the suite's parts.
    pub(super) part: usize,
    /// Its bytes in that file.
    pub(super) bytes: Range<usize>,
    /// The format of its text, if a manifest names one.
    pub format: Option<String>,
    /// An object with `input`, or `source` and `target`, as the case wrote them.
    pub given: Json,
    /// What must hold.
    pub expected: Expected,
}

/// Where the text of a case is.
pub enum Input<'a> {
    /// In the case.
    Inline(&'a str),
    /// In this file, named as the suite itself was.
    File(String),
    /// In the case, as names with texts. The first is the entry.
    Files(&'a [Member]),
}

impl Entry {
    pub(super) fn new(id: &str, file: &str, given: Json, expected: Expected) -> Self {
        Self {
            id: id.to_owned(),
            suite: String::new(),
            description: String::new(),
            tags: Vec::new(),
            skip: None,
            known: None,
            file: file.to_owned(),
            line: 1,
            part: 0,
            bytes: 0..0,
            format: None,
            given,
            expected,
        }
    }

    /// Where the text is.
    pub fn input(&self) -> Input<'_> {
        let field = |key| self.given.get("input").or_else(|| self.given.get("source"))?.get(key);
        if let Some(name) = field("file").and_then(Json::as_str) {
            Input::File(super::join(super::split(&self.file).0, name))
        } else if let Some(files) = field("files").and_then(Json::members) {
            Input::Files(files)
        } else {
            Input::Inline(field("inline").and_then(Json::as_str).unwrap_or_default())
        }
    }

    /// Where the case is defined.
    pub fn place(&self) -> Place {
        Place::line(&self.file, self.line)
    }

    /// The result of this case in a report.
    pub fn result(&self, outcome: Outcome) -> CaseResult {
        let mut result = CaseResult::new(&self.suite, &self.id, outcome);
        result.description.clone_from(&self.description);
        result
    }
}
