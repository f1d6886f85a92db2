//! The checks that run a program: its help, and only by choice anything else.

use std::io::Write;
use std::sync::{Arc, Mutex};

use specmill::runspec::{self, ParseHarness, Spec};
use specmill::{Console, Program, runspec_smoke};
use specmill_tests::assert_mentions;

#[runspec_smoke(spec = "src/bin/deploy/runspec.toml", bin = "deploy", execute = ["status", "push"])]
mod really {}

#[runspec_smoke(spec = "src/bin/deploy/runspec.toml", program = faulty(), execute = true)]
mod seeded {}

/// `deploy`, with the fault that `FAULT` names.
fn faulty() -> Program {
    Program::function(|console: &mut Console| {
        let fault = std::env::var("FAULT").unwrap_or_default();
        let mut spec = include_str!("../../src/bin/deploy/runspec.toml").to_owned();
        if fault == "lax" {
            spec = spec.replace(", range = [1, 16]", "");
        }
        let argv = std::iter::once("deploy".into()).chain(console.args().to_vec());

        let Err(error) = runspec::try_parse(Spec::embedded(&spec), argv, console.env()) else {
            return i32::from(fault == "broken");
        };
        let text = match fault.as_str() {
            "crash" if error.exit_code() == 1 => panic!("{error}"),
            "vague" if error.exit_code() == 1 => "no\nUsage: deploy push --replicas N".to_owned(),
            _ => error.output(),
        };
        console.stdout().write_all(text.as_bytes()).unwrap();
        error.exit_code().into()
    })
}

#[test]
fn a_run_must_end_as_it_should_and_for_its_own_reason() {
    for (fault, test, cause) in [
        ("lax", "push::bin_above_range_replicas", "--replicas 17"),
        ("broken", "status::bin_valid", "does not accept a valid invocation of `deploy status`"),
        ("crash", "push::bin_missing_release", "panicked"),
        ("vague", "push::bin_bad_type_replicas", "did not name `replicas`"),
    ] {
        let (failed, output) = crate::failing_tests("executable::seeded::deploy::", "FAULT", fault);
        assert!(failed.iter().any(|it| it == test), "{fault}: {failed:?}");
        assert_mentions(&output, &[cause]);
    }
}

#[test]
fn nothing_but_help_is_run_by_default() {
    let runs = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&runs);
    let program = Program::function(move |console: &mut Console| {
        seen.lock().unwrap().push(format!("{:?}", console.args()));
        0
    });
    crate::failures(&ParseHarness::from_path("src/bin/deploy/runspec.toml").program(program));
    assert_eq!(
        *runs.lock().unwrap(),
        [r#"["--help"]"#, r#"["status", "--help"]"#, r#"["push", "--help"]"#]
    );
}

fn verdict(spec: &str, help: &'static str, status: i32) -> String {
    let program = Program::function(move |console: &mut Console| {
        console.stdout().write_all(help.as_bytes()).unwrap();
        status
    });
    let failures = crate::failures(&ParseHarness::from_toml(spec).program(program));
    failures.into_iter().next().map_or("passed".to_owned(), |failure| failure.1)
}

#[test]
fn help_must_list_what_the_spec_declares() {
    let spec = "[app.args]\nzone = { options = ['north', 'south'], short = '-z' }\nfile = { position = 1 }";
    for (help, status, cause) in [
        ("Usage: app FILE\n  -z, --zone  north or south", 0, "passed"),
        ("Usage: app FILE\n  -z, --zone  north or south", 2, "status 2"),
        ("Usage: app FILE\n  -z, --zone-id  north or south", 0, "does not list `--zone`"),
        ("Usage: app FILE\n  --zone  north or south", 0, "`-z`, the short of `--zone`"),
        ("Usage: app FILE\n  -z, --zone  north", 0, "the option `south`"),
        ("Usage: app\n  -z, --zone  north or south", 0, "the positional `file`"),
        (
            "Copies a local file\n\nUsage: app\n\n  -z, --zone  north or south",
            0,
            "the positional `file`",
        ),
        ("Usage:\n  app copy FILE\n\n  -z, --zone  north or south", 0, "passed"),
        (
            "Usage: app FILE\n\n  -z, --zone  north\n      --to  north or south",
            0,
            "the option `south`",
        ),
        ("usage: app [--to {south}] FILE\n\n  -z, --zone {north}", 0, "the option `south`"),
        ("usage: app [-z|--zone {north,south}] FILE", 0, "passed"),
        ("Usage: app FILE\n\n  -z, --zone\n\n     - north\n     - south\n  -v", 0, "passed"),
        ("Usage: app FILE\n\n  -z, --zone\n  -v\n\nZones:\n  north, south", 0, "passed"),
    ] {
        assert_mentions(&verdict(spec, help, status), &[cause]);
    }
    assert_mentions(&verdict("[app.commands.go]", "Usage: app", 0), &["the command `go`"]);
}

#[test]
fn any_program_that_exits_with_0_is_not_enough() {
    assert_mentions(&verdict("[app]", "", 0), &["does not name its command"]);
    assert_mentions(&verdict("[app]", "Usage: true", 0), &["does not name its command"]);
}
