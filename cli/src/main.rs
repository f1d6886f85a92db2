//! The `specmill` command.

mod output;
mod runner;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Runs transcripts, runspec checks and conformance suites.
#[derive(Parser)]
#[command(
    name = "specmill",
    version,
    after_help = "Exit status: 0 passed, 1 failed, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {}

/// Whether everything passed, or why the command could not run.
type Finished = Result<bool, Box<dyn std::error::Error>>;

fn run(cli: Cli) -> Finished {
    match cli.command {}
}

fn main() -> ExitCode {
    specmill::__private::root_at_working_directory();
    match run(Cli::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
