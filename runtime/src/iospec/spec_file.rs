//! A whole file of cases, as the `specmill` command runs it.

use specmill_formats::iospec::markdown::{self, Block};
use specmill_formats::iospec::revise::{self, Edit};
use specmill_formats::source::Source;

use super::bless::{self, Excerpt};
use super::judgement::{Fault, Judgement};
use super::runner::reason_to_skip;
use super::trial::{self, Goal};
use super::{Case, Commands, Runner, document};
use crate::support::settings::package_root;
use crate::{Outcome, SpecError};

/// The cases of an `.io` file, or the blocks of a document.
pub struct SpecFile {
    source: Source,
    cases: Vec<Case>,
    blocks: Vec<Block>,
}

impl SpecFile {
    /// Reads a file that has at least one case. `-` is standard input.
    pub fn read(name: &str) -> Result<Self, SpecError> {
        let source = match name {
            "-" => Source::from_reader(name, &mut std::io::stdin())?,
            _ => Source::read(&package_root(), name)?,
        };
        Self::parse(source, &Commands::new())
    }

    pub(super) fn parse(source: Source, commands: &Commands) -> Result<Self, SpecError> {
        let (name, mut cases, mut blocks) = (source.name(), Vec::new(), Vec::new());
        if markdown::is_document(name) {
            blocks = markdown::parse(&source)?;
        } else {
            cases = specmill_formats::iospec::parse(&source, commands)?.into_cases(name)?;
        }
        Ok(Self { source, cases, blocks })
    }

    /// The path that it was read from.
    pub fn name(&self) -> &str {
        self.source.name()
    }

    /// How many cases it has.
    pub fn count(&self) -> usize {
        self.cases.len() + self.blocks.len()
    }

    /// The line and the title of a case.
    pub fn label(&self, index: usize) -> (usize, String) {
        match self.cases.get(index) {
            Some(case) => (case.lineno, case.title()),
            None => (self.blocks[index].extent.line, self.blocks[index].title().to_owned()),
        }
    }

    /// Judges a case, or blesses it if `SPECMILL` says so.
    pub fn check(&self, runner: &Runner, index: usize) -> Judgement {
        self.judge(runner, index, Goal::Grade)
    }

    pub(super) fn judge(&self, runner: &Runner, index: usize, goal: Goal) -> Judgement {
        let skip = match self.cases.get(index) {
            Some(case) => reason_to_skip(case),
            None => self.blocks[index].is_skipped().then(|| "`? skipped`".to_owned()),
        };
        skip.map_or_else(|| Judgement::of(self.run(runner, index, goal)), Judgement::skipped)
    }

    fn run(&self, runner: &Runner, index: usize, goal: Goal) -> Result<(), Fault> {
        let goal = bless::goal_or(goal)?;
        if let Some(case) = self.cases.get(index) {
            return Ok(self.excerpt(case).bless_case(&trial::run(
                runner,
                case,
                self.name(),
                goal,
            )?)?);
        }
        let mut blocks = Vec::new();
        for block in &self.blocks {
            blocks.push((block.extent.line, &self.source.text()[block.extent.bytes.clone()]));
        }
        document::run(runner, self.name(), &blocks, index, goal)
    }

    /// The edit that turns a case into a transcript, if it has only inputs.
    pub fn record(&self, runner: &Runner, index: usize) -> Result<Option<Edit>, Outcome> {
        let is_due = |case: &&Case| trial::has_inputs_only(case) && reason_to_skip(case).is_none();
        let Some(case) = self.cases.get(index).filter(is_due) else { return Ok(None) };
        let revisions = trial::run(runner, case, self.name(), Goal::Record)
            .map_err(|fault| Judgement::of(Err(fault)).outcome)?;
        let text = self.excerpt(case).revised(&revisions).map_err(Outcome::Fail)?;
        Ok(Some((case.layout.whole.bytes.clone(), text)))
    }

    /// The text of the file with these edits, which are in order.
    pub fn edited(&self, edits: Vec<Edit>) -> String {
        revise::apply(self.source.text(), revise::kept_apart(self.source.text(), edits))
    }

    fn excerpt(&self, case: &Case) -> Excerpt<'_> {
        let whole = &case.layout.whole;
        Excerpt {
            file: self.name(),
            line: whole.line,
            text: &self.source.text()[whole.bytes.clone()],
        }
    }
}
