//! A whole application in this process, on a console of its own.

mod capabilities;
mod driver;
mod streams;
mod wire;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::Program;
pub use capabilities::Capabilities;
pub(crate) use driver::{converse, converse_here, start};
pub use streams::{ConsoleInput, ConsoleOutput, Unshared};
use wire::Wire;

/// An application, or a part of one, that gives an exit status.
pub(crate) type Work<'a> = Box<dyn FnOnce(&mut Console) -> i32 + 'a>;
type Continuation = Box<dyn FnOnce(&mut Console) -> i32 + Send>;

/// All that a [`Program::function`] has of the world: arguments, environment, streams and a
/// cancellation token. Each run gets a fresh one, and none of it is this process's own.
///
/// Everything it gives is a plain value or one of std's traits, so the application needs no
/// dependency on specmill.
///
/// ```
/// use std::io::{self, BufRead, Write};
/// use specmill::Program;
///
/// fn shout(input: impl BufRead, mut output: impl Write) -> io::Result<()> {
///     input.lines().try_for_each(|line| writeln!(output, "{}", line?.to_uppercase()))
/// }
///
/// let program = Program::function(|console| shout(console.stdin(), console.stdout()).map_or(1, |()| 0));
/// assert_eq!(program.run().line("hey").eof().succeeds().stdout(), "HEY\n");
/// ```
pub struct Console {
    argv: Vec<String>,
    env: HashMap<String, String>,
    folder: PathBuf,
    capabilities: Capabilities,
    wire: Arc<Wire>,
    continuation: Option<Continuation>,
}

impl Console {
    fn new(program: &Program, wire: Arc<Wire>) -> Self {
        let text = |text: &OsStr| text.to_string_lossy().into_owned();
        let mut argv = vec!["program".to_owned()];
        for arg in &program.args {
            argv.push(text(arg));
        }
        let mut env = HashMap::new();
        for (name, value) in &program.env {
            if let Some(value) = value {
                env.insert(text(name), text(value));
            }
        }
        Self {
            argv,
            env,
            folder: program.working_folder(),
            capabilities: program.capabilities,
            wire,
            continuation: None,
        }
    }

    /// The arguments.
    pub fn args(&self) -> &[String] {
        &self.argv[1..]
    }

    /// The arguments after a program name, as `std::env::args` gives them and clap takes them.
    pub fn argv(&self) -> &[String] {
        &self.argv
    }

    /// The variables that the program or the case set, and no others.
    pub fn env(&self) -> &HashMap<String, String> {
        &self.env
    }

    /// The folder that relative paths should start at: the case's scratch folder, if it has one.
    /// The process's working directory is not changed.
    pub fn current_dir(&self) -> &Path {
        &self.folder
    }

    /// What kind of console this is.
    pub fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    /// Becomes true when the run is cancelled. A read then fails; writes go on, so that the
    /// application can say that it was cancelled.
    pub fn cancellation(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.wire.cancelled)
    }

    /// Standard input, which is `BufRead`.
    pub fn stdin(&self) -> Unshared<ConsoleInput> {
        Unshared::new(ConsoleInput::new(Arc::clone(&self.wire)))
    }

    /// Standard output, which is `Write`, and line-buffered as the real one is.
    pub fn stdout(&self) -> Unshared<ConsoleOutput> {
        Unshared::new(ConsoleOutput { wire: Arc::clone(&self.wire), is_stderr: false })
    }

    /// Standard error, which is `Write`, and unbuffered.
    pub fn stderr(&self) -> Unshared<ConsoleOutput> {
        Unshared::new(ConsoleOutput { wire: Arc::clone(&self.wire), is_stderr: true })
    }

    /// Hands back work for the test's own thread, to run on this console once the function has
    /// returned 0. Its result is then the exit status.
    pub fn continue_on_caller(&mut self, work: impl FnOnce(&mut Console) -> i32 + Send + 'static) {
        self.continuation = Some(Box::new(work));
    }
}
