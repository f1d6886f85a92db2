//! One run of a program, scripted in plain Rust.

mod output;

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use specmill_formats::exact::Placeholders;
use specmill_formats::exchange::{Conversation, Dialogue, Reply, Status};

use crate::console::Work;
use crate::engine::{self, Settings};
use crate::support::conclude::or_fail;
use crate::support::scratch::Scratch;
use crate::support::settings::package_root;
use crate::{Console, Failure, Placeholder, Program, console, files};
pub use output::Output;

type Preparation<'a> = Box<dyn FnOnce(&Scratch) -> Result<(), Failure> + 'a>;

/// A run that is being set up, from [`Program::run`]. It starts with [`succeeds`](Self::succeeds),
/// [`fails`](Self::fails), [`exits`](Self::exits), [`dies_of`](Self::dies_of) or
/// [`output`](Self::output).
///
/// Each answer is given when the program reads. A read with no answer left fails the test, and so
/// does an answer that is never read.
///
/// ```
/// # #[cfg(unix)] {
/// use specmill::Program;
///
/// let sort = Program::new("sort");
/// sort.run().stdin("b\na\n").succeeds().assert_stdout("a\nb\n");
/// sort.run().arg("missing.txt").fails().assert_stderr("sort: [..]\n");
/// # }
/// ```
#[must_use = "a run does nothing until `succeeds`, `fails`, `exits` or `output` starts it"]
pub struct Run<'a> {
    program: Program,
    dialogue: Dialogue,
    has_answers: bool,
    allows_unused_answers: bool,
    settings: Settings,
    placeholders: Placeholders,
    /// With any of these, the run has a scratch folder.
    preparations: Vec<Preparation<'a>>,
    tear_downs: TearDowns<'a>,
    work_here: Option<Work<'a>>,
}

/// Runs on drop, so that no failure or panic can skip it.
struct TearDowns<'a>(Vec<Box<dyn FnOnce() + 'a>>);

impl Drop for TearDowns<'_> {
    fn drop(&mut self) {
        while let Some(tear_down) = self.0.pop() {
            tear_down();
        }
    }
}

impl Program {
    /// Sets up one run, for a test that needs logic.
    pub fn run<'a>(&self) -> Run<'a> {
        Run {
            program: self.clone(),
            dialogue: Dialogue::replies_only(None),
            has_answers: false,
            allows_unused_answers: false,
            settings: Settings::default(),
            placeholders: Placeholders::default(),
            preparations: Vec::new(),
            tear_downs: TearDowns(Vec::new()),
            work_here: None,
        }
    }
}

impl<'a> Run<'a> {
    /// A run of `work` on the test's own thread, so that it may borrow and need not be `Send`.
    ///
    /// A thread cannot be stopped from outside. If the work neither returns, reads nor writes
    /// within two seconds of its deadline, the whole test binary fails.
    pub fn here(work: impl FnOnce(&mut Console) -> i32 + 'a) -> Self {
        Self { work_here: Some(Box::new(work)), ..Program::function(|_| 0).run() }
    }

    /// Adds an argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.with(|program| program.arg(arg))
    }

    /// Adds arguments.
    pub fn args(self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.with(|program| program.args(args))
    }

    /// Sets an environment variable.
    pub fn env(self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.with(|program| program.env(name, value))
    }

    /// Changes the program for this run alone, as in `.with(Program::terminal)`.
    pub fn with(self, change: impl FnOnce(Program) -> Program) -> Self {
        Self { program: change(self.program), ..self }
    }

    /// Gives all of the input at once, as a redirected file would. The program need not read it.
    pub fn stdin(mut self, input: impl AsRef<[u8]>) -> Self {
        self.dialogue.stdin.get_or_insert_default().extend_from_slice(input.as_ref());
        self
    }

    /// Queues a line as an answer. Text with line breaks in it is one answer for each line.
    pub fn line(self, line: impl AsRef<str>) -> Self {
        line.as_ref().split('\n').fold(self, |run, line| run.answer(Reply::Line(line.to_owned())))
    }

    /// Queues lines as answers.
    pub fn lines(self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        lines.into_iter().fold(self, Self::line)
    }

    /// Queues the end of input.
    pub fn eof(self) -> Self {
        self.answer(Reply::Eof)
    }

    /// Queues Ctrl-C: a process gets `SIGINT` as it waits to read, and a function is cancelled.
    pub fn cancel(self) -> Self {
        self.answer(Reply::Cancel)
    }

    fn answer(mut self, reply: Reply) -> Self {
        self.dialogue.reply(0, reply);
        self.has_answers = true;
        self
    }

    /// Starts a function with its cancellation token already set.
    pub fn cancelled(mut self) -> Self {
        self.settings.cancelled = true;
        self
    }

    /// Lets the program leave answers unread. [`Output::pending_answers`] counts them.
    pub fn allow_unused_answers(mut self) -> Self {
        self.allows_unused_answers = true;
        self
    }

    /// Sets the deadline, which by default is that of `SPECMILL_TIMEOUT_MS`, or 10 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = Some(timeout);
        self
    }

    /// Puts stderr in with stdout, in the order in which they were written.
    pub fn merge_stderr(mut self) -> Self {
        self.settings.merge_stderr = true;
        self
    }

    /// Gives `[NAME]` a meaning in what the output is compared with.
    pub fn placeholder(mut self, name: &str, meaning: impl Into<Placeholder>) -> Self {
        self.placeholders.insert(name, meaning.into());
        self
    }

    /// Runs in a fresh scratch folder.
    pub fn in_scratch_folder(self) -> Self {
        self.prepared(Box::new(|_| Ok(())))
    }

    /// Runs in a scratch folder that holds this file. A name that ends in `/` makes a folder.
    pub fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let (name, contents) = (name.to_owned(), contents.as_ref().to_vec());
        self.prepared(Box::new(move |scratch| files::create(scratch, &name, &contents)))
    }

    /// Runs in a scratch folder that holds a copy of what is in a folder of the package.
    pub fn files_from(self, fixture: impl AsRef<Path>) -> Self {
        let fixture = package_root().join(fixture);
        self.prepared(Box::new(move |scratch| files::copy_folder(scratch, &fixture)))
    }

    /// Runs in a scratch folder, and calls `set_up` with its path before the program starts.
    pub fn set_up(self, set_up: impl FnOnce(&Path) + 'a) -> Self {
        self.prepared(Box::new(|scratch| {
            set_up(scratch.path());
            Ok(())
        }))
    }

    fn prepared(mut self, preparation: Preparation<'a>) -> Self {
        self.preparations.push(preparation);
        self
    }

    /// Calls `tear_down` once the run is over, however it went. The last one added is called first.
    pub fn tear_down(mut self, tear_down: impl FnOnce() + 'a) -> Self {
        self.tear_downs.0.push(Box::new(tear_down));
        self
    }

    /// Runs, and fails the test unless the status is 0.
    #[track_caller]
    pub fn succeeds(self) -> Output {
        self.ends_as(&Status::Code(0))
    }

    /// Runs, and fails the test unless the program refuses: any status but 0 that is not a crash.
    #[track_caller]
    pub fn fails(self) -> Output {
        self.ends_as(&Status::Refusal)
    }

    /// Runs, and fails the test unless it ends with this status. A panic has 101.
    #[track_caller]
    pub fn exits(self, status: i32) -> Output {
        self.ends_as(&Status::Code(status))
    }

    /// Runs, and fails the test unless the signal of this name, such as `SIGINT`, ends it.
    #[track_caller]
    pub fn dies_of(self, signal: &str) -> Output {
        self.ends_as(&Status::Signal(signal.to_owned()))
    }

    /// Runs, and leaves the status for the test to check. A crash or a timeout fails the test.
    #[track_caller]
    #[must_use = "the status is unchecked; `succeeds`, `fails` and `exits` check it"]
    pub fn output(self) -> Output {
        self.ends_as(&Status::Orderly)
    }

    #[track_caller]
    fn ends_as(self, status: &Status) -> Output {
        let output = or_fail(self.try_output());
        or_fail(output.check_ending(status));
        output
    }

    /// Runs, and checks nothing: a crash, a timeout or a read too many is the output's
    /// [`ending`](Output::ending). It is an error if the program cannot be built or started.
    pub fn try_output(mut self) -> Result<Output, Failure> {
        if self.has_answers && self.dialogue.stdin.is_some() {
            return Err(Failure::new("the run has both `stdin` and queued answers")
                .help("`stdin` is all of the input, and its end; keep one or the other"));
        }
        let mut scratch = None;
        if !self.preparations.is_empty() {
            let scratch = scratch.insert(Scratch::new()?);
            for preparation in self.preparations {
                preparation(scratch)?;
            }
            self.program = self.program.in_case_folder(scratch.path());
        }
        let mut conversation: Conversation = match self.work_here {
            Some(work) => {
                console::converse_here(&self.program, work, self.dialogue, &self.settings)?
            }
            None => engine::converse(&self.program, self.dialogue, &self.settings)?,
        };
        let pending_answers = conversation.unread_replies();
        if self.allows_unused_answers {
            conversation.forgive_unread();
        }
        let merged = self.settings.merge_stderr;
        Ok(Output::new(
            self.program,
            conversation,
            pending_answers,
            merged,
            self.placeholders,
            scratch,
        ))
    }
}
