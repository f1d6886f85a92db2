//! Suites that are a glob of input files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::fields::Result;
use super::{Catalogue, Entry, Expected, MAX_CASES, join, split};
use crate::json::Json;
use crate::source::SpecError;

/// As in a shell, a wildcard passes over hidden files, such as an editor's drafts.
const AS_A_SHELL: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// A glob of input files.
#[derive(Clone, Default)]
pub struct Files {
    /// The pattern.
    pub glob: String,
    /// The name of the file, beside an input, that holds its expected answer.
    pub expected: Option<String>,
    /// The keys, as JSON, that must hold of an input with no expected file.
    pub expect: Option<String>,
}

impl Files {
    /// The folder that has no wildcard, which ids are relative to, and the rest of the pattern.
    fn parts(&self) -> (&str, &str) {
        let wildcard = self.glob.find(['*', '?', '[']).unwrap_or(self.glob.len());
        let (folder, name) = split(&self.glob[..wildcard]);
        (folder, &self.glob[wildcard - name.len()..])
    }

    /// What a test is named after: an input's name, less an extension that all inputs share.
    pub fn label<'a>(&self, id: &'a str) -> &'a str {
        let (name, extension) = (split(id).1, self.glob.rfind('.').map(|dot| &self.glob[dot..]));
        extension.and_then(|extension| name.strip_suffix(extension)).unwrap_or(name)
    }

    pub(super) fn keys(&self) -> Result<Option<Json>> {
        self.expect.as_deref().map(Expected::parse_keys).transpose()
    }

    pub(super) fn entry(&self, id: &str, keys: Option<&Json>) -> Result<Entry> {
        let file = join(self.parts().0, id);
        let expected = match (&self.expected, keys) {
            (Some(name), _) => {
                Expected::File { path: beside(&file, name)?, otherwise: keys.cloned() }
            }
            (None, Some(keys)) => Expected::Keys(keys.clone()),
            (None, None) => return Err(super::plan::expects_nothing()),
        };
        let (suite, name) = split(id);
        let given = Json::object().with("input", Json::object().with("file", Json::string(name)));
        Ok(Entry { suite: suite.to_owned(), ..Entry::new(id, &file, given, expected) })
    }

    pub(super) fn load(&self, root: &Path, catalogue: &mut Catalogue) -> Result<()> {
        let (keys, mut entries) = (self.keys()?, Vec::new());
        for id in self.find(root)? {
            entries.push(self.entry(&id, keys.as_ref())?);
        }

        // A wide glob also matches the expected files, which are not inputs.
        let mut owners: HashMap<String, usize> = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            if let Expected::File { path, .. } = &entry.expected
                && *path != entry.file
            {
                owners.insert(path.clone(), index);
            }
        }
        for entry in entries {
            if owners.contains_key(&entry.file) {
                continue;
            }
            if matches!(&entry.expected, Expected::File { path, .. } if *path == entry.file) {
                let error =
                    SpecError::new(format!("`{}` would be its own expected file", entry.file));
                return Err(error.help("narrow the glob, or give expected files another name, such as `{stem}.expected.json`"));
            }
            catalogue.entries.push(entry);
        }
        Ok(())
    }

    /// The ids of the files that match now, in order.
    fn find(&self, root: &Path) -> Result<Vec<String>> {
        let (base, rest) = self.parts();
        let rest = if rest.ends_with("**") { format!("{rest}/*") } else { rest.to_owned() };
        let pattern = Pattern::new(&rest).map_err(|error| {
            SpecError::new(format!("`{}` is not a glob: {}", self.glob, error.msg))
        })?;
        let depth = if rest.contains("**") { usize::MAX } else { rest.matches('/').count() };
        let mut walk = Walk { pattern, links: Vec::new(), found: Vec::new() };
        let folder = root.join(base).join(".");
        if folder.is_dir() {
            walk.folder(&folder, "", depth)?;
        }
        if walk.found.is_empty() {
            return Err(SpecError::new(format!("no file matches `{}`", self.glob)));
        }
        walk.found.sort_unstable();
        Ok(walk.found)
    }
}

fn beside(input: &str, template: &str) -> Result<String> {
    let (folder, name) = split(input);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match super::checks::fill(template, &[("stem", stem), ("name", name)]) {
        (filled, None) => Ok(join(folder, &filled)),
        (_, Some(unknown)) => Err(SpecError::new(format!("`{{{unknown}}}` is not a placeholder"))
            .help("write `{stem}` for the input's name without its extension, or `{name}` for all of it")),
    }
}

/// The glob crate's own walk passes over names that are not UTF-8, and follows links in circles.
struct Walk {
    pattern: Pattern,
    /// Where the links that led here point.
    links: Vec<PathBuf>,
    found: Vec<String>,
}

impl Walk {
    fn folder(&mut self, folder: &Path, id: &str, depth: usize) -> Result<()> {
        let unreadable =
            |error| SpecError::new(format!("cannot read `{}`: {error}", folder.display()));
        for item in fs::read_dir(folder).map_err(unreadable)? {
            let item = item.map_err(unreadable)?;
            let kind = item.file_type().map_err(unreadable)?;
            let id = join(id, &item.file_name().to_string_lossy());
            if kind.is_dir() || (kind.is_symlink() && item.path().is_dir()) {
                // A hidden folder, such as `.git`, matches only a pattern that spells its dot.
                let is_hidden = split(&id).1.starts_with('.');
                if depth == 0
                    || (is_hidden
                        && !self.pattern.as_str().split('/').any(|part| part.starts_with('.')))
                {
                    continue;
                }
                let outer = self.links.len();
                if kind.is_symlink() {
                    let target = fs::canonicalize(item.path()).map_err(unreadable)?;
                    if self.links.contains(&target)
                        || fs::canonicalize(folder).map_err(unreadable)?.starts_with(&target)
                    {
                        continue;
                    }
                    self.links.push(target);
                }
                self.folder(&item.path(), &id, depth - 1)?;
                self.links.truncate(outer);
            } else if self.pattern.matches_with(&id, AS_A_SHELL) {
                if id.contains('\u{fffd}') && item.path().to_str().is_none() {
                    return Err(SpecError::new(format!(
                        "the name of `{id}` is not UTF-8; rename it"
                    )));
                }
                if self.found.len() == MAX_CASES {
                    return Err(super::plan::too_many_cases());
                }
                self.found.push(id);
            }
        }
        Ok(())
    }
}
