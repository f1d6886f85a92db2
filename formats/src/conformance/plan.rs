//! Which cases to run: where a suite is, which of its cases are wanted, and which are known to fail.

use std::collections::HashMap;
use std::path::Path;

use super::fields::{Lines, Result};
use super::levels::Census;
use super::{Entry, Expected, Files, List, Part, Settings, is_under, known, levels, manifest};
use crate::json::Json;
use crate::source::{Source, SpecError};
use crate::suggest;

/// The most cases that a suite may have.
pub const MAX_CASES: usize = 1_000_000;

/// How a suite is laid out.
#[derive(Clone)]
pub enum Layout {
    /// The path of a manifest.
    Manifest(String),
    /// A glob of input files.
    Files(Files),
    /// A JSON file of cases.
    List(List),
}

/// Which cases are wanted. A case must meet every part that is set.
#[derive(Clone, Default)]
pub struct Filter {
    /// It is in or below one of these directories, or in a suite of one of these names.
    pub suites: Vec<String>,
    /// It has one of these tags.
    pub tags: Vec<String>,
    /// It belongs to this level.
    pub level: Option<usize>,
    /// It has this id.
    pub id: Option<String>,
}

/// All that says which cases there are.
#[derive(Clone)]
pub struct Plan {
    /// Where they are.
    pub layout: Layout,
    /// Which are wanted.
    pub filter: Filter,
    /// The path of the list of known failures.
    pub known_failures: Option<String>,
}

/// A suite, read and checked.
#[derive(Default)]
pub struct Catalogue {
    /// The cases that are wanted, in the suite's order.
    pub entries: Vec<Entry>,
    /// The manifest's configuration.
    pub settings: Settings,
    /// The size of each directory of a manifest, whatever is wanted of it.
    pub census: Census,
    /// The files that hold cases.
    pub parts: Vec<Part>,
    /// The other files that were read.
    pub read: Vec<String>,
    /// The names that suites give themselves, each with its directory.
    pub(super) names: Vec<(String, String)>,
    ids: HashMap<String, usize>,
}

impl Catalogue {
    /// Adds a file of cases, freeing each as soon as `read` has made an entry of it.
    pub(super) fn add_part(
        &mut self,
        part: Part,
        source: &Source,
        cases: Vec<Json>,
        read: &dyn Fn(&Json) -> Result<Entry>,
    ) -> Result<()> {
        if let Some(case) = cases.get(MAX_CASES - self.entries.len()) {
            return Err(too_many_cases().at(source.place(case.start)));
        }
        self.entries.reserve(cases.len());
        self.ids.reserve(cases.len());
        let mut lines = Lines::default();
        for case in cases {
            let mut entry = read(&case)?;
            (entry.part, entry.line) = (self.parts.len(), lines.at(source, case.start));
            entry.bytes = source.saved_offset(case.start)..source.saved_offset(case.end);
            if let Some(first) = self.ids.insert(entry.id.clone(), self.entries.len()) {
                let Entry { id, file, line, .. } = &self.entries[first];
                let at = case.get("id").unwrap_or(&case).start;
                let error = source.error(at, format!("the id `{id}` is used twice"));
                return Err(error.help(format!("rename this case, or the one at {file}:{line}")));
            }
            self.entries.push(entry);
        }
        self.parts.push(part);
        Ok(())
    }
}

impl Plan {
    /// All cases of a layout.
    pub fn new(layout: Layout) -> Self {
        Self { layout, filter: Filter::default(), known_failures: None }
    }

    /// The manifest, glob or file.
    pub fn source(&self) -> &str {
        match &self.layout {
            Layout::Manifest(path) => path,
            Layout::Files(files) => &files.glob,
            Layout::List(list) => &list.file,
        }
    }

    /// Reads the suite, whose paths are relative to `root`. Blessing may begin a list of known
    /// failures, so only then may that file be absent.
    pub fn load(&self, root: &Path, blessing: bool) -> Result<Catalogue> {
        let mut catalogue = Catalogue::default();
        match &self.layout {
            Layout::Manifest(path) => {
                manifest::load(root, path, &mut catalogue)?;
                catalogue.census = Census::of(&catalogue.entries);
            }
            Layout::Files(files) => files.load(root, &mut catalogue)?,
            Layout::List(list) => list.read(&Source::read(root, &list.file)?, &mut catalogue)?,
        }
        catalogue.ids = HashMap::new();
        if catalogue.entries.is_empty() {
            return Err(SpecError::new(format!("`{}` has no cases", self.source())));
        }
        self.check_expected_is_used(root, &catalogue.entries)?;
        if let Some(path) = &self.known_failures {
            if root.join(path).exists() {
                known::mark(&Source::read(root, path)?, &mut catalogue.entries)?;
                catalogue.read.push(path.clone());
            } else if !blessing {
                let error = SpecError::new(format!("there is no file `{path}`"));
                return Err(error.help("`SPECMILL=bless` starts the list from the cases that fail"));
            }
        }
        self.filter.apply(&mut catalogue)?;
        Ok(catalogue)
    }

    /// Beside `expect`, a slip in `expected` would leave every answer unread.
    fn check_expected_is_used(&self, root: &Path, entries: &[Entry]) -> Result<()> {
        let (Layout::Files(Files { expected: Some(place), expect: Some(_), .. })
        | Layout::List(List { expected: Some(place), expect: Some(_), .. })) = &self.layout
        else {
            return Ok(());
        };
        for entry in entries {
            match &entry.expected {
                Expected::Whole(_) => return Ok(()),
                Expected::File { path, .. } if root.join(path).exists() => return Ok(()),
                _ => {}
            }
        }
        let error = SpecError::new(format!("no case has an expected answer at `{place}`"));
        Err(error
            .help("correct `expected`, or remove it if `expect` is all that these cases check"))
    }
}

impl Filter {
    fn apply(&self, catalogue: &mut Catalogue) -> Result<()> {
        let Catalogue { entries, names, .. } = catalogue;
        let mut directories = Vec::new();
        for suite in &self.suites {
            let first = directories.len();
            directories.push(suite.trim_start_matches("./").trim_end_matches('/'));
            for (name, directory) in &*names {
                if name == suite {
                    directories.push(directory);
                }
            }
            if !entries.iter().any(|entry| is_in(entry, &directories[first..])) {
                return Err(absent("suite", suite, entries, &|entry| {
                    std::slice::from_ref(&entry.suite)
                }));
            }
        }
        if let Some(id) = &self.id
            && !entries.iter().any(|entry| entry.id == *id)
        {
            return Err(absent("id", id, entries, &|entry| std::slice::from_ref(&entry.id)));
        }
        let has_tag = |entry: &Entry| entry.tags.iter().any(|tag| self.tags.contains(tag));
        if let Some(tag) = self.tags.first()
            && !entries.iter().any(has_tag)
        {
            return Err(absent("tag", tag, entries, &|entry| &entry.tags));
        }
        if let Some(level @ (0 | 5..)) = self.level {
            return Err(SpecError::new(format!("there is no level {level}; choose from 1 to 4")));
        }
        entries.retain(|entry| {
            (self.suites.is_empty() || is_in(entry, &directories))
                && (self.tags.is_empty() || has_tag(entry))
                && self.level.is_none_or(|level| levels::lowest(&entry.suite) <= level)
                && self.id.as_ref().is_none_or(|id| entry.id == *id)
        });
        if entries.is_empty() {
            return Err(SpecError::new("no case matches all of the filters; loosen one".into()));
        }
        Ok(())
    }
}

fn is_in(entry: &Entry, directories: &[&str]) -> bool {
    directories.iter().any(|directory| is_under(&entry.suite, directory))
}

fn absent(
    what: &str,
    given: &str,
    entries: &[Entry],
    of: &dyn Fn(&Entry) -> &[String],
) -> SpecError {
    let (mut known, mut seen) = (Vec::new(), HashMap::new());
    for entry in entries {
        for name in of(entry) {
            if !name.is_empty() && seen.insert(name.as_str(), known.len()).is_none() {
                known.push(name.as_str());
            }
        }
    }
    SpecError::new(format!("no case has the {what} `{given}`")).help(suggest::advice(given, &known))
}

pub(super) fn too_many_cases() -> SpecError {
    SpecError::new(format!("this suite has more than the limit of {MAX_CASES} cases"))
}

pub(super) fn expects_nothing() -> SpecError {
    SpecError::new("these cases expect nothing, so any answer would pass".into())
        .help("say where each answer is with `expected`, or what holds of all with `expect`")
}
