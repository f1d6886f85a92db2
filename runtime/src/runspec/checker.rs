//! Hands a check to whatever it is about: the spec's parser, clap's, or the program.

#[cfg(feature = "clap")]
use std::sync::Arc;

use specmill_formats::runspec::smoke::{Against, Task};
use specmill_formats::runspec::{Command, Runnable};

#[cfg(feature = "clap")]
use super::clap::Parser;
use super::executable;
use crate::{Failure, Program};

/// The user's own command line, in the forms that it is given in.
#[derive(Clone, Default)]
pub struct Subjects {
    #[cfg(feature = "clap")]
    clap: Option<Arc<Parser>>,
    /// The program itself.
    pub program: Option<Program>,
}

impl Subjects {
    /// Gives the program's clap parser.
    #[cfg(feature = "clap")]
    pub fn set_clap(&mut self, command: clap::Command) {
        self.clap = Some(Arc::new(Parser::new(command)));
    }

    pub(super) fn against(&self) -> Against {
        Against {
            #[cfg(feature = "clap")]
            clap: self.clap.is_some(),
            help: self.program.is_some(),
            ..Against::default()
        }
    }

    pub(super) fn check(
        &self,
        runnable: &Runnable,
        command: &Command,
        task: &Task,
    ) -> Result<(), Failure> {
        match (task, &self.program) {
            (Task::Parse(trial), _) => trial.on_spec(runnable, command)?,
            (Task::ReadHelp, Some(program)) => {
                executable::read_help(program, runnable, command, None)
                    .map_err(|fault| fault.failure)?;
            }
            (Task::Execute(trial), Some(program)) => {
                executable::execute(program, runnable, command, trial)?;
            }
            (Task::ReadHelp | Task::Execute(_), None) => unreachable!("planned without a program"),
            (Task::Compare(_), _) => {}
        }
        #[cfg(feature = "clap")]
        if let Some(parser) = &self.clap {
            parser.check(runnable, command, task)?;
        }
        Ok(())
    }
}
