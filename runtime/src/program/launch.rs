//! A command with its paths resolved, ready for the system to start.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::Program;
use crate::Failure;
use crate::support::settings;

pub(crate) struct Launch<'a> {
    /// An absolute path, or a name for the system to find in this process's `PATH`.
    pub(crate) executable: PathBuf,
    pub(crate) args: &'a [OsString],
    pub(crate) env: Vec<(&'a OsStr, Option<&'a OsStr>)>,
    pub(crate) inherits_env: bool,
    pub(crate) folder: PathBuf,
    /// The columns and rows of its terminal, if it has one.
    pub(crate) terminal: Option<(u16, u16)>,
}

impl Program {
    pub(crate) fn working_folder(&self) -> PathBuf {
        self.case_folder.clone().unwrap_or_else(|| self.own_folder())
    }

    fn own_folder(&self) -> PathBuf {
        let mut folder = settings::package_root();
        folder.extend(&self.folder);
        folder
    }

    pub(crate) fn launch(&self, command: &OsStr) -> Result<Launch<'_>, Failure> {
        let mut env = Vec::with_capacity(self.env.len());
        for (name, value) in &self.env {
            env.push((name.as_os_str(), value.as_deref()));
        }
        // What is inherited would lead a program that trusts it back to the package's own files.
        if let Some(folder) = self.case_folder.as_ref().filter(|_| cfg!(unix) && self.inherits_env)
            && !self.env.iter().any(|(set, _)| set == "PWD")
        {
            env.push(("PWD".as_ref(), Some(folder.as_os_str())));
        }
        if self.terminal {
            // What is inherited describes the developer's terminal, not this one.
            for (name, value) in
                [("TERM", Some("xterm-256color")), ("COLUMNS", None), ("LINES", None)]
            {
                if !self.env.iter().any(|(set, _)| set == name) {
                    env.push((name.as_ref(), value.map(OsStr::new)));
                }
            }
        }
        Ok(Launch {
            executable: self.locate(Path::new(command))?,
            args: &self.args,
            env,
            inherits_env: self.inherits_env,
            folder: self.working_folder(),
            terminal: self.terminal.then_some((self.capabilities.columns, self.capabilities.rows)),
        })
    }

    fn locate(&self, command: &Path) -> Result<PathBuf, Failure> {
        if command.is_absolute() {
            return Ok(command.to_owned());
        }
        if command.components().count() > 1 {
            let beside = self.own_folder().join(command);
            return Ok(if beside.exists() {
                beside
            } else {
                settings::package_root().join(command)
            });
        }
        match self.env.iter().find(|(name, _)| name == "PATH") {
            Some((_, Some(folders))) if cfg!(unix) => std::env::split_paths(folders)
                .map(|folder| self.own_folder().join(folder).join(command))
                .find(|path| path.is_file())
                .ok_or_else(|| {
                    Failure::new(format!(
                        "there is no program `{}` in the `PATH` that it was given",
                        command.display()
                    ))
                }),
            _ => Ok(command.to_owned()),
        }
    }
}

impl Launch<'_> {
    pub(crate) fn failure(&self, error: &io::Error) -> Failure {
        let executable = self.executable.display();
        Failure::new(match error.kind() {
            _ if !self.folder.is_dir() => format!(
                "cannot start `{executable}`: there is no folder `{}`",
                self.folder.display()
            ),
            io::ErrorKind::NotFound if !self.executable.is_absolute() => {
                format!("there is no program `{executable}` in `PATH`")
            }
            io::ErrorKind::NotFound if self.executable.exists() => {
                format!(
                    "cannot start `{executable}`: its interpreter is missing, or its `#!` line ends in CRLF"
                )
            }
            io::ErrorKind::NotFound => format!("there is no program `{executable}`"),
            _ => format!("cannot start `{executable}`: {error}"),
        })
    }

    /// The same for the standard library to start.
    #[cfg(any(not(target_os = "linux"), specmill_portable))]
    pub(crate) fn command(&self) -> std::process::Command {
        let mut command = std::process::Command::new(&self.executable);
        command.args(self.args).current_dir(&self.folder);
        if !self.inherits_env {
            command.env_clear();
        }
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }
}
