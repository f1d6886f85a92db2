//! No process outlives its case. Each holds a named pipe open, whose end shows that all are gone.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use specmill::Program;
use specmill_tests::transcript::check;
use specmill_tests::{assert_mentions, sh};

/// Starts a stubborn child that holds the pipe and stdout.
const START_A_CHILD: &str = r#"trap '' HUP INT TERM; exec 3>"$0"; sleep 600 & echo >&3"#;

fn with_a_child(pipe: &Path, rest: &str) -> Program {
    sh(&format!("{START_A_CHILD}; {rest}")).arg(pipe)
}

/// `case` gets the pipe's path, and a channel that says when the child has started.
fn leaves_no_process(case: impl FnOnce(&Path, &mpsc::Receiver<()>)) {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    Program::new("mkfifo").arg(&pipe).run().succeeds();
    let ((start, started), (end, ended), path) = (mpsc::channel(), mpsc::channel(), pipe.clone());
    std::thread::spawn(move || {
        let mut pipe = BufReader::new(File::open(path).unwrap());
        pipe.read_line(&mut String::new()).unwrap();
        start.send(()).unwrap();
        end.send(pipe.read_to_end(&mut Vec::new()).unwrap())
    });
    case(&pipe, &started);
    ended.recv_timeout(Duration::from_secs(60)).expect("a process is left");
}

#[test]
fn after_a_pass_with_a_grandchild_holding_stdout() {
    leaves_no_process(|pipe, _| check(&with_a_child(pipe, "echo done"), "done").passes());
    leaves_no_process(|pipe, _| {
        check(&with_a_child(pipe, "echo done").terminal(), "done").passes()
    });
}

#[test]
fn after_a_failure_and_a_timeout() {
    for (rest, cause) in [("echo wrong; wait", "differs"), ("echo done; wait", "timed out")] {
        leaves_no_process(|pipe, _| {
            assert_mentions(
                &check(&with_a_child(pipe, rest), "done").timeout_ms(2000).fails(),
                &[cause],
            )
        });
    }
}

#[test]
fn after_a_panic_in_the_test() {
    leaves_no_process(|pipe, _| {
        specmill_tests::failure_of(|| {
            let mut screen = with_a_child(pipe, "echo up; wait").screen();
            screen.wait_for("up");
            panic!("the test's own assertion");
        });
    });
}

#[test]
#[ignore = "run and killed by the next test"]
fn waits_to_be_killed() {
    let pipe = std::env::var_os("PIPE").unwrap();
    let program = sh(&format!("read go; {START_A_CHILD}; wait")).arg(pipe);
    program.run().line("go").timeout(Duration::from_secs(600)).succeeds();
}

#[test]
fn after_ctrl_c_and_a_kill_of_the_test_binary() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        leaves_no_process(|pipe, started| {
            let mut test = Command::new(std::env::current_exe().unwrap());
            test.args(["--ignored", "--exact", "cleanup::waits_to_be_killed"]).env("PIPE", pipe);
            let mut test = test.stdout(Stdio::null()).spawn().unwrap();
            started.recv().unwrap();
            kill_process(Pid::from_child(&test), signal).unwrap();
            // A shell's background job ignores Ctrl-C.
            test.kill().unwrap();
            assert!(!test.wait().unwrap().success());
        });
    }
}
