//! Globs and JSON lists, and files as people save them.

use serde_json::{Value, json};
use specmill::conformance::{Case, Suite};
use specmill_tests::assert_mentions;
use specmill_tests::sums::{implementation, total};

use crate::folder::{Folder, failure, ids, statuses};

fn echo(case: &Case) -> String {
    case.text().to_owned()
}

fn must_parse(folder: &Folder, glob: &str) -> Suite {
    Suite::files(&folder.path(glob)).expect(json!({"parse": "success"}))
}

#[test]
fn a_glob_is_sorted_and_passes_over_hidden_files() {
    let folder = Folder::new();
    for name in ["b.in", "a/c.in", "a/d/é.in", ".draft.in", ".git/e.in", "f.txt"] {
        folder.write(name, "1");
    }
    let found = |glob| ids(&must_parse(&folder, glob).run(implementation).unwrap()).join(" ");
    assert_eq!(found("**/*.in"), "a/c.in a/d/é.in b.in");
    assert_eq!(found("*/*.in"), "a/c.in");
    assert_eq!(found("a/**"), "c.in d/é.in");
    assert_eq!(found("b.in"), "b.in");
    assert_eq!(found("**/[a-d]/**/?.in"), "a/c.in a/d/é.in");
    assert_eq!(found("**/.g*/*"), ".git/e.in");
    assert_eq!(found("*//*.in"), "a/c.in");
}

#[cfg(unix)]
#[test]
fn links_in_a_circle_end_and_a_broken_one_is_an_error() {
    let folder = Folder::new();
    folder.write("a/b.in", "1");
    std::os::unix::fs::symlink("..", folder.path("a/up")).unwrap();
    assert_eq!(ids(&must_parse(&folder, "**/*.in").run(implementation).unwrap()), ["a/b.in"]);
    std::os::unix::fs::symlink("nowhere", folder.path("c.in")).unwrap();
    let error = must_parse(&folder, "**/*.in").run(implementation).unwrap_err();
    assert_mentions(&error.to_string(), &["cannot read the input", "c.in"]);
}

#[test]
fn an_input_is_given_byte_for_byte() {
    let folder = Folder::new();
    folder
        .write("a.in", b"\xef\xbb\xbf\r\n\xff\0")
        .write("a.json", "[239, 187, 191, 13, 10, 255, 0]");
    let suite = Suite::files(&folder.path("*.in")).expected("{stem}.json");
    assert!(suite.clone().run(|case: &Case| case.bytes().to_vec()).unwrap().passed());
    assert_mentions(&failure(&suite.run(echo).unwrap(), 0), &["not UTF-8", "case.bytes()"]);
}

#[test]
fn an_expected_file_is_needed_unless_the_glob_has_an_expectation() {
    let folder = Folder::new();
    folder.write("a.in", "1").write("a.json", r#"{"sum": 1}"#).write("b.in", "x");
    let suite = Suite::files(&folder.path("*")).expected("{stem}.json");
    let report = suite.clone().run(total).unwrap();
    assert_eq!(statuses(&report), ["pass", "fail"]);
    assert_mentions(&failure(&report, 1), &["no expected file", "SPECMILL=bless"]);
    assert!(suite.expect(json!({"parse": "error"})).run(total).unwrap().passed());
}

#[test]
fn an_expected_file_whose_input_is_gone_is_not_passed_over() {
    let folder = Folder::new();
    let suite = Suite::files(&folder.write("a.json", "1").path("*")).expected("{stem}.json");
    assert_mentions(&suite.run(total).unwrap_err().to_string(), &["its own expected file"]);
}

#[test]
fn expected_files_may_be_saved_on_windows() {
    let folder = Folder::new();
    folder.write("a.in", "один\nдва\n").write("a.out", "\u{feff}один\r\nдва\r\n");
    folder.write("a.json", "\u{feff}\r\n\"один\\nдва\\n\"  \r\n");
    for expected in ["{stem}.out", "{stem}.json"] {
        assert!(Suite::files(&folder.path("*.in")).expected(expected).run(echo).unwrap().passed());
    }
}

#[test]
fn a_final_line_break_or_a_trailing_blank_in_expected_text_is_named() {
    let folder = Folder::new();
    folder
        .write("a.in", "one")
        .write("a.out", "one\n")
        .write("b.in", "one\n")
        .write("b.out", "one \n");
    let report = Suite::files(&folder.path("*.in")).expected("{stem}.out").run(echo).unwrap();
    assert_mentions(&failure(&report, 0), &["expected: one\\n"]);
    assert_mentions(&failure(&report, 1), &["one·"]);
}

#[test]
fn a_manifest_may_be_saved_on_windows() {
    let folder = Folder::package();
    let root = "tests/conformance/fixtures/suite";
    for name in ["manifest.json", "syntax/valid/tests.json", "syntax/invalid/tests.json"] {
        let name = format!("{root}/{name}");
        folder.write(
            &name,
            format!("\u{feff}{}", folder.read(&name).trim_end().replace('\n', " \r\n")),
        );
    }
    let suite = Suite::manifest(&folder.path(&format!("{root}/manifest.json")));
    assert_eq!(suite.clone().run(implementation).unwrap().summary().passed, 7);
    assert_mentions(&failure(&suite.run(|_: &Case| json!({})).unwrap(), 1), &["tests.json:10"]);
}

#[test]
fn a_comparison_objects_with_false_an_error_or_a_panic() {
    let folder = Folder::new();
    let suite = Suite::files(&folder.write("a.in", "x").write("a.out", "x").path("*.in"))
        .expected("{stem}.out");
    let objection = |suite: Suite| failure(&suite.run(echo).unwrap(), 0);
    assert_mentions(&objection(suite.clone().compare(|_, _| false)), &["differs"]);
    assert_mentions(&objection(suite.clone().compare(|_, _| Err("too tall"))), &["too tall"]);
    assert_mentions(
        &objection(suite.compare(|_, _| -> bool { panic!("too wide") })),
        &["too wide"],
    );
}

#[test]
fn a_list_may_be_nested_and_mix_answers_with_refusals() {
    let folder = Folder::new();
    let cases = json!([
        {"n": 1, "in": {"text": "1 2"}, "out": {"sum": 3}, "about": "small"},
        {"n": 2, "in": {"text": "x"}},
        {"n": 3, "in": {"text": "2"}, "out": {"sum": 2, "more": null}},
    ]);
    folder.write("spec.json", json!({"authors": [], "cases": cases}).to_string());
    let suite = Suite::cases(&folder.path("spec.json"), "/n", "/in/text").expected("/out");
    assert_mentions(&suite.clone().run(total).unwrap_err().to_string(), &["array = "]);
    let suite = suite.array("/cases").description("/about");
    assert_mentions(&suite.clone().run(total).unwrap_err().to_string(), &["nothing at `/out`"]);
    let report = suite.expect(json!({"parse": "error"})).run(total).unwrap();
    assert_eq!(
        (statuses(&report), &*report.results[0].description),
        (vec!["pass", "pass", "fail"], "small")
    );
}

#[test]
fn an_input_that_is_not_a_string_is_given_as_json() {
    let folder = Folder::new();
    folder.write("spec.json", r#"[{"id": "a", "data": {"skip": "me"}}]"#);
    let suite = Suite::cases(&folder.path("spec.json"), "/id", "/data").expected("/data");
    let report = suite.run(|case: &Case| case.text().parse::<Value>().unwrap()).unwrap();
    assert_eq!(statuses(&report), ["pass"]);
}

#[test]
fn a_slip_in_expected_does_not_fall_back_on_the_expectation() {
    let folder = Folder::new();
    folder.write("a.in", "1").write("a.json", "2").write("spec", r#"[{"n": 1, "out": 2}]"#);
    for suite in [
        Suite::files(&folder.path("*.in")).expected("{stem}.jsn"),
        Suite::cases(&folder.path("spec"), "/n", "/n").expected("/otu"),
    ] {
        let error = suite.expect(json!({"parse": "success"})).run(implementation).unwrap_err();
        assert_mentions(&error.to_string(), &["no case has an expected answer at"]);
    }
}

#[test]
fn an_answer_that_is_not_text_is_compared_as_json_whatever_its_file_is_called() {
    let folder = Folder::new();
    folder.write("a.in", "").write("a.snap", r#"{"b": 2, "a": 1}"#);
    folder.write("b.in", "").write("b.snap", r#"{"b": 2, "a": 3}"#);
    let suite = Suite::files(&folder.path("*.in")).expected("{stem}.snap");
    let report = suite.run(|_: &Case| json!({"a": 1, "b": 2})).unwrap();
    assert_eq!(statuses(&report), ["pass", "fail"]);
    assert_mentions(&failure(&report, 1), &["at: /a"]);
}

#[test]
fn a_faulty_expected_file_is_an_error_at_its_line_and_no_known_failure() {
    let folder = Folder::new();
    folder.write("a.in", "1").write("a.json", "{\n\"sum\" 1}").write("known.txt", "a.in");
    let suite = Suite::files(&folder.path("*.in")).expected("{stem}.json");
    let report = suite.known_failures(&folder.path("known.txt")).run(total).unwrap();
    assert_eq!(statuses(&report), ["error"]);
    assert_mentions(&failure(&report, 0), &["a.json:2:"]);
}

#[test]
fn a_report_has_what_the_expected_file_holds() {
    let folder = Folder::new();
    let suite = Suite::files(&folder.write("a.in", "1").write("a.json", "[7]").path("*.in"));
    let report = suite.expected("{stem}.json").run(total).unwrap();
    let tap = report.render(specmill::report::Format::Tap);
    assert_mentions(&tap, &["expected: [7]\n  actual: {\"sum\":1}"]);
}
