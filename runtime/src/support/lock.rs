//! A lock that holds against other threads and processes alike.

use std::fs::File;
use std::io;
use std::path::Path;

/// Held until it is dropped, or the process ends.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock of a file or folder that exists. It keeps nobody from reading or writing.
    pub(crate) fn wait(path: &Path) -> io::Result<Self> {
        let file = if cfg!(unix) {
            File::open(path)?
        } else {
            // Here a folder cannot be opened, and a file's lock would shut out its readers.
            let path = std::fs::canonicalize(path)?;
            let name = specmill_formats::hash::stable(path.as_os_str().as_encoded_bytes());
            File::create(std::env::temp_dir().join(format!("specmill-{name:x}.lock")))?
        };
        file.lock()?;
        Ok(Self { _file: file })
    }
}
