//! Each fault fails with a message that names it. The deadline is far off, so a test that ends has
//! not waited for it.

use specmill_tests::greeter::both_ways;
use specmill_tests::transcript::{Check, check};
use specmill_tests::{SEES_WAITING, assert_mentions};

use crate::{GREETING, actor};

/// The message, which must be the same in a process and in memory wherever both can see the fault.
#[track_caller]
fn fails_both_ways(fault: &str, transcript: &str, parts: &[&str]) {
    let [process, memory] = both_ways(fault).map(|program| check(&program, transcript).fails());
    assert_mentions(&memory, parts);
    if SEES_WAITING {
        assert_eq!(process, memory);
    }
}

#[test]
fn the_right_program_passes() {
    for program in both_ways("right") {
        check(&program, GREETING).passes();
    }
}

#[test]
fn a_prompt_that_is_not_flushed() {
    let [process, memory] = both_ways("unflushed").map(|program| check(&program, GREETING).fails());
    assert_mentions(
        &process,
        &["waiting for input with its prompt unprinted", "flush stdout", ":1"],
    );
    assert_mentions(
        &memory,
        &["waiting for input with its prompt unprinted", "written and not flushed:\n   | Name:"],
    );
}

#[test]
fn a_prompt_printed_after_the_read() {
    fails_both_ways("late-prompt", GREETING, &["prompt unprinted", "printed after the read"]);
}

#[test]
fn an_unflushed_prompt_however_the_program_waits() {
    for style in
        ["reader-thread", "tokio", "poll", "epoll"].into_iter().take(if cfg!(unix) { 4 } else { 2 })
    {
        let message = check(&actor(&format!("{style} unflushed")), GREETING).fails();
        assert_mentions(&message, &["waiting for input with its prompt unprinted"]);
    }
}

#[test]
#[cfg(unix)]
fn with_a_timer_pending_the_deadline_decides_and_the_cause_is_still_named() {
    let message = check(&actor("poll-with-a-timer unflushed"), GREETING).timeout_ms(500).fails();
    assert_mentions(&message, &["timed out", "prompt unprinted"]);
}

#[test]
fn a_prompt_sent_to_stderr() {
    fails_both_ways("prompt-on-stderr", GREETING, &["sent its prompt to stderr", "merge_stderr"]);
    for program in both_ways("prompt-on-stderr") {
        Check { merge_stderr: true, ..check(&program, GREETING) }.passes();
    }
}

#[test]
fn a_prompt_that_differs_by_anything() {
    fails_both_ways("wrong-prompt", GREETING, &["expected: Name:", "actual: Who:"]);
    fails_both_ways(
        "prompt-without-its-blank",
        GREETING,
        &["waiting for input at a different prompt"],
    );
    fails_both_ways("prompt-with-a-line-break", GREETING, &["the output differs"]);
}

#[test]
fn one_read_too_many() {
    fails_both_ways("reads-again", GREETING, &["one read too many", "`@eof`", "`stream = true`"]);
    fails_both_ways("reads-to-the-end", "Name: <Ada>\nHello, Ada!\n0 more", &["one read too many"]);
}

#[test]
fn input_that_is_never_read() {
    fails_both_ways("never-reads", "Name: Hello, Ada!\n<Ada>", &["input left unread: <Ada>", ":2"]);
    for program in both_ways("never-reads") {
        assert_mentions(&check(&program, GREETING).fails(), &["<Ada>", "unread"]);
    }
}

#[test]
fn output_that_comes_before_the_end_of_input() {
    let parts = ["before the end of its input", "put `@eof` below the output"];
    fails_both_ways("right", "Name: <Ada>\n@eof\nHello, Ada!", &parts);
}

#[test]
fn input_that_a_buffer_would_have_swallowed() {
    let transcript = "Name: <Ada>\n<Bo>\nHello, Ada!";
    check(&actor("two-names"), transcript).passes();
    assert_mentions(&check(&actor("one-of-two-names"), transcript).fails(), &["left unread: <Bo>"]);
}

#[test]
fn wrong_missing_and_extra_output() {
    let context =
        ["the output differs", ":2", "| Name: <Ada>", "expected: Hello, Ada!", "actual: Hello, !"];
    fails_both_ways("wrong-answer", GREETING, &context);
    fails_both_ways("invisible", GREETING, &["a0"]);
    fails_both_ways("silent", GREETING, &["the output is not complete", "Hello, Ada!"]);
    fails_both_ways("extra-line", GREETING, &["the output differs", "Bye"]);
}

#[test]
fn an_extra_line_and_a_wrong_status() {
    for program in both_ways("extra-line-and-status") {
        assert_mentions(&check(&program, GREETING).fails(), &["the output differs", "Bye"]);
    }
}

#[test]
fn output_that_can_no_longer_match_ends_the_run() {
    fails_both_ways("wrong-then-hangs", GREETING, &["the output differs"]);
    fails_both_ways("endless", GREETING, &["the output differs", "yyy"]);
}

#[test]
fn a_wrong_status() {
    fails_both_ways(
        "wrong-status",
        GREETING,
        &["exited with status 3; expected status 0", "| disk on fire"],
    );
}

#[test]
fn a_panic() {
    for program in both_ways("panics") {
        assert_mentions(
            &check(&program.env("RUST_BACKTRACE", "0"), GREETING).fails(),
            &["panic", "out of greetings"],
        );
    }
}

#[test]
#[cfg(unix)]
fn a_signal_by_name() {
    for signal in ["SEGV", "KILL", "ABRT", "PIPE"] {
        let message =
            check(&specmill_tests::sh(&format!("echo hi; kill -{signal} $$")), "hi").fails();
        assert_mentions(&message, &[&format!("killed by SIG{signal}")]);
    }
}

#[test]
fn a_hang_fails_at_the_deadline() {
    for program in both_ways("hangs") {
        assert_mentions(
            &check(&program, GREETING).timeout_ms(200).fails(),
            &["timed out", "200 ms"],
        );
    }
}

#[test]
#[cfg(unix)]
fn the_deadline_holds_whatever_the_program_does_with_its_streams() {
    for script in [
        "exec >&- 2>&- <&-; sleep 60",
        "trap '' TERM INT HUP; while :; do echo; done",
        "kill -STOP $$",
    ] {
        assert_mentions(
            &check(&specmill_tests::sh(script), "...").timeout_ms(200).fails(),
            &["timed out"],
        );
    }
}

#[test]
fn an_endless_writer_fails_at_the_output_limit_with_a_screenful() {
    for program in ["endless", "endless-on-stderr"].into_iter().flat_map(both_ways) {
        let message = check(&program, "Name: <Ada>\n...").timeout_ms(600_000).fails();
        assert_mentions(&message, &["more than the output limit of 64 MiB"]);
        assert!(message.len() < 3000, "{message}");
    }
}

#[test]
#[ignore = "run by the next test"]
fn endless_writer() {
    assert_mentions(
        &check(&actor("endless"), "Name: <Ada>\n...").timeout_ms(600_000).fails(),
        &["output limit"],
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_writer_fails_under_a_memory_cap() {
    let capped = specmill_tests::sh(
        r#"ulimit -v 250000; exec "$0" --ignored --exact faults::endless_writer"#,
    );
    let run = capped.arg(std::env::current_exe().unwrap()).env("RUST_BACKTRACE", "0").run();
    run.timeout(std::time::Duration::from_secs(600)).succeeds().assert_stdout_contains("1 passed");
}
