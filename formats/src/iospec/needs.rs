//! What a case needs of the machine, and of the package.

use std::env;
use std::path::Path;

use super::settings::{Contents, Setting};

impl Setting {
    /// What this setting needs and does not find here, as the end of "this case needs …".
    #[doc(hidden)]
    pub fn unmet_need(&self) -> Option<String> {
        match self {
            Self::NeedsEnv(names) => {
                let is_unset =
                    |name: &&String| env::var_os(name).is_none_or(|value| value.is_empty());
                Some(format!("the variable `{}`", names.iter().find(is_unset)?))
            }
            Self::NeedsProgram(names) => {
                Some(format!("the program `{}`", names.iter().find(|name| !is_installed(name))?))
            }
            _ => None,
        }
    }

    /// The file or folder of the package that the program is given.
    #[doc(hidden)]
    pub fn fixture(&self) -> Option<&str> {
        match self {
            Self::Files(path)
            | Self::Stdin(Contents::File(_, path))
            | Self::File(_, Contents::File(_, path)) => Some(path),
            _ => None,
        }
    }
}

fn is_installed(name: &str) -> bool {
    let file = format!("{}{}", name.trim_end_matches(".exe"), env::consts::EXE_SUFFIX);
    if name.contains('/') {
        let root = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        return is_executable(&Path::new(&root).join(file));
    }
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| is_executable(&folder.join(&file)))
}

fn is_executable(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}
