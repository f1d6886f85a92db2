//! The checks that run the user's program.

use std::time::Duration;

use specmill_formats::runspec::smoke::Trial;
use specmill_formats::runspec::{Command, Runnable, listing};
use specmill_formats::visible;

use super::ParseHarness;
use crate::program::Target;
use crate::{Failure, Output, Program};

/// What is wrong with a program's help.
pub struct HelpFault {
    /// The fault in full.
    pub failure: Failure,
    /// If the program ended with an error: its status, and its stderr or else its stdout.
    pub refusal: Option<(i32, String)>,
}

impl From<Failure> for HelpFault {
    fn from(failure: Failure) -> Self {
        Self { failure, refusal: None }
    }
}

/// Checks the help of a runnable's root alone.
pub fn check_help(
    harness: &ParseHarness,
    program: &Program,
    timeout: Duration,
) -> Result<(), HelpFault> {
    read_help(program, harness.chosen(), &harness.chosen().root, Some(timeout))
}

/// Runs `--help`, which must succeed and list what the command declares, or if that is nothing,
/// name the command.
pub(super) fn read_help(
    program: &Program,
    runnable: &Runnable,
    command: &Command,
    timeout: Option<Duration>,
) -> Result<(), HelpFault> {
    let program = program.clone().args(&command.path).arg("--help");
    let output = run(program.clone(), timeout)?;
    let (stdout, stderr) = texts(&output);
    let help = format!("{stdout}\n{stderr}");
    let shown = |text: &str| masked(&program, runnable, text);
    let title = format!("`{} --help`", runnable.title(command));
    if output.code() != Some(0) {
        let (stdout, stderr) = (shown(&stdout), shown(&stderr));
        let failure = Failure::new(format!("{title} {}", output.ending()));
        let failure = failure.head("stdout", &stdout).tail("stderr", &stderr);
        let complaint = if stderr.trim().is_empty() { stdout } else { stderr };
        return Err(HelpFault { failure, refusal: output.code().map(|code| (code, complaint)) });
    }
    let fault = match listing::unlisted(command, &help) {
        unlisted if !unlisted.is_empty() => {
            format!("{title} does not list {}", unlisted.join("; "))
        }
        _ if listing::expects_entries(command) => return Ok(()),
        _ if names(&program, runnable, command).iter().any(|it| listing::mentions(&help, it)) => {
            return Ok(());
        }
        _ => format!("{title} does not name its command, so it is no help for it"),
    };
    Err(Failure::new(fault).head("its help", shown(&help).trim_end()).into())
}

/// What a command may be called in its help.
fn names(program: &Program, runnable: &Runnable, command: &Command) -> Vec<String> {
    if !command.path.is_empty() {
        return vec![command.name().to_owned()];
    }
    let mut names = vec![runnable.name.clone()];
    if let Target::Command(path) = &program.target
        && let Some(stem) = std::path::Path::new(path).file_stem()
    {
        names.push(stem.to_string_lossy().into_owned());
    }
    names
}

/// Runs a trial, with no arg supplied by a variable that the trial does not set.
pub(super) fn execute(
    program: &Program,
    runnable: &Runnable,
    command: &Command,
    trial: &Trial,
) -> Result<(), Failure> {
    let invocation = trial.invocation(command);
    let mut program = program.clone().args(&invocation.argv);
    for arg in &command.args {
        for variable in &arg.variables {
            program = program.env_remove(variable);
        }
    }
    for (name, value) in &invocation.variables {
        program = program.env(name, value);
    }
    let output = run(program.clone(), None)?;
    let (stdout, stderr) = texts(&output);
    let shown = |text| masked(&program, runnable, text);
    trial.judge_run(command, output.ending(), &format!("{stdout}\n{stderr}")).map_err(|actual| {
        trial
            .failure("the program", runnable, command, &invocation, &actual)
            .head("stdout", &shown(&stdout))
            .tail("stderr", &shown(&stderr))
    })
}

/// `RUNSPEC_AGENT` tells a runnable that nobody is there to ask.
fn run(program: Program, timeout: Option<Duration>) -> Result<Output, Failure> {
    let run = program.env("RUNSPEC_AGENT", "1").run().stdin("");
    match timeout {
        Some(timeout) => run.timeout(timeout).try_output(),
        None => run.try_output(),
    }
}

/// Clap's help shows the values of variables, and that of Python's runspec shows defaults.
fn masked(program: &Program, runnable: &Runnable, output: &str) -> String {
    runnable.masked(output, &|name| {
        let value = match program.env.iter().find(|entry| entry.0 == name) {
            Some((_, value)) => value.clone(),
            None => std::env::var_os(name),
        };
        Some(value?.to_string_lossy().into_owned())
    })
}

fn texts(output: &Output) -> (String, String) {
    (visible::bytes(output.stdout_bytes()), visible::bytes(output.stderr_bytes()))
}
