//! `specmill conformance`, on a language whose only word is `good`.
#![cfg(unix)]

use serde_json::{Value, json};
use specmill::{Output, Program, Run};

const CHECK: [&str; 2] = ["--check", "parse=grep -q good {path}"];
const MANIFEST: [&str; 2] = ["-m", "manifest.json"];
const ADAPTER: &str = r#"
while read -r request; do
    mkdir "${ALONE:-$$}" || exit 1
    sleep 0.05
    rmdir "${ALONE:-$$}"
    case $request in
        *'"good"'*) echo '{"parse": "success"}' ;;
        *) echo '{"parse": "error"}' ;;
    esac
done"#;

fn conformance<'a>() -> Run<'a> {
    let command = Program::cargo_bin("specmill").arg("conformance").env_remove("SPECMILL");
    command.run().files_from("tests/fixtures/words").file("adapter.sh", ADAPTER)
}

fn checked<'a>() -> Run<'a> {
    conformance().args(MANIFEST).args(CHECK)
}

fn points(output: &Output) -> Vec<&str> {
    output.stdout().lines().filter(|line| !line.starts_with([' ', '#'])).collect()
}

#[test]
fn an_adapter_and_a_command_give_the_same_tap() {
    let expected = [
        "TAP version 14",
        "1..4",
        "ok 1 - first: Accepted",
        "not ok 2 - second: Not accepted",
        "ok 3 - later: Skipped # SKIP undecided",
        "ok 4 - third: Refused",
    ];
    assert_eq!(points(&checked().exits(1)), expected);
    assert_eq!(
        points(&conformance().args(MANIFEST).args(["--adapter", "sh adapter.sh"]).exits(1)),
        expected
    );
}

#[test]
fn json_has_both_names_for_each_field_and_the_levels() {
    let report: Value = checked().args(["-f", "json"]).exits(1).stdout().parse().unwrap();
    let second = &report["results"][1];
    assert_eq!((&second["id"], &second["test_id"]), (&json!("second"), &json!("second")));
    assert_eq!(
        (&second["expected"]["parse"], &second["actual"]["parse"]),
        (&json!("success"), &json!("error"))
    );
    assert_eq!(
        report["levels"][0],
        json!({"level": 1, "name": "Parse", "passed": 2, "total": 3, "reached": false})
    );
    assert_eq!(
        (&report["manifest"], &report["summary"]["skipped"]),
        (&json!("manifest.json"), &json!(1))
    );
}

#[test]
fn the_filters_of_the_python_runner() {
    for (filter, status, count) in [
        (["-s", "syntax/invalid"], 0, 1),
        (["--suite", "syntax-valid"], 1, 3),
        (["-t", "a, b"], 1, 2),
        (["--test", "first"], 0, 1),
        (["--level", "1"], 1, 4),
    ] {
        checked().args(filter).exits(status).assert_stdout_contains(&format!("\n1..{count}\n"));
    }
}

#[test]
fn a_list_needs_no_implementation() {
    let list = "first: Accepted\nsecond: Not accepted\nlater: Skipped [SKIP]\n\nTotal: 3 tests\n";
    conformance().args(MANIFEST).args(["-l", "-s", "syntax/valid"]).succeeds().assert_stdout(list);
}

#[test]
fn fail_fast_keeps_the_plan_and_shows_what_did_not_run() {
    let output = checked().arg("--fail-fast").exits(1);
    assert_eq!(
        points(&output)[5],
        "ok 4 - third: Refused # SKIP the run stopped at an earlier failure"
    );
}

#[test]
fn a_serial_manifest_overrules_jobs() {
    let manifest = json!({"format": "words", "version": "1", "test_directories": ["syntax/valid", "syntax/invalid"], "configuration": {"parallel": false}});
    let run = conformance().file("serial.json", manifest.to_string()).env("ALONE", "busy");
    let output = run.args(["-m", "serial.json", "--adapter", "sh adapter.sh", "-j4"]).exits(1);
    output.assert_stdout_contains("2 passed, 1 failed");
}

#[test]
fn an_adapter_that_never_reads_times_out() {
    let run = conformance().args(MANIFEST).env("SPECMILL_TIMEOUT_MS", "100");
    let output = run.args(["--adapter", "sleep 600", "--timeout", "50"]).exits(1);
    output
        .assert_stdout_contains("had not read its first case")
        .assert_stdout_contains("0 passed, 3 failed");
}

#[test]
fn blessing_starts_and_updates_a_list_of_known_failures() {
    let known = || checked().args(["--known-failures", "known.txt"]);
    let second = "second  # `parse` is \"error\", not \"success\"\n";
    known().env("SPECMILL", "bless").succeeds().assert_file("known.txt", second);
    known().file("known.txt", second).succeeds().assert_stdout_contains("# TODO `parse` is");

    let stale = "# Mine\nsecond # my reason\nfirst # fixed\n";
    known()
        .file("known.txt", stale)
        .exits(1)
        .assert_file("known.txt", stale)
        .assert_stdout_contains("remove it");
    let blessed = known().file("known.txt", stale).env("SPECMILL", "bless").succeeds();
    blessed.assert_file("known.txt", "# Mine\nsecond # my reason\n");
}

#[test]
fn with_a_list_blessing_changes_the_list_and_not_the_expected_files() {
    let run = conformance().file("a.in", "x").file("a.out", "y").env("SPECMILL", "bless");
    let output = run
        .args(["--files", "*.in", "--expected", "{stem}.out", "--check", "out=cat"])
        .args(["--known-failures", "known.txt"])
        .succeeds();
    output
        .assert_file("a.out", "y")
        .assert_file("known.txt", "a.in  # the answer differs from the one expected\n");
}

/// One input, whose answer is what `command` prints.
fn one_file<'a>(input: &str, command: &str) -> Run<'a> {
    let check = format!("out={command}");
    let run = conformance().file("a.in", input);
    run.args(["--files", "*.in", "--expected", "{stem}.out", "--check", &check])
}

#[test]
fn any_text_that_is_blessed_passes_afterwards() {
    for text in ["a\rb\r", "a\r\r\nb\n", "\u{feff}a\n", "a\r\n", ""] {
        let blessed = one_file(text, "cat").env("SPECMILL", "bless").succeeds();
        one_file(text, "cat")
            .file("a.out", std::fs::read(blessed.folder().join("a.out")).unwrap())
            .succeeds();
    }
}

#[test]
fn a_byte_order_mark_counts_in_an_answer_and_not_in_its_file() {
    one_file("\u{feff}a", "cat").file("a.out", "a").exits(1).assert_stdout_contains("feff");
    one_file("a", "cat").file("a.out", "\u{feff}a").succeeds();
    let stale = one_file("b", "cat").file("a.out", "\u{feff}a");
    stale.env("SPECMILL", "bless").succeeds().assert_file("a.out", "\u{feff}b");
}

#[test]
fn a_command_that_fails_is_blessed_only_over_a_refusal() {
    let bless = |old| one_file("", "false").file("a.out", old).env("SPECMILL", "bless");
    bless("mine").exits(1).assert_file("a.out", "mine").assert_stdout_contains("remove the file");
    let refusal = "{\n  \"out\": \"error\",\n  \"errors\": []\n}\n";
    bless(r#"{"errors": ["old"]}"#).succeeds().assert_file("a.out", refusal);
}

#[test]
fn too_many_errors_are_no_answer() {
    let run = one_file("", "sh -c 'yes | head -n 1000001 >&2'").file("a.out", "");
    run.exits(1).assert_stdout_contains("limit of 1000000 lines");
}

#[test]
fn blessing_never_replaces_an_input() {
    for expected in ["./{name}", "../in/{name}"] {
        let run = conformance().file("in/a", "mine").env("SPECMILL", "bless");
        let run = run.args(["--files", "in/*", "--expected", expected, "--check", "out=true"]);
        run.exits(2).assert_file("in/a", "mine");
    }
}

#[test]
fn globs_and_lists_run_too() {
    let files = conformance().file("a.in", "bad").file("b.in", "good").args(CHECK);
    let output = files.args(["--files", "*.in", "--expect", r#"{"parse": "error"}"#]).exits(1);
    assert_eq!(points(&output)[2..], ["ok 1 - a.in", "not ok 2 - b.in"]);

    let list = conformance()
        .file("spec.json", r#"[{"n": 1, "in": "a", "out": "A"}, {"n": 2, "in": "b", "out": "b"}]"#);
    let list =
        list.args(["--cases", "spec.json", "--id", "/n", "--input", "/in", "--expected", "/out"]);
    assert_eq!(
        points(&list.args(["--check", "loud=tr a-z A-Z"]).exits(1))[2..],
        ["ok 1 - 1", "not ok 2 - 2"]
    );
}

#[test]
fn what_cannot_run_has_status_2() {
    for (args, cause) in [
        (&["--check", "parse=true", "--test", "frist"][..], "did you mean `first`?"),
        (&["--adapter", "./no-adapter"], "there is no program"),
        (&["--check", "parse=./no-tool"], "there is no program"),
        (&["--check", "grep good"], "names no key"),
        (&["--check", "parse=true", "--check", "parse=false"], "two checks"),
        (&["--impl", "beancount"], "give `--adapter CMD`"),
        (&["--check", "parse=true", "--timeout", "0"], "--timeout"),
        (&[], "--adapter"),
    ] {
        conformance().args(MANIFEST).args(args).exits(2).assert_stderr_contains(cause);
    }
    conformance()
        .args(CHECK)
        .args(["-m", "gone.json"])
        .exits(2)
        .assert_stderr_contains("no file `gone.json`");
}
