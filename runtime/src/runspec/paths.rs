//! Makes a path absolute and free of `~`, `.`, `..` and links, though it need not exist.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::platform::account;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) fn resolve(path: &Path, folder: &Path, home: Option<&Path>) -> Result<PathBuf, String> {
    let mut parts = path.components();
    let user = parts.next().and_then(|first| first.as_os_str().to_str()?.strip_prefix('~'));
    let whole = folder.join(match (user, home) {
        (None, _) => path.to_owned(),
        (Some(""), Some(home)) => home.join(parts),
        (Some(user), _) => home_of(user)?.join(parts),
    });
    if !whole.is_absolute() {
        return Err("the working directory is gone".to_owned());
    }
    let mut resolved = PathBuf::new();
    match follow(&whole, &mut resolved, &mut 0) {
        Some(()) => Ok(resolved),
        None => Err(format!("`{}` is a loop of symbolic links", path.display())),
    }
}

fn home_of(user: &str) -> Result<PathBuf, String> {
    let account = match user {
        "" => account::current_id().and_then(|id| account::find(&id.to_string())),
        _ => account::find(user),
    };
    account.map(|account| account.home).ok_or_else(|| format!("`~{user}` has no home directory"))
}

fn follow(path: &Path, resolved: &mut PathBuf, links: &mut usize) -> Option<()> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            Component::Prefix(_) | Component::RootDir => resolved.push(part),
            Component::Normal(name) => {
                resolved.push(name);
                if let Ok(target) = fs::read_link(&*resolved) {
                    *links += 1;
                    if *links > MOST_LINKS {
                        return None;
                    }
                    resolved.pop();
                    follow(&target, resolved, links)?;
                }
            }
        }
    }
    Some(())
}
