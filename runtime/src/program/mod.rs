//! The program under test.

mod build;
mod launch;

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use specmill_formats::suggest;

use crate::{Capabilities, Console, Failure};
pub(crate) use launch::Launch;

pub(crate) type Function = Arc<dyn Fn(&mut Console) -> i32 + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Target {
    Command(OsString),
    Function(Function),
    /// Why there is no such program; said when it is run, as the failure of that case.
    Missing(Failure),
}

/// A program to test: a command, or a function that runs in this process.
///
/// A process starts in the package root and inherits the environment. It has no controlling
/// terminal unless it is given one, and neither it nor its children outlive their case.
///
/// ```
/// use std::io::Write;
/// use specmill::{Console, Program};
///
/// let script = Program::new("python3").arg("greet.py").env("LANG", "C").current_dir("demo");
/// let on_a_terminal = Program::new("./greet").terminal();
/// let in_memory = Program::function(|console: &mut Console| {
///     writeln!(console.stdout(), "Hello!").unwrap();
///     0
/// });
/// ```
#[derive(Clone)]
#[must_use]
pub struct Program {
    pub(crate) target: Target,
    pub(crate) args: Vec<OsString>,
    /// Each variable once, set or removed.
    pub(crate) env: Vec<(OsString, Option<OsString>)>,
    pub(crate) inherits_env: bool,
    folder: Option<PathBuf>,
    case_folder: Option<PathBuf>,
    pub(crate) terminal: bool,
    pub(crate) capabilities: Capabilities,
    build: Option<Arc<Program>>,
}

impl Program {
    /// A command, run on pipes and without a shell. A bare name is looked up in `PATH`; a relative
    /// path starts at the program's [folder](Self::current_dir) or else at the package root.
    pub fn new(command: impl AsRef<OsStr>) -> Self {
        Self::of(Target::Command(command.as_ref().to_owned()))
    }

    /// A command with its arguments, split into words as a shell would split it.
    pub fn parse(command_line: &str) -> Result<Self, Failure> {
        match shlex::split(command_line).as_deref() {
            Some([command, args @ ..]) => Ok(Self::new(command).args(args)),
            Some([]) => Err(Failure::new("the command is empty")),
            None => {
                Err(Failure::new(format!("the command `{command_line}` has an unclosed quote")))
            }
        }
    }

    /// The package's binary of this name, as Cargo or nextest gives it to integration tests.
    pub fn cargo_bin(name: &str) -> Self {
        binary(name, None)
    }

    /// An application that runs in this process, on a fresh [`Console`], and returns its exit status.
    pub fn function(function: impl Fn(&mut Console) -> i32 + Send + Sync + 'static) -> Self {
        Self::of(Target::Function(Arc::new(function)))
    }

    /// A function that starts from arguments that are already parsed, to test a handler alone.
    pub fn handler<A: Clone + Send + Sync + 'static>(
        parsed: A,
        handler: impl Fn(A, &mut Console) -> i32 + Send + Sync + 'static,
    ) -> Self {
        Self::function(move |console| handler(parsed.clone(), console))
    }

    fn of(target: Target) -> Self {
        Self {
            target,
            args: Vec::new(),
            env: Vec::new(),
            inherits_env: true,
            folder: None,
            case_folder: None,
            terminal: false,
            capabilities: Capabilities::default(),
            build: None,
        }
    }

    /// Adds an argument.
    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.args.push(arg.as_ref().to_owned());
        self
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        for arg in args {
            self.args.push(arg.as_ref().to_owned());
        }
        self
    }

    /// Sets an environment variable.
    pub fn env(self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.change_env(name.as_ref(), Some(value.as_ref()))
    }

    /// Sets environment variables, copying them from a map or a list of pairs.
    pub fn envs(
        self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Self {
        variables.into_iter().fold(self, |program, (name, value)| program.env(name, value))
    }

    /// Removes an environment variable.
    pub fn env_remove(self, name: impl AsRef<OsStr>) -> Self {
        self.change_env(name.as_ref(), None)
    }

    /// Removes every environment variable, inherited or set so far.
    pub fn env_clear(mut self) -> Self {
        self.env.clear();
        self.inherits_env = false;
        self
    }

    fn change_env(mut self, name: &OsStr, value: Option<&OsStr>) -> Self {
        self.env.retain(|(earlier, _)| earlier != name);
        self.env.push((name.to_owned(), value.map(OsStr::to_owned)));
        self
    }

    /// Sets the working directory, which is absolute or relative to the package root.
    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.folder = Some(folder.as_ref().to_owned());
        self
    }

    /// Runs in a case's scratch folder, and still finds the command where it would have.
    pub(crate) fn in_case_folder(mut self, folder: &Path) -> Self {
        self.case_folder = Some(folder.to_owned());
        self
    }

    /// Runs on a pseudo-terminal. The output is then stdout and stderr as a person sees them:
    /// together, and without escape sequences or the echo of the input.
    pub fn terminal(mut self) -> Self {
        self.terminal = true;
        self.capabilities = Capabilities {
            columns: self.capabilities.columns,
            rows: self.capabilities.rows,
            ..Capabilities::TERMINAL
        };
        self
    }

    /// Sets the size of the terminal or console, which is 80 by 24 by default.
    pub fn size(mut self, columns: u16, rows: u16) -> Self {
        (self.capabilities.columns, self.capabilities.rows) = (columns, rows);
        self
    }

    /// Sets what a function is told about its console.
    pub fn capabilities(mut self, capabilities: Capabilities) -> Self {
        self.capabilities = capabilities;
        self
    }

    /// Adds a step that must succeed before the program first runs, such as a compiler. Tests that
    /// name the same command share one run of it.
    pub fn build(mut self, step: Program) -> Self {
        self.build = Some(Arc::new(step));
        self
    }
}

/// Shows the command line, but not the environment, which may hold secrets.
impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |word: &OsStr| {
            let word = word.to_string_lossy();
            shlex::try_quote(&word).map_or_else(|_| format!("{word:?}"), |word| word.into_owned())
        };
        match &self.target {
            Target::Command(command) => f.write_str(&quoted(command))?,
            Target::Function(_) => f.write_str("(function)")?,
            Target::Missing(_) => f.write_str("(missing)")?,
        }
        self.args.iter().try_for_each(|arg| write!(f, " {}", quoted(arg)))
    }
}

/// A binary of the package. The test runner knows where it is now; `built_at`, from the time of
/// the build, only serves a test binary that is run by hand.
pub fn binary(name: &str, built_at: Option<&str>) -> Program {
    const PREFIXES: [&str; 2] = ["NEXTEST_BIN_EXE_", "CARGO_BIN_EXE_"];
    for prefix in PREFIXES {
        if let Some(path) = std::env::var_os(prefix.to_owned() + name) {
            return Program::new(path);
        }
    }
    if let Some(path) = built_at {
        return Program::new(path);
    }
    let variables: Vec<OsString> = std::env::vars_os().map(|(variable, _)| variable).collect();
    let known: Vec<&str> = variables
        .iter()
        .filter_map(|variable| variable.to_str()?.strip_prefix(PREFIXES[1]))
        .collect();
    let advice = match known[..] {
        [] => "only the integration tests of a package get its binaries".to_owned(),
        _ => suggest::advice(name, &known),
    };
    Program::of(Target::Missing(
        Failure::new(format!("this test has no binary `{name}`")).help(advice),
    ))
}
