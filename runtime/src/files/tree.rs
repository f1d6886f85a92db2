//! Lists a folder, and keeps names inside it.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::cannot;
use crate::Failure;

/// The empty file that lets git hold a folder. It is neither copied nor expected.
pub(super) const KEEP_FILE: &str = ".keep";

pub(super) enum Kind {
    File,
    /// An empty [`KEEP_FILE`].
    Keep,
    Folder,
    Link(PathBuf),
}

pub(super) struct Entry {
    /// Relative to the listed folder.
    pub(super) path: PathBuf,
    pub(super) kind: Kind,
}

impl Entry {
    /// The path with `/` between its parts, and after a folder.
    pub(super) fn name(&self) -> String {
        let name = self.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if matches!(self.kind, Kind::Folder) { name + "/" } else { name }
    }
}

/// Everything under `root`, each folder before what is in it. Links are not followed.
pub(super) fn list(root: &Path) -> Result<Vec<Entry>, Failure> {
    let mut entries = Vec::new();
    add(root, Path::new(""), &mut entries).map_err(|error| cannot("read", root, &error))?;
    Ok(entries)
}

fn add(root: &Path, folder: &Path, entries: &mut Vec<Entry>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let (path, kind) = (folder.join(entry.file_name()), entry.file_type()?);
        if kind.is_dir() {
            entries.push(Entry { path: path.clone(), kind: Kind::Folder });
            add(root, &path, entries)?;
        } else if kind.is_symlink() {
            entries.push(Entry { path, kind: Kind::Link(fs::read_link(entry.path())?) });
        } else if entry.file_name() == KEEP_FILE && entry.metadata()?.len() == 0 {
            entries.push(Entry { path, kind: Kind::Keep });
        } else {
            entries.push(Entry { path, kind: Kind::File });
        }
    }
    Ok(())
}

/// Whether a link at this relative path leads to somewhere in the same tree. It may climb only at
/// its start, since `..` after another link could lead anywhere.
pub(super) fn stays_inside(link: &Path, target: &Path) -> bool {
    let mut may_climb = link.components().count() - 1;
    for part in target.components() {
        match part {
            Component::ParentDir if may_climb > 0 => may_climb -= 1,
            Component::Normal(_) => may_climb = 0,
            Component::CurDir => {}
            _ => return false,
        }
    }
    true
}
