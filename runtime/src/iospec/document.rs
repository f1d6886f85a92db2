//! Runs the `console` blocks of a document, as trycmd would.

use std::path::Path;

use specmill_formats::exchange::{Conversation, Dialogue, Ending, Status};
use specmill_formats::iospec::markdown::{self, Block, Command, Ends};
use specmill_formats::iospec::revise::Edit;
use specmill_formats::suggest;

use super::bless::Excerpt;
use super::judgement::Fault;
use super::stage::{self, Stage};
use super::trial::{BLESS_HELP, Goal};
use super::{Contents, Runner, Setting};
use crate::files::Inputs;
use crate::program::Target;
use crate::support::settings::package_root;
use crate::{Expected, Failure, Place, Program, files};

struct Reading<'a> {
    runner: &'a Runner,
    file: &'a str,
    goal: Goal,
    stage: Stage,
}

/// Runs one of a file's blocks, each of which is given as its first line and its text.
pub(super) fn run(
    runner: &Runner,
    file: &str,
    blocks: &[(usize, &str)],
    index: usize,
    goal: Goal,
) -> Result<(), Fault> {
    stage::check_needs(&runner.settings)?;
    let beside = |extension| {
        Some(package_root().join(file).with_extension(extension)).filter(|path| path.is_dir())
    };
    let (fixture, model) = (beside("in"), beside("out"));
    let has_folders = fixture.is_some() || model.is_some();
    let is_fresh = has_folders || runner.settings.iter().any(stage::concerns_files);
    let mut stage = Stage::new(runner, &runner.program, is_fresh)?;
    if has_folders {
        stage.placeholders = runner.placeholders.for_run(&stage.folder, &stage.folder);
    }
    stage.furnish(&runner.settings)?;
    if let Some(fixture) = &fixture {
        stage.furnish(&[Setting::Files(fixture.to_string_lossy().into_owned())])?;
    }
    let mut reading = Reading { runner, file, goal, stage };
    let excerpt = |index: usize| Excerpt { file, line: blocks[index].0, text: blocks[index].1 };
    // A block expects the files that those above it left. Their own tests check what they print.
    for earlier in 0..if is_fresh { index } else { 0 } {
        for command in &parsed(excerpt(earlier))?.commands {
            let _ = reading.start(command);
        }
    }
    let mut checked = reading.check_block(excerpt(index), index);
    let is_skipped = |later| parsed(excerpt(later)).is_ok_and(|block| block.is_skipped());
    if let Some(model) =
        model.filter(|_| checked.is_ok() && (index + 1..blocks.len()).all(is_skipped))
    {
        checked = reading.check_tree(fixture.as_deref(), &model, blocks[index].0);
    }
    checked.map_err(|fault| fault.map(|failure| reading.stage.keep_for(failure)))
}

fn parsed(Excerpt { file, line, text }: Excerpt) -> Result<Block, Failure> {
    let mut blocks = markdown::blocks(text, line).map_err(|mistake| mistake.locate(file, text))?;
    blocks.pop().ok_or_else(|| Failure::new("this block has no commands"))
}

impl Reading<'_> {
    fn check_block(&self, excerpt: Excerpt, index: usize) -> Result<(), Fault> {
        let (block, mut edits) = (parsed(excerpt)?, Vec::new());
        for command in &block.commands {
            let place = Place {
                text: format!("$ {}", command.text),
                ..Place::line(self.file, command.line)
            };
            self.check_command(&block, command, &mut edits)
                .map_err(|fault| fault.map(|failure| failure.at(place)))?;
        }
        if !block.is_closed && !edits.is_empty() {
            let failure =
                Failure::new("this block was not blessed, as it may run into the text below")
                    .help("close it with a fence that is indented as the opening one is");
            return Err(Fault::wrong(failure.at(Place::line(self.file, excerpt.line))));
        }
        Ok(excerpt.bless_block(index, edits)?)
    }

    fn check_command(
        &self,
        block: &Block,
        command: &Command,
        edits: &mut Vec<Edit>,
    ) -> Result<(), Fault> {
        let Some(run) = self.start(command)? else { return Ok(()) };
        let status = match (&command.status, &run.ending) {
            (Ends::With(exit), _) => exit.to_status(),
            (_, Ending::Signal(name)) => Status::Signal(name.clone()),
            _ => Status::Signal("a signal".to_owned()),
        };
        match (Fault::of_run(&run, &status), &run.ending) {
            (None, _) => {}
            (Some(_), &Ending::Exited(code))
                if self.goal == Goal::Bless && command.names_status() && !run.ending.is_crash() =>
            {
                edits.push(block.with_status(command, code));
            }
            (Some(fault), &Ending::Exited(code))
                if !command.names_status() && !run.ending.is_crash() =>
            {
                return Err(fault.map(|failure| {
                    failure.help(format!("if that is right, write `? {code}` under the command"))
                }));
            }
            (Some(fault), _) => return Err(fault),
        }
        // trycmd wants a blank line for the output's last line break, and most people write none.
        let lacks_break = !command.output.is_empty() && !command.output.ends_with('\n');
        let adds_break = lacks_break && run.stdout.ends_with(b"\n");
        let expected = Expected::from(command.output.clone() + if adds_break { "\n" } else { "" });
        let placeholders = &self.stage.placeholders;
        let Err(mut failure) = expected.check("the output", &run.stdout, placeholders) else {
            return Ok(());
        };
        if run.stdout.contains(&b'\\') {
            let slashed = String::from_utf8_lossy(&run.stdout).replace('\\', "/");
            match expected.check("", slashed.as_bytes(), placeholders) {
                // One document has to show the paths of every system.
                Ok(()) if cfg!(windows) => return Ok(()),
                Ok(()) => {
                    failure =
                        failure.note("only `\\` and `/` differ, which trycmd takes to be the same")
                }
                Err(_) => {}
            }
        }
        if self.goal == Goal::Bless {
            let new = expected.revised("the output", &run.stdout, placeholders)?.contents;
            let new = String::from_utf8_lossy(&new);
            let shorter = new
                .strip_suffix('\n')
                .filter(|rest| adds_break && !rest.is_empty() && !rest.ends_with('\n'));
            edits.push(block.with_output(command, shorter.unwrap_or(&new)));
            return Ok(());
        }
        Err(Fault::wrong(failure.help(BLESS_HELP)))
    }

    /// Runs a command, unless it is skipped.
    fn start(&self, command: &Command) -> Result<Option<Conversation>, Fault> {
        if command.status == Ends::Skipped {
            return Ok(None);
        }
        let mut own = vec![
            Setting::Args(command.args.clone()),
            Setting::Stdin(Contents::Inline("".into())),
            Setting::MergeStderr,
        ];
        for (name, value) in &command.env {
            own.push(Setting::Env(name.clone(), value.clone()));
        }
        let performer =
            self.stage.cast(&self.program(&command.program)?, &[&self.runner.settings, &own])?;
        performer.converse(Dialogue::replies_only(None), false).map(Some)
    }

    fn program(&self, name: &str) -> Result<Program, Failure> {
        let mut known = Vec::new();
        for (its_name, program) in self.runner.named.iter().rev() {
            if its_name == name {
                return Ok(program.clone());
            }
            known.push(its_name.as_str());
        }
        if let Target::Command(command) = &self.runner.program.target
            && let Some(stem) = Path::new(command).file_stem().and_then(|stem| stem.to_str())
        {
            if stem == name || command == name {
                return Ok(self.runner.program.clone());
            }
            known.extend(Some(stem).filter(|stem| !known.contains(stem)));
        }
        for setting in &self.runner.settings {
            if matches!(setting, Setting::NeedsProgram(names) if names.iter().any(|needed| needed == name))
            {
                return Ok(Program::new(name));
            }
        }
        Err(Failure::new(format!("`{name}` is not a known program"))
            .help(suggest::advice(name, &known))
            .help("name another with `programs` or `needs_program`, or mark the block `console,ignore`"))
    }

    fn check_tree(&self, fixture: Option<&Path>, model: &Path, line: usize) -> Result<(), Fault> {
        let stage = &self.stage;
        if self.goal == Goal::Bless {
            let mut inputs = stage::inputs(&self.runner.settings, Inputs::default());
            fixture.inspect(|fixture| inputs.add(fixture));
            files::mirror(&stage.folder, model, &|_| false, &inputs, &stage.placeholders)
                .map_err(|failure| Fault::wrong(failure.at(Place::line(self.file, line))))?;
        }
        files::check_tree(&stage.folder, model, &stage.placeholders).map(drop).map_err(|failure| {
            let model = Path::new(self.file).with_extension("out");
            let note = format!("what is expected after the last block is in `{}`", model.display());
            Fault::wrong(failure.at(Place::line(self.file, line)).note(note))
        })
    }
}
