//! Parses command lines against a spec, in a test.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use specmill_formats::runspec::smoke::Preset;
use specmill_formats::runspec::{Command, Includes, Runnable, Spec};
use specmill_formats::source::{Source, SpecError};
use specmill_formats::suggest;

use super::checker::Subjects;
use super::world::{Role, Variables, World};
use super::{Arg, Args, Error, ErrorKind, Words, locate};
use crate::Failure;
use crate::support::conclude::{fail, or_fail};
use crate::support::settings;

/// Parses command lines as a runnable's `main` would, but never exits, asks or checks `run_as`.
///
/// The spec is read once. The environment is empty but for what [`env`](Self::env) sets. A method
/// whose check does not hold fails the test.
///
/// ```
/// use specmill::runspec::ParseHarness;
///
/// let harness = ParseHarness::from_toml("[greet.args]\nname = {}\ntimes = 1");
/// assert_eq!(harness.expect_ok(["--name", "Ada"]).get::<u8>("times"), 1);
/// harness.expect_exit([], 1, "--name");
/// assert!(harness.smoke().contains(&"-> bad type --times".to_owned()));
/// ```
#[derive(Clone)]
#[must_use]
pub struct ParseHarness {
    pub(super) spec: Arc<Spec>,
    runnable: Option<Arc<Runnable>>,
    variables: Variables,
    folder: PathBuf,
    pub(super) presets: Vec<Preset>,
    pub(super) subjects: Subjects,
}

impl ParseHarness {
    /// Reads a spec, whose path is absolute or relative to the package root.
    #[track_caller]
    pub fn from_path(path: impl AsRef<Path>) -> Self {
        or_fail(Self::try_from_path(path.as_ref()).map_err(Failure::from))
    }

    /// Reads a spec from its text. What it includes is relative to the package root.
    #[track_caller]
    pub fn from_toml(toml: &str) -> Self {
        or_fail(Self::try_from_toml(toml).map_err(Failure::from))
    }

    /// As [`from_path`](Self::from_path).
    ///
    /// # Errors
    ///
    /// If the spec cannot be read, or its only runnable is faulty.
    pub fn try_from_path(path: &Path) -> Result<Self, SpecError> {
        Self::of(Spec::read(&settings::package_root(), locate::utf8(path)?)?)
    }

    /// As [`from_toml`](Self::from_toml).
    ///
    /// # Errors
    ///
    /// If the text is no spec, or its only runnable is faulty.
    pub fn try_from_toml(toml: &str) -> Result<Self, SpecError> {
        let source = Source::new("(inline spec)", toml);
        Self::of(Spec::parse(source, Includes::Folder(&settings::package_root()))?)
    }

    fn of(spec: Spec) -> Result<Self, SpecError> {
        let runnable = match spec.names()[..] {
            [only] => Some(Arc::new(spec.runnable(only)?)),
            _ => None,
        };
        let (variables, presets, subjects) = Default::default();
        let folder = settings::package_root();
        Ok(Self { spec: Arc::new(spec), runnable, variables, folder, presets, subjects })
    }

    /// The names of the spec's runnables.
    #[must_use]
    pub fn runnables(&self) -> Vec<&str> {
        self.spec.names()
    }

    /// A harness for this runnable. A spec with only one needs no such choice.
    #[track_caller]
    pub fn runnable(&self, name: &str) -> Self {
        or_fail(self.try_runnable(name).map_err(Failure::from))
    }

    /// As [`runnable`](Self::runnable).
    ///
    /// # Errors
    ///
    /// If there is no such runnable, or it is faulty.
    pub fn try_runnable(&self, name: &str) -> Result<Self, SpecError> {
        match &self.runnable {
            Some(chosen) if chosen.name == name => Ok(self.clone()),
            _ => Ok(Self { runnable: Some(Arc::new(self.spec.runnable(name)?)), ..self.clone() }),
        }
    }

    /// Sets a variable for parses. `RUNSPEC_ENV_FILE` names an env file, and `HOME` stands for `~`.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.variables.set(name.as_ref(), value.as_ref());
        self
    }

    /// Sets the folder at which relative paths start, which by default is the package root.
    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.folder = settings::package_root().join(folder);
        self
    }

    /// Parses the tokens that follow the program's name.
    ///
    /// # Errors
    ///
    /// If they ask for help, or are refused.
    #[track_caller]
    pub fn parse(&self, argv: impl Words) -> Result<Args, Error> {
        self.parse_words(&argv.words())
    }

    #[track_caller]
    fn parse_words(&self, argv: &[&str]) -> Result<Args, Error> {
        let runnable = self.chosen();
        runnable.parse(argv, &World::new(Role::Harness, runnable, &self.variables, &self.folder))
    }

    /// The values of a command line that must parse. Help is no parse.
    #[track_caller]
    pub fn expect_ok(&self, argv: impl Words) -> Args {
        let argv = argv.words();
        match self.parse_words(&argv) {
            Ok(args) => args,
            Err(error) => fail(&self.failure("the command line does not parse", &argv, &error)),
        }
    }

    /// What the program prints for a command line on which it must exit with this status, which
    /// must contain each of these texts.
    #[track_caller]
    pub fn expect_exit(&self, argv: impl Words, code: u8, contains: impl Words) -> String {
        self.exit_output(&argv.words(), code, &contains.words())
    }

    #[track_caller]
    fn exit_output(&self, argv: &[&str], code: u8, parts: &[&str]) -> String {
        let error = self.refusal(argv);
        let output = error.output();
        let fault = match parts.iter().find(|part| !output.contains(**part)) {
            _ if error.exit_code() != code => {
                format!("the status is {}, not {code}", error.exit_code())
            }
            Some(part) => format!("the output does not contain `{part}`"),
            None => return output,
        };
        fail(&self.failure(&fault, argv, &error))
    }

    /// The error of a command line that must be refused for this reason.
    #[track_caller]
    pub fn expect_error(&self, argv: impl Words, kind: ErrorKind) -> Error {
        let argv = argv.words();
        let error = self.refusal(&argv);
        if error.kind() != kind {
            let fault = format!("the error is {:?}, not {kind:?}", error.kind());
            fail(&self.failure(&fault, &argv, &error));
        }
        error
    }

    #[track_caller]
    fn refusal(&self, argv: &[&str]) -> Error {
        match self.parse_words(argv) {
            Err(error) => error,
            Ok(args) => fail(
                &Failure::new("the command line parses, and should not")
                    .head("command", &self.shown(argv))
                    .head("values", &format!("{args:?}")),
            ),
        }
    }

    fn failure(&self, fault: &str, argv: &[&str], error: &Error) -> Failure {
        Failure::new(fault).head("command", &self.shown(argv)).head("output", &error.output())
    }

    fn shown(&self, argv: &[&str]) -> String {
        let runnable = self.chosen();
        let mut line = runnable.name.clone();
        for index in 0..argv.len() {
            line.push(' ');
            line += &runnable.shown_token(argv, index);
        }
        line
    }

    /// The path of every command: parents first, depth first, in declaration order.
    #[must_use]
    #[track_caller]
    pub fn command_paths(&self) -> Vec<Vec<String>> {
        self.chosen().commands()[1..].iter().map(|command| command.path.clone()).collect()
    }

    /// The paths of the commands that have none below them.
    #[must_use]
    #[track_caller]
    pub fn leaf_command_paths(&self) -> Vec<Vec<String>> {
        let commands = self.chosen().commands();
        let leaves = commands[1..].iter().filter(|command| command.commands.is_empty());
        leaves.map(|command| command.path.clone()).collect()
    }

    /// The args that the command at a path declares itself. The empty path is the root.
    #[must_use]
    #[track_caller]
    pub fn args_for(&self, path: impl Words) -> Vec<&Arg> {
        self.command(&path.words()).own_args()
    }

    /// The names of the required ones among [`args_for`](Self::args_for).
    #[must_use]
    #[track_caller]
    pub fn required_args(&self, path: impl Words) -> Vec<&str> {
        let args = self.args_for(path).into_iter();
        args.filter(|arg| arg.required).map(|arg| arg.name.as_str()).collect()
    }

    /// Whether the command at a path must be followed by another.
    #[must_use]
    #[track_caller]
    pub fn requires_command(&self, path: impl Words) -> bool {
        self.command(&path.words()).requires_command
    }

    #[track_caller]
    fn command(&self, path: &[&str]) -> &Command {
        or_fail(self.chosen().command(path).map_err(Failure::new))
    }

    #[track_caller]
    pub(super) fn chosen(&self) -> &Runnable {
        match &self.runnable {
            Some(runnable) => runnable,
            None => fail(&Failure::new("the spec has several runnables").help(format!(
                "call `.runnable(…)` with one of {}",
                suggest::list(&self.runnables())
            ))),
        }
    }
}

/// Shows no variable, since one may be a password.
impl fmt::Debug for ParseHarness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runnable = self.runnable.as_ref().map(|runnable| &runnable.name);
        f.debug_struct("ParseHarness").field("runnable", &runnable).finish_non_exhaustive()
    }
}
