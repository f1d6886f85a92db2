//! What a run left, and the assertions on it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use specmill_formats::exact::Placeholders;
use specmill_formats::exchange::{Conversation, Ending, Status};
use specmill_formats::visible;

use crate::support::conclude::or_fail;
use crate::support::scratch::Scratch;
use crate::support::settings::package_root;
use crate::{Expected, Failure, Program, engine, files};

/// More bytes of an output than a screenful can show.
const SHOWN_BYTES: usize = 8 << 10;

/// A finished run. Its scratch folder is removed when this is dropped, unless an assertion failed.
///
/// The assertions take an [`Expected`], and compare as the settings of an `iospec!` case do: a
/// string with `[..]`, `...` and placeholders, a `serde_json::Value` as JSON, and bytes exactly.
pub struct Output {
    program: Program,
    conversation: Conversation,
    pending_answers: usize,
    is_merged: bool,
    placeholders: Placeholders,
    folder: PathBuf,
    scratch: Mutex<Option<Scratch>>,
}

impl Output {
    pub(super) fn new(
        program: Program,
        conversation: Conversation,
        pending_answers: usize,
        merge_stderr: bool,
        placeholders: Placeholders,
        scratch: Option<Scratch>,
    ) -> Self {
        let (folder, scratch) = (program.working_folder(), Mutex::new(scratch));
        let is_merged = merge_stderr || program.terminal;
        Self { program, conversation, pending_answers, is_merged, placeholders, folder, scratch }
    }

    /// How the run ended.
    pub fn ending(&self) -> &Ending {
        &self.conversation.ending
    }

    /// The exit status, if the program ended with one.
    pub fn code(&self) -> Option<i32> {
        self.ending().code()
    }

    /// Standard output. It fails the test if that is not UTF-8.
    #[track_caller]
    pub fn stdout(&self) -> &str {
        self.text("stdout", self.stdout_bytes())
    }

    /// Standard error. It fails the test if that is not UTF-8, or was merged into stdout.
    #[track_caller]
    pub fn stderr(&self) -> &str {
        self.text("stderr", self.stderr_to_check())
    }

    /// Standard output as it was written.
    pub fn stdout_bytes(&self) -> &[u8] {
        &self.conversation.stdout
    }

    /// Standard error as it was written; empty if it was merged into stdout.
    pub fn stderr_bytes(&self) -> &[u8] {
        &self.conversation.stderr
    }

    /// The count of queued answers that the program did not read.
    pub fn pending_answers(&self) -> usize {
        self.pending_answers
    }

    /// The folder that the program ran in. Give it to [`Program::current_dir`] for a next step.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Checks all of standard output.
    #[track_caller]
    pub fn assert_stdout(&self, expected: impl Into<Expected>) -> &Self {
        let checked = expected.into().check("stdout", self.stdout_bytes(), &self.placeholders());
        self.assert(checked.map_err(|failure| self.conversation.with_stderr(failure)))
    }

    /// Checks all of standard error.
    #[track_caller]
    pub fn assert_stderr(&self, expected: impl Into<Expected>) -> &Self {
        self.assert(expected.into().check("stderr", self.stderr_to_check(), &self.placeholders()))
    }

    /// Checks that this very text is somewhere in standard output.
    #[track_caller]
    pub fn assert_stdout_contains(&self, part: &str) -> &Self {
        let checked = contains("stdout", self.stdout(), part);
        self.assert(checked.map_err(|failure| self.conversation.with_stderr(failure)))
    }

    /// Checks that this very text is somewhere in standard error.
    #[track_caller]
    pub fn assert_stderr_contains(&self, part: &str) -> &Self {
        self.assert(contains("stderr", self.stderr(), part))
    }

    /// Checks a file in the run's folder.
    #[track_caller]
    pub fn assert_file(&self, name: &str, expected: impl Into<Expected>) -> &Self {
        self.assert(files::check_file(&self.folder, name, &expected.into(), &self.placeholders()))
    }

    /// Checks that the run's folder holds nothing of this name.
    #[track_caller]
    pub fn assert_no_file(&self, name: &str) -> &Self {
        self.assert(files::check_absent(&self.folder, name))
    }

    /// Checks that the run's folder holds what a folder of the package does, and nothing else.
    #[track_caller]
    pub fn assert_tree(&self, model: impl AsRef<Path>) -> &Self {
        let model = package_root().join(model);
        self.assert(files::check_tree(&self.folder, &model, &self.placeholders()).and_then(
            |names| {
                files::check_no_others(
                    &self.folder,
                    &names.iter().map(String::as_str).collect::<Vec<_>>(),
                )
            },
        ))
    }

    /// Checks how the run ended, and that it used its answers.
    pub(crate) fn check_ending(&self, status: &Status) -> Result<(), Failure> {
        self.conversation.failure(status).map_or(Ok(()), |failure| Err(self.explained(failure)))
    }

    /// Adds the start of stdout and the end of stderr to a failure.
    #[cfg(feature = "envelope")]
    pub(crate) fn with_streams(&self, failure: Failure) -> Failure {
        self.conversation.with_stderr(failure.head("stdout", &start_of(self.stdout_bytes())))
    }

    /// Adds the command to a failure, and keeps the scratch folder.
    pub(crate) fn explained(&self, failure: Failure) -> Failure {
        let failure = failure.field("command", &format!("{:?}", self.program));
        match &mut *self.scratch.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(scratch) => scratch.keep_for(failure),
            None => failure,
        }
    }

    #[track_caller]
    fn assert(&self, checked: Result<(), Failure>) -> &Self {
        or_fail(checked.map_err(|failure| self.explained(failure)));
        self
    }

    /// Merged into stdout, it would pass for empty whatever the program wrote.
    #[track_caller]
    fn stderr_to_check(&self) -> &[u8] {
        self.assert(if self.is_merged { Err(engine::merged_stderr()) } else { Ok(()) });
        self.stderr_bytes()
    }

    #[track_caller]
    fn text<'a>(&self, what: &str, bytes: &'a [u8]) -> &'a str {
        or_fail(str::from_utf8(bytes).map_err(|error| {
            let failure =
                Failure::new(format!("{what} is not UTF-8, from byte {}", error.valid_up_to()));
            self.explained(failure.help(format!("`{what}_bytes` gives it as it is")))
        }))
    }

    fn placeholders(&self) -> Placeholders {
        self.placeholders.for_run(&package_root(), &self.folder)
    }
}

fn contains(what: &str, text: &str, part: &str) -> Result<(), Failure> {
    if text.contains(part) || (text.contains('\r') && text.replace("\r\n", "\n").contains(part)) {
        return Ok(());
    }
    let state = if text.is_empty() { "is empty, and does" } else { "does" };
    Err(Failure::new(format!("{what} {state} not contain the text"))
        .field("text", part)
        .head(what, &start_of(text.as_bytes())))
}

fn start_of(output: &[u8]) -> String {
    visible::bytes(&output[..output.len().min(SHOWN_BYTES)])
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output")
            .field("ending", self.ending())
            .field("stdout", &start_of(self.stdout_bytes()))
            .field("stderr", &start_of(self.stderr_bytes()))
            .finish_non_exhaustive()
    }
}
