//! Replaces a user's file so that neither a crash, a full disk nor another test can damage it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use specmill_formats::visible;

use super::lock::Lock;
use crate::Failure;

/// The right to rewrite one file, held against all other threads and processes until it is dropped.
pub(crate) struct Rewrite {
    path: PathBuf,
    _lock: Lock,
}

impl Rewrite {
    /// Waits for the right to rewrite `path`, which need not exist; its folder is made. Read the
    /// file only after this. Files of one folder share a lock, so hold one at a time.
    pub(crate) fn lock(path: &Path) -> Result<Self, Failure> {
        Self::try_lock(path).map_err(|error| cannot_write(path, &error))
    }

    fn try_lock(path: &Path) -> io::Result<Self> {
        // Through a symbolic link, it is the target that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // A lock on the file itself would be lost when the file is replaced.
        let lock = Lock::wait(folder)?;
        Ok(Self { path, _lock: lock })
    }

    /// Replaces the whole file at once, keeping its permissions. Equal contents leave it untouched.
    pub(crate) fn replace(&self, contents: &[u8]) -> Result<(), Failure> {
        if fs::read(&self.path).is_ok_and(|old| old == contents) {
            return Ok(());
        }
        // The name is fixed, so the next rewrite clears away what a killed one left.
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let draft = self.path.with_file_name(format!(".{name}.specmill-draft"));
        self.write_through(&draft, contents).map_err(|error| {
            let _ = fs::remove_file(&draft);
            cannot_write(&self.path, &error)
        })
    }

    fn write_through(&self, draft: &Path, contents: &[u8]) -> io::Result<()> {
        let _ = fs::remove_file(draft);
        let mut file = File::create_new(draft)?;
        if let Ok(old) = fs::metadata(&self.path) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(contents)?;
        file.sync_all()?;
        fs::rename(draft, &self.path)
    }
}

/// Tells the user what blessing has rewritten.
pub(crate) fn announce(what: &str) {
    // Not `eprintln!`, which libtest hides when the test passes.
    let _ = io::stderr().write_all(format!("blessed {}\n", visible::inline(what)).as_bytes());
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot write `{}`: {error}", path.display()))
        .note("the file is as it was")
}
