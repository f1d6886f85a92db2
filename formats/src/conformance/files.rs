//! Suites that are a glob of input files.

use std::collections::HashMap;
use std::path::Path;

use super::fields::Result;
use super::{Catalogue, Entry, Expected, join, split};
use crate::json::Json;
use crate::paths::Glob;
use crate::source::SpecError;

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
    /// What a test is named after: an input's name, less an extension that all inputs share.
    pub fn label<'a>(&self, id: &'a str) -> &'a str {
        let (name, extension) = (split(id).1, self.glob.rfind('.').map(|dot| &self.glob[dot..]));
        extension.and_then(|extension| name.strip_suffix(extension)).unwrap_or(name)
    }

    pub(super) fn keys(&self) -> Result<Option<Json>> {
        self.expect.as_deref().map(Expected::parse_keys).transpose()
    }

    pub(super) fn entry(&self, id: &str, keys: Option<&Json>) -> Result<Entry> {
        let file = join(Glob(&self.glob).folder(), id);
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
        for id in Glob(&self.glob).find(root)? {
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
}

fn beside(input: &str, template: &str) -> Result<String> {
    let (folder, name) = split(input);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match super::checks::fill(template, &[("stem", stem), ("name", name)]) {
        (filled, None) => Ok(join(folder, filled.trim_start_matches("./"))),
        (_, Some(unknown)) => Err(SpecError::new(format!("`{{{unknown}}}` is not a placeholder"))
            .help("write `{stem}` for the input's name without its extension, or `{name}` for all of it")),
    }
}
