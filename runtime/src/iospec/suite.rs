//! What the tests that `iospec!` writes call.

use specmill_formats::iospec::rust::Identity;
use specmill_formats::iospec::{markdown, syntax};
use specmill_formats::paths::Glob;
use specmill_formats::source::Source;

use super::bless::{self, Excerpt};
use super::judgement::{Fault, Judgement};
use super::spec_file::SpecFile;
use super::trial::{self, Goal};
use super::{Case, Runner, document};
use crate::support::conclude::conclude;
use crate::support::exit_guard::ExitGuard;
use crate::support::settings::package_root;
use crate::{Failure, Place};

/// One use of `iospec!`.
pub struct Suite {
    /// Evaluates the options that are expressions.
    pub runner: fn() -> Runner,
    /// The other options, as the `@` lines of a case.
    pub settings: &'static str,
}

impl Suite {
    /// Runs the case of an `.io` file that has this text from this line on.
    #[track_caller]
    pub fn case(&self, file: &str, line: usize, repeat: usize, text: &str) {
        finish(self.run(&|runner, goal| {
            let mut case = only_case(text, line)?;
            case.layout.repeat = repeat;
            let revisions = trial::run(runner, &case, file, goal)?;
            Ok(Excerpt { file, line, text }.bless_case(&revisions)?)
        }));
    }

    /// Runs one of the blocks of a document.
    #[track_caller]
    pub fn block(&self, file: &str, blocks: &[(usize, &str)], index: usize) {
        finish(self.run(&|runner, goal| document::run(runner, file, blocks, index, goal)));
    }

    /// Runs the files that match a glob now, and are not among those that were `compiled`.
    #[track_caller]
    pub fn new_files(&self, glob: &str, compiled: &[&str]) {
        finish(self.run(&|runner, goal| {
            for path in Glob(glob).paths(&package_root()).map_err(Failure::from)? {
                if compiled.binary_search(&path.as_str()).is_err() {
                    run_file(runner, &path, goal).map_err(|failure| {
                        failure
                            .note(format!("`{path}` was added since the last build"))
                            .help("touch this Rust file to give each of its cases a test")
                    })?;
                }
            }
            Ok(())
        }));
    }

    /// Runs a case that is written in Rust source. `text` is the same case as an `.io` file would
    /// have it, and `lines` are the line of its name and then the source line of each of those.
    #[track_caller]
    pub fn inline(
        &self,
        file: &str,
        module: &str,
        name: &str,
        fingerprint: u64,
        lines: &[usize],
        text: &str,
    ) {
        let in_source = |failure: Failure| {
            let line = failure.place().map_or(0, |place| place.line.min(lines.len() - 1));
            failure.at(Place::line(file, lines[line]))
        };
        finish(self.run(&|runner, goal| {
            let revisions = trial::run(runner, &only_case(text, 1)?, file, goal)
                .map_err(|fault| fault.map(in_source))?;
            Ok(bless::bless_inline(
                file,
                &Identity { name, fingerprint, module, line: lines[0] },
                &revisions,
            )?)
        }));
    }

    fn run(&self, check: &dyn Fn(&Runner, Goal) -> Result<(), Fault>) -> Result<(), Fault> {
        let guard = ExitGuard::hold();
        let mut runner = (self.runner)();
        drop(guard);
        if !self.settings.is_empty() {
            runner.settings = only_case(self.settings, 1)?.settings;
        }
        check(&runner, bless::goal_or(Goal::Test)?)
    }
}

/// Runs every case of a file, and gives the first failure.
fn run_file(runner: &Runner, path: &str, goal: Goal) -> Result<(), Failure> {
    let source = Source::read(&package_root(), path)?;
    if markdown::is_only_prose(&source) {
        return Ok(());
    }
    let (file, mut first) = (SpecFile::parse(source, &runner.commands)?, None);
    for index in 0..file.count() {
        first = first.or(file.judge(runner, index, goal).outcome.failure().cloned());
    }
    first.map_or(Ok(()), Err)
}

#[track_caller]
fn finish(checked: Result<(), Fault>) {
    conclude(Judgement::of(checked).outcome);
}

/// The macro has parsed this text before, so it cannot be faulty.
fn only_case(text: &str, line: usize) -> Result<Case, Failure> {
    let mut spec = syntax(text, line).map_err(|mistake| mistake.locate(super::UNNAMED, text))?;
    spec.cases.pop().ok_or_else(|| Failure::new("there is no case here"))
}
