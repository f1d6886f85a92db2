//! Suites laid out as PTA Standards lays them out: a manifest, and a `tests.json` in each of its
//! directories.

use std::collections::HashMap;
use std::path::Path;

use super::expected::{self, RULED_KEYS};
use super::fields::{Fields, Result, take_items};
use super::{Catalogue, Entry, Expected, Input, join, split};
use crate::json::{Decimal, Json, Kind};
use crate::source::Source;

const MANIFEST_KEYS: &[&str] = &[
    "format",
    "version",
    "test_directories",
    "description",
    "metadata",
    "dependencies",
    "configuration",
];
const CASE_KEYS: &[&str] = &[
    "id",
    "description",
    "input",
    "expected",
    "tags",
    "spec_ref",
    "source",
    "target",
    "skip",
    "skip_reason",
];

/// A manifest's `configuration`.
#[derive(Clone, Default)]
pub struct Settings {
    /// The deadline of each case.
    pub timeout_ms: Option<u64>,
    /// Whether only one case may run at a time.
    pub serial: bool,
    /// How far an amount in `balance` may be off: a decimal.
    pub tolerance: Option<String>,
}

impl Settings {
    fn read(fields: Fields<'_>, json: &Json) -> Result<Self> {
        fields.spelling(json, "configuration", &["timeout_ms", "parallel", "decimal_tolerance"])?;
        let serial = fields.flag(json, "parallel")? == Some(false);
        let mut settings = Self { serial, ..Self::default() };
        if let Some(timeout) = json.get("timeout_ms") {
            settings.timeout_ms = timeout.as_u64();
            if settings.timeout_ms.unwrap_or(0) == 0 {
                return Err(fields.must_be(timeout, "timeout_ms", "a whole number above 0"));
            }
        }
        if let Some(tolerance) = json.get("decimal_tolerance") {
            if Decimal::from_json(tolerance).is_none_or(|tolerance| tolerance.is_negative()) {
                let what = "a decimal that is not negative, such as \"0.01\"";
                return Err(fields.must_be(tolerance, "decimal_tolerance", what));
            }
            settings.tolerance = Some(tolerance.to_text());
        }
        Ok(settings)
    }
}

pub(super) fn load(root: &Path, path: &str, catalogue: &mut Catalogue) -> Result<()> {
    let source = Source::read(root, path)?;
    let (fields, manifest) = (Fields(&source), Json::parse(&source)?);
    catalogue.read.push(path.to_owned());
    if manifest.get("test_directories").is_none() && manifest.get("format").is_none() {
        let error = fields.error(&manifest, "this is not a manifest".into());
        return Err(error.help(
            "name the file that has `test_directories`; a plain list of cases is read by `cases`",
        ));
    }
    fields.spelling(&manifest, "manifest", MANIFEST_KEYS)?;
    let format = fields.required_string(&manifest, "format")?;
    fields.required(&manifest, "version")?;
    if let Some(configuration) = manifest.get("configuration") {
        catalogue.settings = Settings::read(fields, configuration)?;
    }
    let mut seen: HashMap<String, usize> = HashMap::new();
    for listed in
        fields.strings(fields.required(&manifest, "test_directories")?, "test_directories")?
    {
        let written = listed.as_str().unwrap_or_default();
        let directory = match written.trim_start_matches("./").trim_end_matches('/') {
            "." => "",
            directory => directory,
        };
        let file = join(split(path).0, &join(directory, "tests.json"));
        if seen.insert(file.clone(), 0).is_some() {
            return Err(fields.error(listed, format!("`{written}` is listed twice; remove one")));
        }
        if !root.join(&file).exists() {
            let error =
                fields.error(listed, format!("the directory `{written}` has no `tests.json`"));
            return Err(error.help(format!("add `{file}`, or take the directory off this list")));
        }
        Part { file, directory: directory.to_owned(), format: format.to_owned() }
            .load(root, catalogue)?;
    }
    Ok(())
}

/// A file of cases: a manifest's `tests.json`, or a plain list.
#[derive(Clone, Default)]
pub struct Part {
    /// Its path.
    pub file: String,
    /// Its directory, as the manifest lists it.
    pub(super) directory: String,
    /// The manifest's format.
    pub(super) format: String,
}

impl Part {
    fn load(&self, root: &Path, catalogue: &mut Catalogue) -> Result<()> {
        let source = Source::read(root, &self.file)?;
        let (fields, mut suite) = (Fields(&source), Json::parse(&source)?);
        fields.spelling(&suite, "tests.json", &["suite", "description", "tests"])?;
        if let Some(name) = fields.optional_string(&suite, "suite")? {
            catalogue.names.push((name.to_owned(), self.directory.clone()));
        }
        let tests = fields.required(&suite, "tests")?;
        if tests.items().is_none() {
            return Err(fields.must_be(tests, "tests", "a list of cases"));
        }
        let cases = suite.pointer_mut("/tests").map(take_items).unwrap_or_default();
        catalogue.add_part(self.clone(), &source, cases, &|case| {
            let entry = self.entry(&source, case)?;
            if let (Input::File(path), None) = (entry.input(), &entry.skip)
                && !root.join(&path).is_file()
            {
                let name = case.pointer("/input/file").or(case.pointer("/source/file"));
                let error =
                    fields.error(name.unwrap_or(case), format!("there is no file `{path}`"));
                return Err(
                    error.help("a case's file is relative to the folder of its `tests.json`")
                );
            }
            Ok(entry)
        })
    }

    /// Checks one case of a `tests.json`.
    pub(super) fn entry(&self, source: &Source, case: &Json) -> Result<Entry> {
        let fields = Fields(source);
        let Some(members) = case.members() else {
            return Err(fields.error(case, "a case must be an object".into()));
        };
        let mut given = Vec::with_capacity(1);
        for member in members {
            let key = member.key.as_str();
            if matches!(key, "input" | "source" | "target") {
                given.push(member.clone());
            } else if let Some(home) = home_of(key) {
                let error = fields.0.error(member.start, format!("`{key}` has no effect here"));
                return Err(error.help(format!("move it into {home}")));
            }
        }
        fields.spelling(case, "case", CASE_KEYS)?;
        let id = fields.id(fields.required(case, "id")?)?;
        let description = fields.required_string(case, "description")?;
        let format = input_format(fields, case)?.unwrap_or(&self.format);
        let expected = Expected::Keys(expected::keys(fields, fields.required(case, "expected")?)?);

        let mut entry = Entry::new(&id, &self.file, Json::new(Kind::Object(given)), expected);
        (entry.suite, entry.description) = (self.directory.clone(), description.to_owned());
        entry.format = Some(format.to_owned());
        if let Some(tags) = case.get("tags") {
            for tag in fields.strings(tags, "tags")? {
                entry.tags.push(tag.to_text());
            }
        }
        if fields.flag(case, "skip")? == Some(true) {
            let reason = fields.optional_string(case, "skip_reason")?;
            entry.skip = Some(reason.unwrap_or("the suite skips this case").to_owned());
        }
        Ok(entry)
    }
}

/// Where a key belongs that has slipped out into the case itself, where nothing would check it.
fn home_of(key: &str) -> Option<&'static str> {
    match key {
        "query" => Some("`input` or `expected`"),
        "inline" | "files" => Some("`input`"),
        "directives" | "row_count" | "columns" | "warnings" => Some("`expected`"),
        _ => RULED_KEYS.contains(&key).then_some("`expected`"),
    }
}

/// Checks a case's `input` or `source`, and gives the format that a `source` names.
fn input_format<'j>(fields: Fields<'_>, case: &'j Json) -> Result<Option<&'j str>> {
    let (name, input) = match (case.get("input"), case.get("source")) {
        (Some(input), None) => ("input", input),
        (None, Some(source)) => ("source", source),
        _ => return Err(fields.error(case, "a case needs either `input` or `source`".into())),
    };
    fields.spelling(input, name, &["inline", "file", "files", "query", "format"])?;
    fields.optional_string(input, "query")?;
    let ways = [
        fields.optional_string(input, "inline")?.is_some(),
        fields.optional_string(input, "file")?.is_some(),
        input.get("files").is_some(),
    ];
    if !matches!(ways, [true, false, false] | [false, true, false] | [false, false, true]) {
        return Err(fields.error(
            input,
            format!("`{name}` needs one of `inline`, `file` and `files`, and only one"),
        ));
    }
    if let Some(files) = input.get("files") {
        check_files(fields, files)?;
    }
    if name == "input" {
        return Ok(None);
    }
    fields.required_string(fields.required(case, "target")?, "format")?;
    fields.required_string(input, "format").map(Some)
}

fn check_files(fields: Fields<'_>, files: &Json) -> Result<()> {
    let members = fields.object(files, "files")?;
    if members.is_empty() {
        return Err(fields.error(files, "`files` is empty; add the entry file".into()));
    }
    for file in members {
        let name = &file.key;
        fields.string(&file.value, name)?;
        // The rule is that of every system, so that a suite means the same on all of them.
        if name.contains(['\\', ':', '\0'])
            || name.split('/').any(|part| matches!(part, "" | ".."))
            || split(name).1 == "."
        {
            let error = fields.0.error(
                file.start,
                format!("`{name}` does not name a file inside the case's folder"),
            );
            return Err(error.help("write a relative name with `/`, and without `..`, `\\` or `:`"));
        }
    }
    Ok(())
}
