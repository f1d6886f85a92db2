//! A fresh private folder for one case. (tempfile would add a tenth to a cold build.)

use std::fs::{self, DirBuilder};
use std::hash::{BuildHasher, RandomState};
use std::path::{Component, Path, PathBuf};

use crate::Failure;

/// A folder that is removed when dropped, unless it is kept.
pub(crate) struct Scratch {
    path: PathBuf,
    kept: bool,
}

impl Scratch {
    pub(crate) fn new() -> Result<Self, Failure> {
        let parent = std::env::temp_dir();
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        // Resolved, so that it is the path that a program sees as its working directory.
        let resolved =
            if cfg!(unix) { fs::canonicalize(&parent) } else { std::path::absolute(&parent) };
        resolved
            .and_then(|parent| {
                let path =
                    parent.join(format!("specmill-{:016x}", RandomState::new().hash_one(())));
                builder.create(&path).map(|()| Self { path, kept: false })
            })
            .map_err(|error| {
                Failure::new(format!(
                    "cannot make a scratch folder in `{}`: {error}",
                    parent.display()
                ))
            })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a file, and the folders above it. A name that would leave this folder is refused.
    pub(crate) fn write(&self, name: &str, contents: &[u8]) -> Result<PathBuf, Failure> {
        let path = path_within(&self.path, name)?;
        let folders = match path.parent() {
            Some(parent) if parent != self.path => fs::create_dir_all(parent),
            _ => Ok(()),
        };
        match folders.and_then(|()| fs::write(&path, contents)) {
            Ok(()) => Ok(path),
            Err(error) => {
                Err(Failure::new(format!("cannot write `{name}` in the scratch folder: {error}")))
            }
        }
    }

    /// Leaves the folder for the user to look at, and says so in the failure.
    pub(crate) fn keep_for(&mut self, failure: Failure) -> Failure {
        self.kept = true;
        failure.note(format!("the folder is kept at {}", self.path.display()))
    }
}

/// The path of `name` in a case's folder. A name that would leave the folder is refused.
pub(crate) fn path_within(folder: &Path, name: &str) -> Result<PathBuf, Failure> {
    let descends = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if Path::new(name).components().all(descends) {
        Ok(folder.join(name))
    } else {
        Err(Failure::new(format!("the file name `{name}` leaves the scratch folder")))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.kept {
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}
