//! `specmill report`, on what the generated tests of this file leave behind.

use std::path::Path;

use serde_json::{Value, json};
use specmill::conformance::Case;
use specmill::{Program, Run, conformance_suite};

/// Right, unless `FAULT` says how `second` should go wrong.
fn implementation(case: &Case) -> Value {
    match (case.id(), std::env::var("FAULT").as_deref()) {
        ("second", Ok("decline")) => json!({"skip": "not today"}),
        ("second", Ok("abort")) => std::process::abort(),
        ("second", Ok("wrong")) | ("third", _) => json!({"parse": "error"}),
        _ => json!({"parse": "success"}),
    }
}

conformance_suite!("tests/fixtures/words/manifest.json", name = words);
conformance_suite!(
    "tests/fixtures/words/manifest.json",
    tags = "a",
    name = tagged,
    implementation = made()
);

fn made() -> fn(&Case) -> Value {
    assert_ne!(std::env::var("FAULT").as_deref(), Ok("unmade"));
    implementation
}

fn run_tests(results: &Path, filter: &str, fault: &str) {
    let tests = Program::new(std::env::current_exe().unwrap()).args([filter, "--test-threads=1"]);
    tests.env("SPECMILL_REPORT", results).env("FAULT", fault).run().try_output().unwrap();
}

fn report<'a>(results: &Path) -> Run<'a> {
    Program::cargo_bin("specmill").arg("report").arg(results).run()
}

fn results(folder: &Path, status: i32) -> Value {
    report(folder).args(["--format", "json"]).exits(status).stdout().parse::<Value>().unwrap()["results"].take()
}

fn statuses(results: &Value) -> Vec<&str> {
    results.as_array().unwrap().iter().map(|result| result["status"].as_str().unwrap()).collect()
}

#[test]
fn a_suite_whose_implementation_cannot_be_made_is_in_the_report() {
    let folder = tempfile::tempdir().unwrap();
    run_tests(folder.path(), "words::", "");
    run_tests(folder.path(), "tagged::", "unmade");
    report(folder.path()).exits(1).assert_stdout_contains("this case never ran");
}

#[test]
fn a_whole_run_is_rendered_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    run_tests(folder.path(), "words::", "");
    for (format, part) in [
        ("text", "3 passed, 0 failed, 1 skipped"),
        ("tap", "ok 3 - later: Skipped # SKIP undecided"),
        ("junit", r#"<testsuite name="syntax/valid" tests="3""#),
        ("markdown", "| 1 Parse | 3 | 3 | yes |"),
    ] {
        report(folder.path()).args(["-f", format]).succeeds().assert_stdout_contains(part);
    }
}

#[test]
fn cases_that_never_ran_fail_the_report_until_their_shard_arrives() {
    let folder = tempfile::tempdir().unwrap();
    run_tests(&folder.path().join("shard 1"), "words::syntax::invalid", "");
    let partial = results(folder.path(), 1);
    assert_eq!(statuses(&partial), ["error", "error", "skip", "pass"]);
    assert_eq!(partial[0]["message"], "this case never ran");

    run_tests(&folder.path().join("shard 2"), "words::syntax::valid", "");
    assert_eq!(statuses(&results(folder.path(), 0)), ["pass", "pass", "skip", "pass"]);
}

#[test]
fn the_last_result_of_a_case_stands_with_all_of_its_detail() {
    let folder = tempfile::tempdir().unwrap();
    run_tests(&folder.path().join("b"), "words::", "");
    run_tests(&folder.path().join("a"), "second", "wrong");
    let second = &results(folder.path(), 1)[1];
    assert_eq!(
        (&second["status"], &second["actual"]),
        (&json!("fail"), &json!({"parse": "error"}))
    );
    report(folder.path())
        .exits(1)
        .assert_stdout_contains("valid/tests.json:5\nexpected: \"success\"");
}

#[test]
fn a_declined_case_is_a_skip_and_one_that_ends_the_process_an_error() {
    let folder = tempfile::tempdir().unwrap();
    run_tests(folder.path(), "words::", "decline");
    assert_eq!(results(folder.path(), 0)[1]["skip_reason"], "not today");
    run_tests(folder.path(), "words::", "abort");
    assert_eq!(results(folder.path(), 1)[1]["message"], "the test process ended during this case");
}

#[test]
fn several_suites_are_told_apart_by_name() {
    let folder = tempfile::tempdir().unwrap();
    run_tests(folder.path(), "syntax::", "");
    assert_eq!(results(folder.path(), 0)[0]["suite"], "report::tagged/syntax/valid");
    report(folder.path())
        .args(["--suite", "report::words"])
        .succeeds()
        .assert_stdout_contains("(4 total)");
    report(folder.path())
        .args(["--suite", "report::word"])
        .exits(2)
        .assert_stderr_contains("`report::words`?");
}

#[test]
fn a_folder_without_readable_results_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    report(folder.path()).exits(2).assert_stderr_contains("there are no results");
    report(&folder.path().join("gone")).exits(2).assert_stderr_contains("gone");
    std::fs::write(folder.path().join("a.case.json"), "{}").unwrap();
    report(folder.path()).exits(2).assert_stderr_contains("a.case.json:1:1");
}
