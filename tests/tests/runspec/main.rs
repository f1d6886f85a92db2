//! `runspec.toml`: the parser, the harness, `#[runspec_smoke]`, and the checks of real programs.

mod cargo_like;
mod clap_drift;
mod clap_export;
mod executable;
mod harness;
mod real_main;
mod scope;
mod secrets;
mod smoke;
mod specs;

use specmill::runspec::ParseHarness;
use specmill::{Outcome, Program};

/// The label and message of each check that does not pass.
fn failures(harness: &ParseHarness) -> Vec<(String, String)> {
    let failed =
        |(label, outcome): (String, Outcome)| Some((label, outcome.failure()?.to_string()));
    harness.try_smoke().unwrap().into_iter().filter_map(failed).collect()
}

/// Runs this binary's tests in one module with a variable set, and gives those that fail, named
/// from that module, and all that was printed.
fn failing_tests(module: &str, variable: &str, value: &str) -> (Vec<String>, String) {
    let tests = Program::new(std::env::current_exe().unwrap()).args([module, "--test-threads=1"]);
    let output = tests.env(variable, value).env("RUST_BACKTRACE", "0").run().try_output().unwrap();
    let name = |line: &str| {
        Some(
            line.strip_prefix("test ")?
                .strip_prefix(module)?
                .strip_suffix(" ... FAILED")?
                .to_owned(),
        )
    };
    (output.stdout().lines().filter_map(name).collect(), output.stdout().to_owned())
}
