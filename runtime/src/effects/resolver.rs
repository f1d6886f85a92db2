//! Loads code or resources by `name@version`, as the effect `module.resolve`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use specmill_formats::effects::{EffectError, Reply, canonical};
use specmill_formats::source::Source;
use specmill_formats::suggest;

use super::Effects;
use crate::support::scratch::path_within;
use crate::support::settings::package_root;

const EFFECT: &str = "module.resolve";

/// What [`Effects::load`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// The text.
    pub source: String,
    /// It changes when the module is edited, so a cache can tell.
    pub marker: String,
}

/// Answers `module.resolve`: from the test's overrides first, and then from files.
///
/// The file of `greet@v1` is `greet@v1`, `greet@v1.*` or `greet@v1/program.*` in the folder. An
/// `alias:` before the name is ignored. Clones share their overrides, so a test can edit a module
/// while the program runs.
#[derive(Clone, Debug, Default)]
pub struct Resolver {
    folder: Option<PathBuf>,
    edits: Arc<Mutex<Edits>>,
}

#[derive(Debug, Default)]
struct Edits {
    sources: HashMap<String, String>,
    markers: HashMap<String, String>,
}

impl Resolver {
    /// A resolver for the files under `folder`. The default one has overrides alone.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().to_owned()), edits: Arc::default() }
    }

    /// Gives `source` for `spec`, whatever the folder holds.
    pub fn source(&self, spec: &str, source: &str) -> Self {
        self.edits().sources.insert(without_alias(spec).to_owned(), source.to_owned());
        self.clone()
    }

    /// Sets the marker of `spec`, to model an edit. By default it is the hash of the source.
    pub fn marker(&self, spec: &str, marker: &str) -> Self {
        self.edits().markers.insert(without_alias(spec).to_owned(), marker.to_owned());
        self.clone()
    }

    fn edits(&self) -> MutexGuard<'_, Edits> {
        self.edits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn resolve(&self, input: &Value) -> Reply {
        let spec = input["spec"].as_str().map(without_alias).unwrap_or_default();
        let is_versioned = spec
            .rsplit_once('@')
            .is_some_and(|(name, version)| !name.is_empty() && !version.is_empty());
        if !is_versioned {
            return Err(EffectError::new(
                "module_spec",
                "`spec` must be a string of the form `name@version`",
            ));
        }
        let edits = self.edits();
        let source = match edits.sources.get(spec) {
            Some(source) => source.clone(),
            None => self.read(spec)?,
        };
        let marker =
            edits.markers.get(spec).cloned().unwrap_or_else(|| canonical::hash(source.as_bytes()));
        Ok(json!({"marker": marker, "source": source}))
    }

    /// Messages name no folder, since they go into traces.
    fn read(&self, spec: &str) -> Result<String, EffectError> {
        let missing =
            || EffectError::new("module_not_found", format!("there is no module `{spec}`"));
        let folder = package_root().join(self.folder.as_ref().ok_or_else(missing)?);
        let path = path_within(&folder, spec).map_err(|_| {
            EffectError::new("module_spec", format!("`{spec}` leaves the folder of modules"))
        })?;
        let found = [path.clone(), path.join("program")].map(|stem| files_named(&stem));
        match found.into_iter().find(|files| !files.is_empty()).as_deref() {
            None => Err(missing()),
            Some([file]) => match Source::read(
                &folder,
                &file.strip_prefix(&folder).unwrap_or(file).to_string_lossy(),
            ) {
                Ok(source) => Ok(source.text().to_owned()),
                Err(error) => Err(EffectError::new(
                    "module_unreadable",
                    format!("`{spec}`: {}", error.message()),
                )),
            },
            Some(files) => {
                let names: Vec<&str> =
                    files.iter().filter_map(|file| file.file_name()?.to_str()).collect();
                Err(EffectError::new(
                    "module_ambiguous",
                    format!("`{spec}` could be {}", suggest::list(&names)),
                ))
            }
        }
    }
}

fn without_alias(spec: &str) -> &str {
    spec.split_once(':').map_or(spec, |(_, spec)| spec)
}

/// The files that are `stem`, with or without an extension. `a@v1.2` is not a file of `a@v1`.
fn files_named(stem: &Path) -> Vec<PathBuf> {
    let is_named = |file: &PathBuf| {
        let is_word = |extension: &str| extension.starts_with(char::is_alphabetic);
        let has_extension =
            file.extension().is_some_and(|extension| is_word(&extension.to_string_lossy()));
        (file == stem || has_extension && file.with_extension("") == stem) && file.is_file()
    };
    let entries = fs::read_dir(stem.parent().unwrap_or(stem)).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_named).collect();
    files.sort();
    files
}

impl Effects {
    /// Has `resolver` answer `module.resolve`.
    pub fn resolver(&self, resolver: &Resolver) -> Self {
        let resolver = resolver.clone();
        self.on(EFFECT, move |_, input| resolver.resolve(input))
    }

    /// Calls `module.resolve` with `{"spec": spec}`. It is recorded and replayed as any effect is.
    pub fn load(&self, spec: &str) -> Result<Module, EffectError> {
        let output = self.call(EFFECT, json!({"spec": spec}))?;
        let Some(source) = output["source"].as_str().or(output.as_str()) else {
            return Err(EffectError::new(
                "module_unreadable",
                format!("the answer for `{spec}` has no `source`"),
            ));
        };
        let marker = match &output["marker"] {
            Value::Null => canonical::hash(source.as_bytes()),
            Value::String(marker) => marker.clone(),
            marker => marker.to_string(),
        };
        Ok(Module { source: source.to_owned(), marker })
    }
}
