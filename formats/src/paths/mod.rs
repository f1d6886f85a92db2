//! Paths as specs write them: relative to the package root, with `/`, and perhaps with wildcards.

mod name;

use std::fs;
use std::path::{Path, PathBuf};

use crate::source::SpecError;

type Result<T> = std::result::Result<T, SpecError>;

const MAX_FILES: usize = 1_000_000;
const WILDCARDS: [char; 3] = ['*', '?', '['];

/// `name` as seen from where `folder` is named, with `/` on every system.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || std::path::Path::new(name).is_absolute() {
        name.to_owned()
    } else {
        format!("{}/{name}", folder.trim_end_matches('/'))
    }
}

/// The folder of a path, and its last part.
pub(crate) fn split(path: &str) -> (&str, &str) {
    match path.rfind(std::path::is_separator) {
        Some(at) => (&path[..at.max(1)], &path[at + 1..]),
        None => ("", path),
    }
}

/// A pattern for the names of files.
pub struct Glob<'a>(pub &'a str);

impl Glob<'_> {
    /// Whether it has a wildcard, and is not simply the name of a file.
    pub fn is_pattern(&self, root: &Path) -> bool {
        self.0.contains(WILDCARDS) && !root.join(self.0).is_file()
    }

    /// The paths of the files that match now, in order. There is at least one.
    pub fn paths(&self, root: &Path) -> Result<Vec<String>> {
        let mut paths = self.find(root)?;
        for path in &mut paths {
            *path = join(self.folder(), path);
        }
        Ok(paths)
    }

    /// The folder above its first wildcard.
    pub(crate) fn folder(&self) -> &str {
        self.parts().0
    }

    fn parts(&self) -> (&str, &str) {
        let wildcard = self.0.find(WILDCARDS).unwrap_or(self.0.len());
        let (folder, name) = split(&self.0[..wildcard]);
        (folder, &self.0[wildcard - name.len()..])
    }

    /// The files that match now, in order, relative to the [`folder`](Self::folder).
    pub(crate) fn find(&self, root: &Path) -> Result<Vec<String>> {
        let (base, rest) = self.parts();
        let mut parts: Vec<&str> = rest.split(std::path::is_separator).collect();
        parts.retain(|part| !matches!(*part, "" | "."));
        if parts.last() == Some(&"**") {
            parts.push("*");
        }
        for part in &parts {
            if let Some(cause) = name::fault(part) {
                return Err(SpecError::new(format!("`{}` is not a glob: {cause}", self.0)));
            }
        }
        let mut walk = Walk { parts, links: Vec::new(), found: Vec::new() };
        let folder = root.join(base).join(".");
        if folder.is_dir() {
            walk.folder(&folder, "", &[0])?;
        }
        if walk.found.is_empty() {
            return Err(SpecError::new(format!("no file matches `{}`", self.0)));
        }
        walk.found.sort_unstable();
        Ok(walk.found)
    }
}

struct Walk<'a> {
    /// What is between the slashes of the glob.
    parts: Vec<&'a str>,
    /// Where the links that led here point.
    links: Vec<PathBuf>,
    found: Vec<String>,
}

impl Walk<'_> {
    /// The indexes of the parts that are due after this name, given those that were due for it.
    fn step(&self, due: &[usize], name: &str) -> Vec<usize> {
        let (mut next, mut is_due) = (Vec::new(), false);
        for (index, &part) in self.parts.iter().enumerate() {
            is_due |= due.contains(&index);
            if is_due && name::matches(part, name) {
                next.push(if part == "**" { index } else { index + 1 });
            }
            // `**` can stand for no folder at all.
            is_due &= part == "**";
        }
        next
    }

    fn folder(&mut self, folder: &Path, id: &str, due: &[usize]) -> Result<()> {
        let unreadable =
            |error| SpecError::new(format!("cannot read `{}`: {error}", folder.display()));
        for item in fs::read_dir(folder).map_err(unreadable)? {
            let item = item.map_err(unreadable)?;
            let kind = item.file_type().map_err(unreadable)?;
            let id = join(id, &item.file_name().to_string_lossy());
            let next = self.step(due, split(&id).1);
            if kind.is_dir() || (kind.is_symlink() && item.path().is_dir()) {
                if next.first().is_none_or(|&index| index == self.parts.len()) {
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
                self.folder(&item.path(), &id, &next)?;
                self.links.truncate(outer);
            } else if next.last() == Some(&self.parts.len()) {
                if id.contains('\u{fffd}') && item.path().to_str().is_none() {
                    return Err(SpecError::new(format!(
                        "the name of `{id}` is not UTF-8; rename it"
                    )));
                }
                if self.found.len() == MAX_FILES {
                    let message = format!("more than the limit of {MAX_FILES} files match");
                    return Err(SpecError::new(message));
                }
                self.found.push(id);
            }
        }
        Ok(())
    }
}
