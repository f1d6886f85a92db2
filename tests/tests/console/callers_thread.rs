//! Work that must stay on the test's own thread.

use std::cell::RefCell;
use std::io::{BufRead, Write};
use std::rc::Rc;
use std::thread;

use specmill::{Program, Run};
use specmill_tests::{assert_mentions, failure_of};

#[test]
fn work_that_is_not_send_runs_here() {
    let names = Rc::new(RefCell::new(Vec::new()));
    let output = Run::here(|console| {
        names.borrow_mut().extend(console.stdin().lines().map(Result::unwrap));
        writeln!(console.stdout(), "saved").map_or(1, |()| 0)
    });
    output.lines(["Ada", "Bo"]).eof().succeeds().assert_stdout("saved\n");
    assert_eq!(*names.borrow(), ["Ada", "Bo"]);
}

#[test]
fn its_faults_are_those_of_any_function() {
    let reads = Run::here(|console| console.stdin().lines().count() as i32);
    assert_mentions(&failure_of(|| reads.line("a").succeeds()), &["one read too many"]);
    assert_mentions(&failure_of(|| Run::here(|_| panic!("boom")).fails()), &["panicked: boom"]);
}

#[test]
fn a_continuation_runs_on_the_caller_with_the_same_console() {
    let test = thread::current().id();
    let program = Program::function(move |console| {
        write!(console.stdout(), "elsewhere: {}, ", thread::current().id() != test).unwrap();
        console.continue_on_caller(move |console| {
            writeln!(console.stdout(), "here: {}", thread::current().id() == test).unwrap();
            7
        });
        console.args().len() as i32
    });
    program.run().exits(7).assert_stdout("elsewhere: true, here: true\n");
    program.run().arg("refuse").exits(1).assert_stdout("elsewhere: true, ");
}
