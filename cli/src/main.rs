//! The `specmill` command.

mod completions;
mod conformance;
mod envelope;
mod iospec;
mod output;
mod report;
mod runner;
mod runspec;
mod trace;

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
enum Command {
    /// Check a program against transcripts, or record them
    #[command(subcommand)]
    Iospec(iospec::Iospec),
    /// Parse a command line against a runspec.toml, or test runnables
    #[command(subcommand)]
    Runspec(runspec::Command),
    /// Run a conformance suite against an adapter, or against ready-made commands
    Conformance(Box<conformance::Conformance>),
    /// Check the JSON envelope that a command printed
    #[command(subcommand)]
    Envelope(envelope::Envelope),
    /// Show, verify and compare effect traces
    #[command(subcommand)]
    Trace(trace::Traces),
    /// Render the results that tests left in `SPECMILL_REPORT`
    Report(report::Render),
    /// Print a script that completes this command in a shell
    Completions(completions::Completions),
}

/// Whether everything passed, or why the command could not run.
type Finished = Result<bool, Box<dyn std::error::Error>>;

fn run(cli: Cli) -> Finished {
    match cli.command {
        Command::Iospec(command) => command.run(),
        Command::Runspec(command) => command.run(),
        Command::Conformance(command) => command.run(),
        Command::Envelope(command) => command.run(),
        Command::Trace(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Completions(command) => command.run(),
    }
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
