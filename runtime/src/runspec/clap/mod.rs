//! A clap parser beside a spec: trials on it, drift from it, and a spec written from it.

mod counterpart;
mod describe;
mod drift;
mod export;
mod facts;
mod relations;
mod spelling;
mod trial;
mod unspoken;

use std::mem;
use std::sync::{Mutex, PoisonError};

use clap::ArgMatches;
use specmill_formats::runspec::smoke::Task;
use specmill_formats::runspec::{Command, Runnable};

use crate::Failure;
use crate::support::exit_guard::ExitGuard;
use counterpart::Pair;
pub use export::from_clap;

/// What `clap = Cli` asks of a type. Clap's own trait would list other crates' types in the error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no clap parser",
    label = "derive `clap::Parser` for it, or write a call that gives a `clap::Command`"
)]
pub trait DerivedParser {
    /// The parser's command.
    fn command() -> clap::Command;
}

#[diagnostic::do_not_recommend]
impl<T: clap::CommandFactory> DerivedParser for T {
    fn command() -> clap::Command {
        <T as clap::CommandFactory>::command()
    }
}

pub(super) struct Parser {
    declared: clap::Command,
    sealed: Mutex<clap::Command>,
}

impl Parser {
    pub(super) fn new(mut command: clap::Command) -> Self {
        command.build();
        Self { sealed: Mutex::new(sealed(&command)), declared: command }
    }

    pub(super) fn check(
        &self,
        runnable: &Runnable,
        command: &Command,
        task: &Task,
    ) -> Result<(), Failure> {
        match task {
            Task::Parse(trial) => {
                trial::run(self, &Pair::new(&self.declared, runnable, command)?, trial)
            }
            Task::Compare(aspect) => {
                drift::compare(&Pair::new(&self.declared, runnable, command)?, *aspect)
            }
            Task::ReadHelp | Task::Execute(_) => Ok(()),
        }
    }

    fn parse(&self, argv: &[String]) -> Result<ArgMatches, clap::Error> {
        parse(&mut self.sealed.lock().unwrap_or_else(PoisonError::into_inner), argv)
    }
}

/// Parsing calls the user's value parsers, which might exit.
fn parse(command: &mut clap::Command, argv: &[String]) -> Result<ArgMatches, clap::Error> {
    let _guard = ExitGuard::hold();
    command.try_get_matches_from_mut(argv)
}

/// A copy that takes no program name, and does not see this process's variables.
fn sealed(command: &clap::Command) -> clap::Command {
    fn seal(command: &mut clap::Command) {
        *command = mem::take(command).mut_args(|arg| arg.env(None));
        command.get_subcommands_mut().for_each(seal);
    }
    let mut copy = command.clone().multicall(false).no_binary_name(true);
    seal(&mut copy);
    copy
}
