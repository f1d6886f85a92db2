//! Each assertion passes a right program and fails a wrong one.

use serde_json::json;
use specmill::Placeholder;
use specmill_tests::{assert_mentions, failure_of, sh};

#[test]
fn statuses() {
    let refuses = sh("echo 'no such file' >&2; exit 2");
    refuses.run().fails().assert_stderr("no such [..]\n");
    assert_eq!(refuses.run().output().code(), Some(2));
    let message = failure_of(|| refuses.run().succeeds());
    assert_mentions(
        &message,
        &["exited with status 2; expected status 0", "| no such file", "command: sh -c"],
    );
    assert_mentions(&failure_of(|| refuses.run().exits(1)), &["status 2; expected status 1"]);
    assert_mentions(
        &failure_of(|| refuses.run().dies_of("SIGINT")),
        &["status 2; expected SIGINT"],
    );
    assert_mentions(&failure_of(|| sh("true").run().fails()), &["status 0; expected a refusal"]);
}

#[test]
fn text() {
    let output = sh("echo 'took 12 ms'; echo careful >&2")
        .run()
        .placeholder("N", Placeholder::shape("#+"))
        .succeeds();
    output
        .assert_stdout("took [N] ms\n")
        .assert_stdout_contains("12")
        .assert_stderr_contains("care");
    assert_mentions(
        &failure_of(|| output.assert_stdout("took [N] s\n")),
        &["stdout differs", "| careful"],
    );
    assert_mentions(&failure_of(|| output.assert_stderr("")), &["stderr should be empty"]);
    assert_mentions(
        &failure_of(|| output.assert_stdout_contains("[..]")),
        &["stdout does not contain", "| took 12 ms"],
    );
    assert_mentions(
        &failure_of(|| output.assert_stderr_contains("12")),
        &["stderr does not contain"],
    );
}

#[test]
fn json_and_bytes() {
    let output = sh(r#"echo '{"b": [1], "a": 2}'; printf '\377' >&2"#).run().succeeds();
    output.assert_stdout(json!({ "a": 2, "b": [1] })).assert_stderr(b"\xff");
    assert_mentions(
        &failure_of(|| output.assert_stdout(json!({ "a": 2, "b": [] }))),
        &["differs as JSON"],
    );
    assert_mentions(&failure_of(|| output.stderr()), &["stderr is not UTF-8", "`stderr_bytes`"]);
}

#[test]
fn a_crash_behind_a_shell_is_not_a_refusal() {
    let wrapper = sh("sh -c 'kill -SEGV $$'; exit $?");
    assert_mentions(&failure_of(|| wrapper.run().fails()), &["139", "when its command crashes"]);
    wrapper.run().exits(139);
    sh("exit 129").run().fails();
}

#[test]
fn merged_streams_keep_their_order() {
    sh("echo a; echo b >&2; echo c").run().merge_stderr().succeeds().assert_stdout("a\nb\nc\n");
}

#[test]
fn merged_stderr_does_not_pass_for_empty() {
    let warns = sh("echo warning >&2");
    for run in [warns.run().merge_stderr(), warns.terminal().run()] {
        let output = run.succeeds();
        assert_mentions(&failure_of(|| output.assert_stderr("")), &["merged into stdout"]);
        assert_mentions(&failure_of(|| output.stderr()), &["merged into stdout"]);
    }
}

#[test]
fn a_large_input_and_a_large_output_do_not_deadlock() {
    let text = "0123456789\n".repeat(500_000);
    assert!(sh("cat").run().stdin(&text).succeeds().stdout() == text);
}
