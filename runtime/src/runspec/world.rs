//! What a parse sees of the world: variables, the env file, paths, the user and the terminal.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use specmill_formats::runspec::{Runnable, Surroundings, env_file};
use specmill_formats::source::{Place, Source, SpecError};
use specmill_formats::visible;

use super::{Arg, Error, Origin, gate, locate, paths};
use crate::platform::echo;

/// An environment. Of two entries with one name, the later counts.
#[derive(Clone, Default)]
pub(super) struct Variables(pub(super) Vec<(OsString, OsString)>);

impl Variables {
    pub(super) fn set(&mut self, name: &OsStr, value: &OsStr) {
        self.0.push((name.to_owned(), value.to_owned()));
    }

    fn get(&self, name: &str) -> Option<&OsStr> {
        let mut entries = &self.0[..];
        while let [earlier @ .., (key, value)] = entries {
            if key == name || (cfg!(windows) && key.eq_ignore_ascii_case(name)) {
                return Some(value);
            }
            entries = earlier;
        }
        None
    }

    /// A variable that is set and not empty.
    pub(super) fn filled(&self, name: &str) -> Option<&OsStr> {
        self.get(name).filter(|value| !value.is_empty())
    }

    pub(super) fn is_one_of(&self, name: &str, words: &[&str]) -> bool {
        self.get(name)
            .is_some_and(|value| words.iter().any(|word| value.eq_ignore_ascii_case(word)))
    }
}

/// On whose behalf a parse is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Main,
    /// A program's own parse, which may not ask for a password.
    QuietMain,
    /// There is no gate, and no env file but one that the variables name.
    #[cfg(feature = "testing")]
    Harness,
}

pub(super) struct World<'a> {
    role: Role,
    variables: &'a Variables,
    folder: &'a Path,
    /// A fault here is told only after help and the gate: the wrong user often cannot read it.
    env_file: Result<Variables, SpecError>,
}

impl<'a> World<'a> {
    pub(super) fn new(
        role: Role,
        runnable: &Runnable,
        variables: &'a Variables,
        folder: &'a Path,
    ) -> Self {
        let mut world = Self { role, variables, folder, env_file: Ok(Variables::default()) };
        if let Some(path) = variables.filled("RUNSPEC_ENV_FILE") {
            world.env_file = read_env_file(folder, Path::new(path));
        } else if world.is_real() {
            let name = runnable.env_file.as_deref().filter(|name| !name.is_empty());
            let path = locate::installation().join(name.unwrap_or(".runspec_env"));
            world.env_file = read_env_file(folder, &path);
        }
        world
    }

    fn is_real(&self) -> bool {
        matches!(self.role, Role::Main | Role::QuietMain)
    }
}

fn read_env_file(folder: &Path, path: &Path) -> Result<Variables, SpecError> {
    let mut variables = Variables::default();
    if folder.join(path).exists() {
        let source =
            Source::read(folder, locate::utf8(path)?).map_err(|error| match error.place() {
                // The line itself may hold a password.
                Some(place) => error.clone().at(Place::line(&place.file, place.line)),
                None => error,
            })?;
        for (name, value) in env_file::parse(source.text()) {
            variables.set(name.as_ref(), value.as_ref());
        }
    }
    Ok(variables)
}

impl Surroundings for World<'_> {
    fn variable(&self, name: &str) -> Option<(&OsStr, Origin)> {
        match (self.variables.get(name), &self.env_file) {
            (Some(value), _) => Some((value, Origin::Environment)),
            (None, Ok(file)) => Some((file.get(name)?, Origin::EnvFile)),
            (None, Err(_)) => None,
        }
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        let home = self.variables.filled(if cfg!(windows) { "USERPROFILE" } else { "HOME" });
        paths::resolve(path, self.folder, home.map(Path::new))
    }

    fn admit(&self, runnable: &Runnable) -> Result<Option<String>, Error> {
        let variable = |name: &str| Some(self.variable(name)?.0.to_string_lossy().into_owned());
        let warning = if self.is_real() { gate::admit(runnable, &variable)? } else { None };
        match &self.env_file {
            Ok(_) => Ok(warning),
            Err(error) => Err(error.clone().into()),
        }
    }

    fn ask(&self, arg: &Arg) -> Option<String> {
        if self.role != Role::Main
            || self.variables.is_one_of("RUNSPEC_AGENT", &["1", "true", "yes"])
            || !(io::stdin().is_terminal() && io::stderr().is_terminal())
        {
            return None;
        }
        let mut line = String::new();
        echo::without_echo(&mut || {
            let _ = write!(io::stderr(), "{}: ", visible::inline(&arg.name));
            let _ = io::stdin().read_line(&mut line);
            let _ = writeln!(io::stderr());
        });
        line.lines().next().filter(|password| !password.is_empty()).map(str::to_owned)
    }
}
