//! Accounts and the host's name. A system without user ids has no accounts.

use std::path::{Path, PathBuf};

pub(crate) struct Account {
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) home: PathBuf,
}

#[cfg(unix)]
pub(crate) use unix::{current_id, find, hostname, owner_of};

#[cfg(unix)]
mod unix {
    use std::ffi::{CStr, CString, OsStr};
    use std::mem::MaybeUninit;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::MetadataExt;

    use super::{Account, Path};

    /// The effective user id.
    pub(crate) fn current_id() -> Option<u32> {
        // SAFETY: it takes nothing and cannot fail.
        Some(unsafe { libc::geteuid() })
    }

    pub(crate) fn owner_of(path: &Path) -> Option<u32> {
        Some(path.metadata().ok()?.uid())
    }

    /// The account with this name, or with this id if it is a number.
    pub(crate) fn find(account: &str) -> Option<Account> {
        let name = CString::new(account).ok()?;
        let mut strings = vec![0; 1 << 16];
        let (mut entry, mut found) = (MaybeUninit::uninit(), std::ptr::null_mut());
        let (room, size) = (strings.as_mut_ptr(), strings.len());
        // SAFETY: every pointer is to live memory, and `room` has `size` bytes. If `found` is set,
        // it points at `entry`, whose strings are terminated and lie in `strings`.
        unsafe {
            match account.parse() {
                Ok(id) => libc::getpwuid_r(id, entry.as_mut_ptr(), room, size, &mut found),
                Err(_) => {
                    libc::getpwnam_r(name.as_ptr(), entry.as_mut_ptr(), room, size, &mut found)
                }
            };
            let entry =
                found.as_ref().filter(|it| !it.pw_name.is_null() && !it.pw_dir.is_null())?;
            Some(Account {
                id: entry.pw_uid,
                name: CStr::from_ptr(entry.pw_name).to_string_lossy().into_owned(),
                home: OsStr::from_bytes(CStr::from_ptr(entry.pw_dir).to_bytes()).into(),
            })
        }
    }

    pub(crate) fn hostname() -> String {
        let mut name = [0_u8; 257];
        // SAFETY: the buffer is longer than the length given.
        unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
        CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned()
    }
}

#[cfg(not(unix))]
pub(crate) fn current_id() -> Option<u32> {
    None
}

#[cfg(not(unix))]
pub(crate) fn owner_of(_path: &Path) -> Option<u32> {
    None
}

#[cfg(not(unix))]
pub(crate) fn find(_account: &str) -> Option<Account> {
    None
}

#[cfg(not(unix))]
pub(crate) fn hostname() -> String {
    String::new()
}
