//! Symbolic links and permissions, for copies of fixtures.

use std::fs::Permissions;
use std::io;
use std::path::Path;

/// Makes a symbolic link at `link`.
pub(crate) fn create(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    if link.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}

/// The same permissions, but that the owner may write.
pub(crate) fn writable(mut permissions: Permissions) -> Permissions {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | 0o200);
    }
    #[cfg(not(unix))]
    #[expect(clippy::permissions_set_readonly_false, reason = "only unix would open it to all")]
    permissions.set_readonly(false);
    permissions
}
