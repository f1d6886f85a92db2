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
