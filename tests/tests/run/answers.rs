//! Scripted runs, in a process and in memory.

use std::cell::RefCell;
use std::time::Duration;

use specmill::{Ending, Program};
use specmill_tests::greeter::both_ways;
use specmill_tests::{SEES_WAITING, assert_mentions, failure_of};

#[test]
fn an_answer_is_given_when_the_program_reads() {
    for greeter in both_ways("right") {
        let output = greeter.run().line("Ada").succeeds();
        output.assert_stdout("Name: Hello, Ada!\n").assert_stderr("");
        assert_eq!(output.pending_answers(), 0);
    }
}

#[test]
fn the_end_of_input_can_be_queued() {
    for greeter in both_ways("reads-to-the-end") {
        greeter
            .run()
            .lines(["Ada", "b\nc"])
            .eof()
            .succeeds()
            .assert_stdout("Name: Hello, Ada!\n2 more\n");
        greeter.run().stdin("Ada\nb").succeeds().assert_stdout("Name: Hello, Ada!\n1 more\n");
    }
}

#[test]
fn a_read_with_nothing_queued_fails() {
    let timeout = Duration::from_secs(if SEES_WAITING { 600 } else { 2 });
    for greeter in both_ways("reads-again") {
        let message = failure_of(|| greeter.run().line("Ada").timeout(timeout).succeeds());
        assert_mentions(&message, &["waiting for more input", "Hello, Ada!"]);
    }
}

#[test]
fn an_unused_answer_fails_unless_that_is_allowed() {
    for greeter in both_ways("never-reads") {
        let message = failure_of(|| greeter.run().lines(["Ada", "Bo"]).succeeds());
        assert_mentions(&message, &["input left unread: <Ada>, and 1 more"]);
        assert_eq!(
            greeter.run().lines(["Ada", "Bo"]).allow_unused_answers().succeeds().pending_answers(),
            2
        );
    }
}

#[test]
fn input_given_at_once_need_not_be_read() {
    for greeter in both_ways("never-reads") {
        greeter.run().stdin(vec![b'x'; 1 << 20]).succeeds().assert_stdout_contains("Hello");
    }
}

#[test]
fn stdin_and_answers_do_not_mix() {
    let [greeter, _] = both_ways("right");
    assert_mentions(
        &failure_of(|| greeter.run().stdin("a").line("b").succeeds()),
        &["both `stdin` and queued answers"],
    );
}

#[test]
#[cfg(unix)]
fn cancelling_a_process_is_ctrl_c() {
    let [greeter, _] = both_ways("right");
    specmill_tests::sh("read a").run().cancel().dies_of("SIGINT");
    assert_mentions(
        &failure_of(|| greeter.run().cancel().fails()),
        &["SIGINT", "a crash is not a refusal"],
    );
    assert_mentions(
        &failure_of(|| greeter.run().cancelled().fails()),
        &["only a function can start out cancelled"],
    );
}

#[test]
fn a_panic_passes_only_where_it_is_named() {
    for greeter in both_ways("panics") {
        greeter.run().line("Ada").exits(101);
        assert_mentions(
            &failure_of(|| greeter.run().line("Ada").fails()),
            &["a crash is not a refusal"],
        );
        let message = failure_of(|| greeter.run().line("Ada").env("RUST_BACKTRACE", "0").output());
        assert_mentions(&message, &["panic", "out of greetings"]);
    }
}

#[test]
fn try_output_reports_what_the_others_refuse() {
    for greeter in both_ways("hangs") {
        let timeout = Duration::from_millis(100);
        let output = greeter.run().line("Ada").timeout(timeout).try_output().unwrap();
        assert_eq!((output.ending(), output.code()), (&Ending::TimedOut(timeout), None));
    }
}

#[test]
fn tear_down_runs_last_first_however_the_run_goes() {
    let steps = &RefCell::new(Vec::new());
    let step = |name| move || steps.borrow_mut().push(name);
    failure_of(|| {
        let run = Program::function(|_| 1).run().set_up(|_| step("set up")());
        run.tear_down(step("outer")).tear_down(step("inner")).succeeds()
    });
    assert_eq!(*steps.borrow(), ["set up", "inner", "outer"]);
}
