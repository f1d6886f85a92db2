//! Where the executables of a spec are. `PATH` is never searched: a system's program of the same
//! name must not pass for a missing one.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use specmill::{Failure, Program};

use super::discover::Found;

const BUILD_TIMEOUT: Duration = Duration::from_secs(3600);

pub(super) enum Executables {
    Folder(PathBuf),
    /// The binaries that Cargo has just built, by name.
    Built(HashMap<String, PathBuf>),
    Unknown(Failure),
}

/// Builds each Cargo package once.
#[derive(Default)]
pub(super) struct Finder(HashMap<PathBuf, Arc<Executables>>);

impl Finder {
    pub(super) fn of(&mut self, found: &Found, bin_dir: Option<&Path>) -> Arc<Executables> {
        if let Some(folder) = bin_dir.or(found.scripts.as_deref()) {
            return Arc::new(Executables::Folder(folder.to_owned()));
        }
        let mut manifests = found.spec.ancestors().map(|folder| folder.join("Cargo.toml"));
        let Some(manifest) = manifests.find(|manifest| manifest.is_file()) else {
            let failure = Failure::new("the spec is in no Cargo package or Python environment")
                .help("say where its executables are with `--bin-dir`, or pass `--spec-only`");
            return Arc::new(Executables::Unknown(failure));
        };
        let built =
            |manifest: &PathBuf| Arc::new(build(manifest).unwrap_or_else(Executables::Unknown));
        Arc::clone(self.0.entry(manifest).or_insert_with_key(built))
    }
}

/// Only a build tells where the binaries are, and makes sure that they are not stale.
fn build(manifest: &Path) -> Result<Executables, Failure> {
    let cargo = Program::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--workspace", "--bins", "--message-format=json-render-diagnostics"])
        .current_dir(manifest.parent().unwrap_or(manifest));
    let output = cargo.run().stdin("").timeout(BUILD_TIMEOUT).try_output()?;
    if output.code() != Some(0) {
        return Err(Failure::new(format!("`cargo build` {}", output.ending()))
            .tail("stderr", &String::from_utf8_lossy(output.stderr_bytes())));
    }
    let mut binaries = HashMap::new();
    for line in String::from_utf8_lossy(output.stdout_bytes()).lines() {
        let message: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
        if let (Some(name), Some(path)) =
            (message["target"]["name"].as_str(), message["executable"].as_str())
        {
            binaries.insert(name.to_owned(), path.into());
        }
    }
    Ok(Executables::Built(binaries))
}

impl Executables {
    pub(super) fn find(&self, name: &str) -> Result<Program, Failure> {
        match self {
            Self::Folder(folder) => {
                let file = format!("{name}{}", env::consts::EXE_SUFFIX);
                let path = folder.join(&file);
                // A name with a slash in it would lead out of the folder.
                if path.file_name().is_some_and(|found| *found == *file) && path.is_file() {
                    return Ok(Program::new(path));
                }
                Err(Failure::new(format!(
                    "there is no executable `{file}` in `{}`",
                    folder.display()
                )))
            }
            Self::Built(binaries) => binaries.get(name).map(Program::new).ok_or_else(|| {
                Failure::new(format!("Cargo builds no binary `{name}` in this workspace"))
            }),
            Self::Unknown(failure) => Err(failure.clone()),
        }
    }
}
