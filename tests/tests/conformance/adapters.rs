//! Long-lived adapters, right and wrong.

use std::path::Path;

use serde_json::{Value, json};
use specmill::Program;
use specmill::conformance::Adapter;
use specmill::report::{Format, Report};
use specmill_tests::{SEES_WAITING, assert_mentions};

use crate::folder::{Folder, case, failure, refused, run, statuses};

fn adapter() -> Adapter {
    Adapter::new(Program::cargo_bin("sums"))
}

/// A case that fails, so that the report has the adapter's whole answer.
fn probe(id: &str) -> Value {
    case(id, "1", json!({"directives": 99}))
}

fn answer(report: &Report, index: usize) -> Value {
    report.render(Format::Json).parse::<Value>().unwrap()["results"][index]["actual"].take()
}

/// The word is one that a right adapter refuses, as its case expects.
#[track_caller]
fn is_an_error_of_its_case_alone(word: &str, parts: &[&str]) {
    let report = run(&[probe("before"), refused(word), probe("after"), refused("x")], adapter());
    assert_eq!(
        statuses(&report),
        ["fail", "error", "fail", "pass"],
        "{}",
        report.render(Format::Text)
    );
    assert_mentions(&failure(&report, 1), parts);
    assert_ne!(answer(&report, 0)["pid"], answer(&report, 2)["pid"]);
    assert_eq!(answer(&report, 2)["request"]["id"], "after");
}

#[test]
fn one_worker_serves_many_cases_and_sees_no_expected_value() {
    let report = run(&[probe("a"), probe("b")], adapter());
    assert_eq!(answer(&report, 0)["pid"], answer(&report, 1)["pid"]);
    let mut request = answer(&report, 1)["request"].take();
    assert!(request["path"].take().as_str().unwrap().ends_with(".sums"));
    let expected = json!({"id": "b", "suite": "all", "path": null, "input": {"inline": "1"}, "asks": ["directives"]});
    assert_eq!(request, expected);
}

#[test]
fn each_case_has_a_path_of_its_own_with_nothing_left_beside_it() {
    let alone = |id, input| case(id, input, json!({"files": 1}));
    let report = run(
        &[probe("a"), probe("b"), alone("c", "litter"), alone("d", "1"), probe("e")],
        adapter(),
    );
    assert_eq!(statuses(&report)[2..4], ["pass", "pass"]);
    let paths = [0, 1, 4]
        .map(|index| answer(&report, index)["request"]["path"].as_str().unwrap().to_owned());
    assert_ne!(paths[0], paths[1]);
    assert!(paths.iter().all(|path| !Path::new(path).parent().unwrap().exists()));
}

#[test]
fn a_panic() {
    is_an_error_of_its_case_alone("panic", &["status 101", "tests.json:3"]);
}

#[cfg(unix)]
#[test]
fn a_signal() {
    is_an_error_of_its_case_alone("abort", &["killed by SIGABRT"]);
}

#[test]
fn an_exit_with_status_0() {
    is_an_error_of_its_case_alone("exit", &["exited without an answer"]);
}

#[test]
fn a_stray_line_before_the_answer() {
    is_an_error_of_its_case_alone(
        "chatter",
        &["stray line that is not JSON", "| loading", "stderr"],
    );
    is_an_error_of_its_case_alone("number", &["stray line that is not a JSON object"]);
}

#[test]
fn an_answer_to_the_case_before() {
    is_an_error_of_its_case_alone("repeat", &["answers `before` again"]);
}

#[test]
fn a_stray_line_that_looks_like_the_right_answer() {
    if SEES_WAITING {
        is_an_error_of_its_case_alone("object", &["stray line after its answer"]);
    }
}

#[test]
fn a_stray_line_or_a_crash_some_time_after_the_answer() {
    if SEES_WAITING {
        is_an_error_of_its_case_alone("then-object", &["stray line after its answer"]);
        is_an_error_of_its_case_alone("then-panic", &["answered, and then exited with status 101"]);
    }
}

#[test]
fn an_answer_with_no_line_break_is_named_before_the_deadline() {
    if SEES_WAITING {
        is_an_error_of_its_case_alone("unfinished", &["waits for more input", "flush"]);
    }
}

#[test]
fn a_hang_times_out_and_a_slow_start_does_not() {
    let folder = Folder::new();
    let suite = folder
        .manifest(json!({"timeout_ms": 800, "parallel": false}), &[refused("hang"), refused("x")]);
    let report = suite.run(Adapter::new(Program::cargo_bin("sums").arg("slow-start"))).unwrap();
    assert_eq!(statuses(&report), ["error", "pass"]);
    assert_mentions(&failure(&report, 0), &["timed out", "800 ms"]);
}

#[test]
fn an_adapter_may_leave_after_an_answer_decline_or_write_as_windows_does() {
    let cases = ["then-exit", "x", "decline", "windows"].map(refused);
    if SEES_WAITING {
        assert_eq!(statuses(&run(&cases, adapter())), ["pass", "pass", "skip", "pass"]);
    }
}

#[test]
fn a_failure_shows_the_end_of_its_own_stderr() {
    let report = run(&[case("a", "noisy", json!({"parse": "success"})), probe("b")], adapter());
    assert!(failure(&report, 0).contains("| the end") && failure(&report, 0).len() < 2000);
    assert!(!SEES_WAITING || !failure(&report, 1).contains("warning"));
}

#[test]
fn a_request_and_an_answer_may_be_larger_than_a_pipe() {
    let report =
        run(&[case("a", &"1 ".repeat(300_000), json!({"directives": 300_000}))], adapter());
    assert_eq!(statuses(&report), ["pass"]);
}

#[test]
fn workers_end_with_the_run_and_may_finish_their_work() {
    let folder = Folder::new();
    let program = Program::cargo_bin("sums").env("SUMS_FAREWELL", folder.path("farewell"));
    let report = run(&[probe("a")], Adapter::new(program));
    assert_eq!(folder.read("farewell"), "done");
    assert!(!Path::new(&format!("/proc/{}", answer(&report, 0)["pid"])).exists());
}

#[test]
fn an_adapter_that_cannot_start_is_no_known_failure() {
    let folder = Folder::new();
    let suite = folder.write("known.txt", "x").manifest(json!({}), &[refused("x")]);
    let error = suite
        .known_failures(&folder.path("known.txt"))
        .run(Adapter::new(Program::new("./no-adapter")));
    assert_mentions(&error.unwrap_err().to_string(), &["no program", "no-adapter"]);
}

#[cfg(unix)]
#[test]
fn an_adapter_that_dies_while_loading_is_no_known_failure() {
    let folder = Folder::new();
    let suite = folder.write("known.txt", "panic").manifest(json!({}), &[refused("panic")]);
    let suite = suite.known_failures(&folder.path("known.txt"));
    suite.clone().run(adapter()).unwrap().assert_passed();

    let report = suite.run(Adapter::new(specmill_tests::sh("echo no module >&2; exit 1"))).unwrap();
    assert!(!report.passed());
    assert_mentions(&failure(&report, 0), &["status 1", "| no module", "it read no case"]);
}
