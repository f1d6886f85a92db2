//! Paths as specs write them: relative to the package root, with `/`, and perhaps with wildcards.

use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::source::SpecError;

type Result<T> = std::result::Result<T, SpecError>;

const MAX_FILES: usize = 1_000_000;
const WILDCARDS: [char; 3] = ['*', '?', '['];

/// As in a shell, a wildcard passes over hidden files, such as an editor's drafts.
const AS_A_SHELL: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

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
        let rest = if rest.ends_with("**") { format!("{rest}/*") } else { rest.to_owned() };
        let pattern = Pattern::new(&rest).map_err(|error| {
            SpecError::new(format!("`{}` is not a glob: {}", self.0, error.msg))
        })?;
        let depth = if rest.contains("**") { usize::MAX } else { rest.matches('/').count() };
        let mut walk = Walk { pattern, links: Vec::new(), found: Vec::new() };
        let folder = root.join(base).join(".");
        if folder.is_dir() {
            walk.folder(&folder, "", depth)?;
        }
        if walk.found.is_empty() {
            return Err(SpecError::new(format!("no file matches `{}`", self.0)));
        }
        walk.found.sort_unstable();
        Ok(walk.found)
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
