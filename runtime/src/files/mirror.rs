//! Blesses an expected folder.

use std::fs;
use std::path::{Path, PathBuf};

use specmill_formats::exact::{Expected, Form, Placeholders};
use specmill_formats::source;

use super::cannot;
use super::check::{check_entry, expectation, read};
use super::tree::{self, Entry, KEEP_FILE, Kind};
use crate::Failure;
use crate::platform::links;
use crate::support::rewrite::{Rewrite, announce};
use crate::support::settings::package_root;

/// The files and folders that a program is given, which blessing must not write to.
#[derive(Default)]
pub(crate) struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// Adds a fixture, and whatever its links lead to.
    pub(crate) fn add(&mut self, fixture: &Path) {
        self.0.push(resolved(fixture));
        for entry in tree::list(fixture).unwrap_or_default() {
            if let Kind::Link(_) = entry.kind {
                self.0.push(resolved(&fixture.join(entry.path)));
            }
        }
    }

    pub(crate) fn hold(&self, path: &Path) -> bool {
        let path = resolved(path);
        self.0.iter().any(|input| path.starts_with(input))
    }
}

/// A path without links, whose last parts need not exist.
fn resolved(path: &Path) -> PathBuf {
    match (fs::canonicalize(path), path.parent(), path.file_name()) {
        (Ok(resolved), ..) => resolved,
        (_, Some(folder), Some(name)) => resolved(folder).join(name),
        _ => path.to_owned(),
    }
}

/// Rewrites the files of `model` that differ from those in `folder`, and adds those that it lacks
/// and that `is_due` by their names. It removes nothing, and leaves alone a model that would still
/// fail: that may be a mistyped path to the user's own files.
pub(crate) fn mirror(
    folder: &Path,
    model: &Path,
    is_due: &dyn Fn(&str) -> bool,
    inputs: &Inputs,
    placeholders: &Placeholders,
) -> Result<(), Failure> {
    let mut stale = Vec::new();
    for entry in if model.exists() { tree::list(model)? } else { Vec::new() } {
        if check_entry(folder, model, &entry, placeholders).is_err() {
            if !(matches!(entry.kind, Kind::File) && folder.join(&entry.path).is_file()) {
                return Ok(());
            }
            stale.push(entry);
        }
    }
    for entry in tree::list(folder)? {
        if fs::symlink_metadata(model.join(&entry.path)).is_err() && is_due(&entry.name()) {
            stale.push(entry);
        }
    }
    if let Some(entry) = stale.iter().find(|entry| inputs.hold(&model.join(&entry.path))) {
        return Err(Failure::new(format!("`{}` differs", entry.name()))
            .note("this was not blessed: what is expected is an input of the case too"));
    }
    if stale.is_empty() && model.exists() {
        return Ok(());
    }
    for entry in &stale {
        copy_entry(folder, model, entry, placeholders)?;
    }
    if stale.is_empty() {
        Rewrite::lock(&model.join(KEEP_FILE))?.replace(b"")?;
    }
    announce(&model.strip_prefix(package_root()).unwrap_or(model).to_string_lossy());
    Ok(())
}

fn copy_entry(
    folder: &Path,
    model: &Path,
    entry: &Entry,
    placeholders: &Placeholders,
) -> Result<(), Failure> {
    let (name, path) = (entry.name(), model.join(&entry.path));
    let made = match &entry.kind {
        Kind::Folder if tree::list(&folder.join(&name))?.is_empty() => {
            return Rewrite::lock(&path.join(KEEP_FILE))?.replace(b"");
        }
        Kind::Folder => fs::create_dir_all(&path),
        Kind::Link(target) => fs::create_dir_all(model).and_then(|()| links::create(target, &path)),
        Kind::File | Kind::Keep => {
            let (mut new, rewrite) = (expectation(read(folder, &name)?), Rewrite::lock(&path)?);
            if new.form == Form::Text {
                let old =
                    Expected { form: Form::Text, contents: fs::read(&path).unwrap_or_default() };
                let pattern = old.revised(&name, &new.contents, placeholders)?.contents;
                let crlf = source::has_crlf(&old.contents);
                new.contents =
                    source::with_line_ends(&String::from_utf8_lossy(&pattern), crlf).into();
            }
            return rewrite.replace(&new.contents);
        }
    };
    made.map_err(|error| cannot("make", &path, &error))
}
