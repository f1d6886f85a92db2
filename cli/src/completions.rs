//! `specmill completions`.

use std::io::{self, Write};

use clap::{Args, CommandFactory};

use crate::{Cli, Finished};

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Finished {
        // The generator panics if a write fails, as it does on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "specmill", &mut script);
        io::stdout().write_all(&script)?;
        Ok(true)
    }
}
