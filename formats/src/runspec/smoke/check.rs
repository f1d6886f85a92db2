//! What a check is, and the checks that a real program adds to those of the spec.

use super::plan::Plan;
use super::trial::{Expect, Trial};
use crate::runspec::document::At;
use crate::runspec::marks;

/// One check of one command.
pub struct Check {
    /// What it is called in a list, as `create -> missing --region`. No two are alike.
    pub label: String,
    /// What its test is called, within the command's module.
    pub name: String,
    /// The part of the spec that it is about.
    pub at: At,
    /// What to do, or why nothing can be done.
    pub task: Result<Task, Unmade>,
}

/// What a check does.
pub enum Task {
    /// Parses an invocation, with the spec and with clap if that is given.
    Parse(Trial),
    /// Compares a part of the command with clap's.
    Compare(Aspect),
    /// Reads the program's `--help`.
    ReadHelp,
    /// Runs the program.
    Execute(Trial),
}

/// A part of a command.
#[derive(Clone, Copy)]
pub enum Aspect {
    /// The commands below it.
    Commands,
    /// The args that the spec does not have.
    ExtraArgs,
    /// Which args exclude each other.
    Conflicts,
    /// The arg with this index.
    Arg(usize),
}

/// Why a check cannot be run.
#[derive(Clone)]
pub struct Unmade {
    /// The reason, in words.
    pub reason: String,
    /// Whether a value from the user would let it run. If not, there is no such invocation.
    pub needs_value: bool,
}

/// What a command is checked against, besides the spec's own parser.
#[derive(Clone, Copy, Default)]
pub struct Against {
    /// A clap parser.
    pub clap: bool,
    /// A program's help.
    pub help: bool,
    /// Runs of that program.
    pub runs: bool,
}

impl Plan<'_> {
    pub(super) fn program_checks(&mut self, against: Against) {
        let command = self.command;
        if against.runs {
            self.run_checks();
        }
        if against.help {
            self.push("--help [bin]", "bin_help", command.at, Ok(Task::ReadHelp));
        }
        if !against.clap {
            return;
        }
        for (what, aspect) in [
            ("commands", Aspect::Commands),
            ("extra args", Aspect::ExtraArgs),
            ("conflicts", Aspect::Conflicts),
        ] {
            let (label, name) = (format!("{what} [clap]"), format!("clap {what}"));
            self.push(&label, &name, command.at, Ok(Task::Compare(aspect)));
        }
        for (index, arg) in command.args.iter().enumerate() {
            if command.declares(arg) && !marks::has(&arg.marks, marks::ABSENT) {
                let (label, name) =
                    (format!("{} [clap]", arg.long), format!("clap arg {}", arg.name));
                self.push(&label, &name, arg.at, Ok(Task::Compare(Aspect::Arg(index))));
            }
        }
    }

    /// The valid invocation and each refusal. A made-up value for an optional arg may well parse
    /// and still fail the work itself, so those are not run.
    fn run_checks(&mut self) {
        for index in 0..self.checks.len() {
            let check = &self.checks[index];
            let is_valid = check.name == "valid";
            let task = match &check.task {
                Ok(Task::Parse(trial))
                    if is_valid || matches!(trial.expect, Expect::Refused(..)) =>
                {
                    Ok(Task::Execute(trial.clone()))
                }
                Err(unmade) if is_valid => Err(unmade.clone()),
                _ => continue,
            };
            let (label, name) = (format!("{} [bin]", check.label), format!("bin {}", check.name));
            self.checks.push(Check { label, name, at: check.at, task });
        }
    }
}
