//! Each run has a console of its own, and none of it is the process's.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{BufRead, Write};

use specmill::{Capabilities, Console, Program};

fn shows<T: std::fmt::Debug + 'static>(part: fn(&Console) -> T) -> Program {
    Program::function(move |console| {
        write!(console.stdout(), "{:?}", part(console)).map_or(1, |()| 0)
    })
}

#[test]
fn the_environment_is_empty_or_a_copy() {
    let program = shows(|console| console.env().clone());
    program.run().succeeds().assert_stdout("{}");
    let mut variables = HashMap::from([("A", "1")]);
    let program = program.envs(&variables);
    variables.insert("A", "2");
    program.run().succeeds().assert_stdout(r#"{"A": "1"}"#);
}

#[test]
fn capabilities_are_those_of_pipes_until_they_are_set() {
    let program = shows(|console| {
        let Capabilities { interactive, ansi, unicode, columns, rows, stdin_redirected, .. } =
            console.capabilities();
        (interactive, ansi, unicode, columns, rows, stdin_redirected)
    });
    let with = |change: fn(Program) -> Program| program.run().with(change).succeeds();
    with(|program| program).assert_stdout("(false, false, true, 80, 24, true)");
    with(|program| program.size(40, 5).terminal())
        .assert_stdout("(true, true, true, 40, 5, false)");
    with(|program| {
        program.capabilities(Capabilities { unicode: false, ..Capabilities::default() })
    })
    .assert_stdout("(false, false, false, 80, 24, true)");
}

#[test]
fn thread_locals_do_not_carry_over_from_run_to_run() {
    thread_local!(static RUNS: Cell<i32> = const { Cell::new(0) });
    let program = Program::function(|_| RUNS.replace(1));
    program.run().succeeds();
    program.run().succeeds();
}

#[test]
fn handles_share_one_input_buffer() {
    let program = shows(|console| {
        [console.stdin().lines().next(), console.stdin().lines().next()]
            .map(|line| line.unwrap().unwrap())
    });
    program.run().stdin("a\nb\n").succeeds().assert_stdout(r#"["a", "b"]"#);
}

#[test]
fn thousands_of_runs_side_by_side_do_not_mix() {
    let program = shows(|console| {
        (
            console.args()[0].clone(),
            console.env()["N"].clone(),
            console.stdin().lines().next().unwrap().unwrap(),
        )
    });
    std::thread::scope(|scope| {
        for worker in 0..16 {
            let program = &program;
            scope.spawn(move || {
                for n in (0..125).map(|run| format!("{worker}.{run}")) {
                    assert_eq!(
                        program.run().arg(&n).env("N", &n).line(&n).succeeds().stdout(),
                        format!("{:?}", (&n, &n, &n))
                    );
                }
            });
        }
    });
}
