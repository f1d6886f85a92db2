//! Where a program's spec is, and which of its runnables the program is.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use specmill_formats::runspec::{self as format, Includes, Runnable};
use specmill_formats::source::{Source, SpecError};

use super::world::Variables;

const FILE_NAME: &str = "runspec.toml";

/// Where a program's spec comes from. A path converts to one.
#[derive(Clone)]
#[must_use]
pub struct Spec {
    home: Home,
    includes: Vec<Source>,
    runnable: Option<String>,
}

#[derive(Clone)]
enum Home {
    Search,
    File(PathBuf),
    Embedded(Source),
}

impl Spec {
    /// The file that `RUNSPEC_CONFIG` names; or else the first `runspec.toml` in or above the
    /// executable's folder, and then in or above the working directory.
    pub fn find() -> Self {
        Self::at(Home::Search)
    }

    /// This file.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::at(Home::File(path.as_ref().to_owned()))
    }

    /// This text, usually from `include_str!`. Nothing at run time can replace it.
    pub fn embedded(toml: &str) -> Self {
        Self::at(Home::Embedded(Source::new(FILE_NAME, toml)))
    }

    /// Embeds a file that an embedded spec includes, under its path from the spec's folder.
    pub fn include(mut self, path: &str, toml: &str) -> Self {
        self.includes.push(Source::new(path, toml));
        self
    }

    /// Names the runnable. Otherwise it is the stem of the program's name, or the only one of an
    /// embedded spec.
    pub fn runnable(mut self, name: &str) -> Self {
        self.runnable = Some(name.to_owned());
        self
    }

    fn at(home: Home) -> Self {
        Self { home, includes: Vec::new(), runnable: None }
    }

    pub(super) fn load(
        self,
        program: &OsStr,
        variables: &Variables,
    ) -> Result<Runnable, SpecError> {
        let read = |path: &Path| format::Spec::read(Path::new(""), utf8(path)?);
        let is_embedded = matches!(self.home, Home::Embedded(_));
        let spec = match self.home {
            Home::Embedded(source) => {
                format::Spec::parse(source, Includes::Embedded(&self.includes))
            }
            Home::File(path) => read(&path),
            Home::Search => match variables.filled("RUNSPEC_CONFIG") {
                Some(path) => read(Path::new(path)),
                None => read(&search()?),
            },
        }?;
        let stem = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
        let name = match (&self.runnable, &spec.names()[..]) {
            (Some(name), _) => name.as_str(),
            (None, &[only]) if is_embedded => only,
            (None, _) => &stem,
        };
        spec.runnable_with_debug(name, !variables.is_one_of("RUNSPEC_AUDIT", &["off"]))
    }
}

impl<P: AsRef<Path>> From<P> for Spec {
    fn from(path: P) -> Self {
        Self::file(path)
    }
}

fn search() -> Result<PathBuf, SpecError> {
    for start in [env::current_exe(), env::current_dir()].into_iter().flatten() {
        for folder in start.ancestors() {
            if folder.join(FILE_NAME).is_file() {
                return Ok(folder.join(FILE_NAME));
            }
        }
    }
    let message = format!(
        "there is no `{FILE_NAME}` in or above the program's folder or the working directory"
    );
    Err(SpecError::new(message).help("set RUNSPEC_CONFIG to its path"))
}

pub(super) fn utf8(path: &Path) -> Result<&str, SpecError> {
    path.to_str()
        .ok_or_else(|| SpecError::new(format!("the path `{}` is not UTF-8", path.display())))
}

/// The folder that the program is installed in: its own, or the one above if that is `bin`.
pub(super) fn installation() -> PathBuf {
    let mut folder = env::current_exe().unwrap_or_default();
    folder.pop();
    if folder.ends_with("bin") || folder.ends_with("Scripts") {
        folder.pop();
    }
    folder
}
