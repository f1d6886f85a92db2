use std::io::Write;

use serde_json::Value;
use specmill::Program;
use specmill_tests::{assert_mentions, failure_of};

use crate::{Greeting, failure, line, success};

fn printing(envelope: &Value, status: i32) -> Program {
    let line = line(envelope);
    Program::function(move |console| {
        console.stdout().write_all(line.as_bytes()).unwrap();
        writeln!(console.stderr(), "a log line").unwrap();
        status
    })
}

#[test]
fn an_envelope_is_read_straight_from_a_run() {
    let program = printing(&success(), 0);
    let output = program.run().args(["greet", "--format", "json"]).output();
    let response = output.envelope::<Greeting>("hello.greeting/1");
    assert_eq!(response.payload().text, "Hello, Ada!");

    let output = printing(&failure(), 2).run().output();
    assert_eq!(output.envelope::<Greeting>("hello.greeting/1").fault().code, "NAME_TAKEN");
}

#[test]
fn the_stated_exit_code_must_be_the_real_one() {
    for (envelope, status) in [(success(), 1), (failure(), 0), (failure(), 3)] {
        let output = printing(&envelope, status).run().output();
        let error = output.try_envelope::<Greeting>("hello.greeting/1").unwrap_err();
        assert_eq!((error.kind().as_str(), error.path()), ("exit-code-mismatch", "exitCode"));
        let message = failure_of(|| output.envelope::<Greeting>("hello.greeting/1"));
        assert_mentions(
            &message,
            &[&format!("exited with status {status}"), "stdout:", "a log line"],
        );
    }
}

#[cfg(unix)]
#[test]
fn a_process_agrees_by_its_low_byte_unless_that_says_success_or_it_is_killed() {
    for (stated, ending, agrees) in [
        (2, "exit 2", true),
        (-1, "exit 255", true),
        (256, "exit 0", false),
        (2, "kill -9 $$", false),
    ] {
        let mut envelope = failure();
        envelope["exitCode"] = stated.into();
        let program =
            specmill_tests::sh(&format!(r#"printf %s "$0"; {ending}"#)).arg(line(&envelope));
        let output = program.run().try_output().unwrap();
        assert_eq!(output.try_envelope::<Greeting>("hello.greeting/1").is_ok(), agrees, "{ending}");
    }
}
