//! The generated tests, run again as a test runner would run them, on wrong implementations.

use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use specmill::conformance::{Case, Suite};
use specmill::{Output, Program};
use specmill_tests::assert_mentions;

use crate::folder::Folder;

pub const FIXTURES: &str = "tests/conformance/fixtures";

/// The generated tests whose names start with `filter`, in a copy of the package.
pub fn tests(package: &Folder, filter: &str) -> Program {
    in_package(package, Program::new(std::env::current_exe().unwrap()))
        .arg(format!("generated::{filter}"))
}

pub fn in_package(package: &Folder, tests: Program) -> Program {
    tests
        .envs([("CARGO_MANIFEST_DIR", &*package.path("")), ("RUST_BACKTRACE", "0")])
        .env_remove("SPECMILL")
        .env_remove("SPECMILL_REPORT")
        .env_remove("NEXTEST_RUN_ID")
}

#[track_caller]
pub fn printed(tests: Program, status: i32) -> String {
    let output: Output = tests.run().timeout(Duration::from_secs(60)).exits(status);
    format!("{}{}", output.stdout(), output.stderr())
}

#[test]
fn tests_are_named_for_their_directories_and_ids() {
    let list = printed(tests(&Folder::new(), "").arg("--list"), 0);
    let names = [
        "syntax::valid::empty_file",
        "valid::deep::two_words",
        "examples::plain_text::_1",
        "names::match_",
        "names::_1st",
        "names::größe",
        "names::a_b",
        "hiding::syntax_cases::valid::empty_file",
    ];
    for name in names {
        assert_mentions(&list, &[&format!("generated::{name}: test")]);
    }
    assert_eq!(list.matches("generated::names::").count(), 17);
    assert_eq!(list.matches("generated::filtered::").count(), 2);
}

#[test]
fn a_skipped_case_is_ignored_with_its_reason() {
    let output = printed(tests(&Folder::package(), "syntax::"), 0);
    assert_mentions(&output, &["not_written ... ignored, awaits a fixture", "4 passed"]);
}

#[test]
fn a_wrong_answer_fails_its_test_and_points_at_the_users_code() {
    let output =
        printed(tests(&Folder::package(), "syntax::").env("SUMS_FAULT", "from-a-file:wrong"), 101);
    assert_mentions(&output, &["3 passed; 1 failed", "generated.rs:9:1", "valid/tests.json:10"]);
}

#[test]
fn a_declined_case_fails_its_test() {
    let output =
        printed(tests(&Folder::package(), "bql::").env("SUMS_FAULT", "count:decline"), 101);
    assert_mentions(&output, &["declined this case: not today", "known_failures"]);
}

#[test]
fn an_exit_in_the_implementation_does_not_end_the_run_green() {
    let output = tests(&Folder::package(), "bql::")
        .env("SUMS_FAULT", "count:exit")
        .run()
        .try_output()
        .unwrap();
    assert_ne!(output.ending().code(), Some(0));
    assert_mentions(output.stderr(), &["called `process::exit`"]);
}

/// Runs a function that outlives its deadline, and then exits as if all were well.
fn exit_too_late() -> ! {
    let (wake, woken) = mpsc::channel::<()>();
    let woken = Mutex::new(woken);
    let late = move |_: &Case| -> bool {
        let _ = woken.lock().unwrap().recv();
        std::process::exit(0)
    };
    let suite = Suite::manifest(&format!("{FIXTURES}/suite/manifest.json")).only("count");
    assert!(!suite.timeout(Duration::from_millis(10)).run(late).unwrap().passed());
    drop(wake);
    loop {
        thread::park();
    }
}

#[test]
fn an_exit_after_the_deadline_does_not_end_the_run_green() {
    if std::env::var_os("EXIT_TOO_LATE").is_some() {
        exit_too_late();
    }
    let package = Folder::package();
    let tests = in_package(&package, Program::new(std::env::current_exe().unwrap()));
    let late = tests.arg("an_exit_after_the_deadline").env("EXIT_TOO_LATE", "1");
    let output = late.run().try_output().unwrap();
    assert_ne!(output.ending().code(), Some(0));
    assert_mentions(output.stderr(), &["called `process::exit`"]);
}

#[test]
fn a_file_added_since_the_build_is_run() {
    let package = Folder::package();
    package.write(&format!("{FIXTURES}/invalid/refused.sums"), "x");
    printed(tests(&package, "invalid::"), 0);
    package.write(&format!("{FIXTURES}/invalid/accepted.sums"), "1");
    let output = printed(tests(&package, "invalid::"), 101);
    assert_mentions(
        &output,
        &["invalid::new_files ... FAILED", "1 of the files added", "accepted.sums"],
    );
}

#[test]
fn a_serial_suite_runs_one_case_at_a_time_across_threads_and_processes() {
    let package = Folder::package();
    let serial = || {
        tests(&package, "serial::").arg("--test-threads=4").env("SUMS_ALONE", package.path("busy"))
    };
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_mentions(&printed(serial(), 0), &["7 passed"]));
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn no_worker_outlives_the_test_program() {
    // The worker is a shell that would go on for ever once the adapter has seen its input end.
    let package = Folder::package();
    let (wrapper, lock) = (package.path("wrapper"), package.write("lock", "").path("lock"));
    let script = format!(
        "#!/bin/sh\nexec flock -s '{lock}' sh -c '\"$0\"; sleep 600' '{}'",
        env!("CARGO_BIN_EXE_sums")
    );
    package.write("wrapper", script);
    std::fs::set_permissions(&wrapper, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let adapter = tests(&package, "adapter::").env("NEXTEST_BIN_EXE_sums", wrapper);
    assert_mentions(&printed(adapter, 0), &["6 passed"]);
    // This times out while any worker holds its share of the lock.
    printed(Program::new("flock").args([&lock, "true"]), 0);
}
