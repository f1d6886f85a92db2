//! Checks what a program left in its folder.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use specmill_formats::exact::{Expected, Form, Placeholders};
use specmill_formats::suggest;

use super::cannot;
use super::tree::{self, Entry, Kind};
use crate::Failure;
use crate::support::scratch::path_within;

/// The contents of a file that must be there.
pub(crate) fn read(folder: &Path, name: &str) -> Result<Vec<u8>, Failure> {
    let path = path_within(folder, name)?;
    match fs::metadata(&path) {
        Ok(found) if found.is_file() => fs::read(&path).map_err(|e| cannot("read", &path, &e)),
        // Reading a named pipe would wait for ever.
        Ok(_) => Err(Failure::new(format!("`{name}` is not a regular file"))),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(missing(folder, name)),
        Err(error) => Err(cannot("read", &path, &error)),
    }
}

/// Checks the contents of a file, or that a folder is there.
pub(crate) fn check_file(
    folder: &Path,
    name: &str,
    expected: &Expected,
    placeholders: &Placeholders,
) -> Result<(), Failure> {
    if !name.ends_with('/') {
        return expected.check(&format!("`{name}`"), &read(folder, name)?, placeholders);
    }
    if path_within(folder, name)?.is_dir() { Ok(()) } else { Err(missing(folder, name)) }
}

pub(crate) fn check_absent(folder: &Path, name: &str) -> Result<(), Failure> {
    let path = path_within(folder, name.trim_end_matches('/'))?;
    match fs::symlink_metadata(&path) {
        Ok(_) => Err(Failure::new(format!("`{name}` should be absent, and is there"))),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(())
        }
        Err(error) => Err(cannot("look for", &path, &error)),
    }
}

/// Checks that the folder holds nothing but these names and the folders above them.
pub(crate) fn check_no_others(folder: &Path, names: &[&str]) -> Result<(), Failure> {
    let mut others = Vec::new();
    for entry in others_in(folder, names)? {
        others.push(entry.name());
    }
    if others.is_empty() {
        return Ok(());
    }
    others.sort_unstable();
    Err(Failure::new(format!("the folder should not hold {}", listed(&others))))
}

fn others_in(folder: &Path, names: &[&str]) -> Result<Vec<Entry>, Failure> {
    let mut named: HashMap<&str, usize> = HashMap::new();
    for name in names {
        let name = name.trim_start_matches("./");
        named.insert(name, 0);
        for (at, _) in name.match_indices('/') {
            named.insert(&name[..=at], 0);
        }
    }
    let mut entries = tree::list(folder)?;
    entries.retain(|entry| !named.contains_key(entry.name().as_str()));
    Ok(entries)
}

/// Checks a folder against a `model` of it. Files that are text in the model are compared as text,
/// and the rest as bytes. Gives the model's names, for [`check_no_others`].
pub(crate) fn check_tree(
    folder: &Path,
    model: &Path,
    placeholders: &Placeholders,
) -> Result<Vec<String>, Failure> {
    let mut names = Vec::new();
    for entry in tree::list(model)? {
        check_entry(folder, model, &entry, placeholders)?;
        names.push(entry.name());
    }
    Ok(names)
}

pub(super) fn check_entry(
    folder: &Path,
    model: &Path,
    entry: &Entry,
    placeholders: &Placeholders,
) -> Result<(), Failure> {
    let name = entry.name();
    match &entry.kind {
        Kind::Keep => Ok(()),
        Kind::Folder => check_file(folder, &name, &"".into(), placeholders),
        Kind::File => check_file(folder, &name, &expectation(read(model, &name)?), placeholders),
        Kind::Link(target) if fs::read_link(folder.join(&name)).is_ok_and(|to| to == *target) => {
            Ok(())
        }
        Kind::Link(target) => {
            Err(Failure::new(format!("`{name}` should be a link to `{}`", target.display())))
        }
    }
}

pub(super) fn expectation(contents: Vec<u8>) -> Expected {
    let is_text = !contents.contains(&0) && std::str::from_utf8(&contents).is_ok();
    Expected { form: if is_text { Form::Text } else { Form::Bytes }, contents }
}

fn missing(folder: &Path, name: &str) -> Failure {
    let mut names = Vec::new();
    for entry in tree::list(folder).unwrap_or_default() {
        names.push(entry.name());
    }
    names.sort_unstable();
    Failure::new(format!("`{name}` is missing")).note(match names.len() {
        0 => "the folder is empty".to_owned(),
        _ => format!("the folder holds {}", listed(&names)),
    })
}

fn listed(names: &[String]) -> String {
    suggest::list(&names.iter().map(String::as_str).collect::<Vec<_>>())
}
