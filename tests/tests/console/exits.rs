//! Code under test must not end the test binary green. Each ignored test here is run by another.

use std::time::Duration;

use specmill::{Program, Run};
use specmill_tests::own_test;

#[test]
#[ignore = "ends the test binary"]
fn exits_with_0() {
    Program::function(|_| std::process::exit(0)).run().succeeds();
}

#[test]
#[ignore = "ends the test binary"]
fn exits_with_0_from_a_thread() {
    Program::function(|_| std::thread::spawn(|| std::process::exit(0)).join().unwrap())
        .run()
        .succeeds();
}

#[test]
#[ignore = "ends the test binary"]
fn hangs_on_the_callers_thread() {
    let hangs = Run::here(|_| {
        loop {
            std::thread::park();
        }
    });
    hangs.timeout(Duration::from_millis(10)).succeeds();
}

#[test]
fn an_exit_fails_the_run() {
    let tests = ["exits::exits_with_0", "exits::exits_with_0_from_a_thread"];
    for test in &tests[..if cfg!(unix) { 2 } else { 1 }] {
        let output = own_test(test).run().try_output().unwrap();
        assert_ne!(output.code(), Some(0));
        output.assert_stderr_contains("the code under test called `process::exit`");
    }
}

#[test]
fn a_deadline_holds_even_on_the_callers_thread() {
    let run = own_test("exits::hangs_on_the_callers_thread").run().timeout(Duration::from_secs(60));
    let output = run.try_output().unwrap();
    assert_ne!(output.code(), Some(0));
    output
        .assert_stderr_contains("in `exits::hangs_on_the_callers_thread`, the function timed out");
}

#[test]
#[cfg(unix)]
fn a_status_is_cut_to_a_byte_as_that_of_a_process_is() {
    Program::function(|_| -1).run().exits(255);
    let message = specmill_tests::failure_of(|| Program::function(|_| 256).run().fails());
    assert!(message.contains("exited with status 0"), "{message}");
}

specmill::iospec! {
    name = panics,
    program = Program::function(|_| panic!("no disk")),

    the_message_is_in_stderr: "@runtime-error\n@error\n    panicked...no disk",

    the_message_is_merged_too { merge_stderr = true, status = 101 }: "...no disk",

    #[should_panic(expected = "the error's message is not in stderr")]
    another_message_is_not: "@runtime-error\n@error\n    no memory",
}
