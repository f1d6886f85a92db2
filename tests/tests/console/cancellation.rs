//! The cancellation token.

use std::io::{BufRead, Write};
use std::sync::atomic::Ordering;
use std::sync::mpsc;
use std::time::Duration;

use specmill::Program;
use specmill_tests::{assert_mentions, failure_of};

fn asks() -> Program {
    Program::function(|console| {
        let cancelled = console.cancellation();
        match console.stdin().read_line(&mut String::new()) {
            Err(_) if cancelled.load(Ordering::SeqCst) => {
                writeln!(console.stderr(), "cancelled").map_or(1, |()| 130)
            }
            _ => 0,
        }
    })
}

#[test]
fn a_run_can_start_cancelled_or_be_cancelled_as_it_reads() {
    asks().run().cancelled().exits(130).assert_stderr("cancelled\n");
    asks().run().cancel().exits(130).assert_stderr("cancelled\n");
    asks().run().line("yes").succeeds();
}

#[test]
fn a_cancelled_read_takes_no_answer() {
    assert_eq!(
        asks().run().cancelled().line("yes").allow_unused_answers().exits(130).pending_answers(),
        1
    );
}

#[test]
fn another_thread_can_cancel_a_read_that_waits() {
    let program = Program::function(|console| {
        let (token, mut input) = (console.cancellation(), console.stdin().shared());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(20));
            token.store(true, Ordering::SeqCst);
        });
        input.read_line(&mut String::new()).map_or(130, |_| 0)
    });
    program.run().exits(130);
}

#[test]
fn a_function_that_ignores_cancellation_fails() {
    let stubborn = Program::function(|console| {
        while console.stdin().read_line(&mut String::new()).is_err() {}
        0
    });
    let message =
        failure_of(|| stubborn.run().cancel().timeout(Duration::from_millis(100)).exits(130));
    assert_mentions(&message, &["timed out"]);
}

#[test]
fn the_token_is_set_at_the_deadline_so_that_the_thread_can_end() {
    let (ended, has_ended) = mpsc::channel();
    let spins = Program::function(move |console| {
        while !console.cancellation().load(Ordering::SeqCst) {
            std::thread::yield_now();
        }
        ended.send(()).map_or(1, |()| 0)
    });
    assert_mentions(
        &failure_of(|| spins.run().timeout(Duration::from_millis(20)).succeeds()),
        &["timed out"],
    );
    has_ended.recv().unwrap();
}
