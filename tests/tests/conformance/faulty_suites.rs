//! A faulty suite is an error at its line, and runs nothing.

use serde_json::{Value, json};
use specmill::conformance::Suite;
use specmill_tests::assert_mentions;
use specmill_tests::sums::implementation;

use crate::folder::{Folder, refused};

fn error(suite: Suite) -> String {
    suite.run(implementation).unwrap_err().to_string()
}

/// A right case with one key set.
fn with(key: &str, value: Value) -> Value {
    let mut case = refused("y");
    case[key] = value;
    case
}

#[test]
fn a_faulty_case() {
    for (case, cause) in [
        (with("expcted", json!({})), "did you mean `expected`?"),
        (with("skipped", json!(true)), "did you mean `skip`?"),
        (with("tag", json!(["a"])), "did you mean `tags`?"),
        (with("error_contains", json!(["a"])), "move it into `expected`"),
        (with("directives", json!(3)), "move it into `expected`"),
        (with("files", json!({"a": ""})), "move it into `input`"),
        (with("id", json!("x")), "the id `x` is used twice"),
        (with("id", json!(" ")), "not blank"),
        (with("skip", json!("yes")), "`true` or `false`"),
        (with("expected", json!({})), "expects nothing"),
        (with("expected", json!({"validate": "skip", "error_contains": []})), "expects nothing"),
        (with("expected", json!({"error_contains": [" "]})), "none of them blank"),
        (with("expected", json!({"parse": "ok"})), "\"success\" or \"error\""),
        (with("expected", json!({"balance": {"A": {"N": "1,5"}}})), "must be a decimal"),
        (with("input", json!({"file": "absent.sums"})), "there is no file"),
        (with("input", json!({"inline": "", "file": "a"})), "only one"),
        (with("input", json!({"inline": "", "qeury": "a"})), "did you mean `query`?"),
        (with("input", json!({"files": {}})), "is empty"),
        (json!({"id": "y", "description": "", "input": {"inline": ""}}), "has no `expected`"),
        (json!("y"), "must be an object"),
    ] {
        let folder = Folder::new();
        assert_mentions(
            &error(folder.manifest(json!({}), &[refused("x"), case])),
            &[cause, "tests.json:3:"],
        );
    }
}

#[test]
fn a_key_of_the_suites_own_is_no_fault() {
    let folder = Folder::new();
    assert!(
        folder
            .manifest(json!({}), &[with("notes", json!("a"))])
            .run(implementation)
            .unwrap()
            .passed()
    );
}

#[test]
fn a_name_in_files_cannot_leave_the_folder() {
    for name in ["../out", "a/../../out", "/tmp/out", "C:out", "..\\out", "", "."] {
        let case = with("input", json!({"files": {name: "1"}}));
        assert_mentions(
            &error(Folder::new().manifest(json!({}), &[case])),
            &["inside the case's folder"],
        );
    }
}

#[test]
fn a_faulty_manifest() {
    let folder = Folder::new();
    assert_mentions(&error(folder.manifest(json!({}), &[])), &["has no cases"]);
    for (configuration, cause) in [
        (json!({"paralel": false}), "did you mean `parallel`?"),
        (json!({"timeout": 5}), "did you mean `timeout_ms`?"),
        (json!({"timeout_ms": 0}), "above 0"),
        (json!({"decimal_tolerance": "-1"}), "not negative"),
    ] {
        assert_mentions(
            &error(folder.manifest(configuration, &[refused("x")])),
            &[cause, "manifest.json:1:"],
        );
    }
    for (second, cause) in [("gone", "`gone` has no `tests.json`"), ("./all/", "listed twice")] {
        let text = format!(
            "{{\"format\": \"a\", \"version\": \"1\", \"test_directories\": [\"all\",\n{second:?}]}}"
        );
        let suite = Suite::manifest(&folder.write("manifest.json", text).path("manifest.json"));
        assert_mentions(&error(suite), &[cause, "manifest.json:2:1"]);
    }
    assert_mentions(&error(Suite::manifest(&folder.path("all/tests.json"))), &["not a manifest"]);
}

#[test]
fn a_faulty_list_of_known_failures() {
    let folder = Folder::new();
    let suite =
        folder.manifest(json!({}), &[refused("alpha")]).known_failures(&folder.path("known.txt"));
    assert_mentions(&error(suite.clone()), &["there is no file", "SPECMILL=bless"]);
    folder.write("known.txt", "# A comment\nalpah # why\n");
    assert_mentions(
        &error(suite.clone()),
        &["no case has the id `alpah`", "known.txt:2", "`alpha`?"],
    );
    folder.write("known.txt", "alpha\nalpha\n");
    assert_mentions(&error(suite), &["listed twice", "known.txt:2"]);
}

#[test]
fn a_glob_that_finds_or_expects_nothing() {
    let folder = Folder::new();
    let files = |glob| Suite::files(&folder.write("a.in", "").path(glob));
    assert_mentions(&error(files("*.ni").expected("{stem}.out")), &["no file matches"]);
    assert_mentions(&error(files("*.in")), &["expect nothing"]);
    assert_mentions(&error(files("*.in").expect("{}")), &["expects nothing"]);
    assert_mentions(
        &error(files("*.in").expected("{base}.out")),
        &["`{base}` is not a placeholder"],
    );
    assert_mentions(
        &error(files("*.in").expected("answer.out").group("/a")),
        &["`group` does not apply"],
    );
    assert_mentions(&error(files("[.in").expected("{stem}.out")), &["is not a glob"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::new();
    let list = |text: String| {
        Suite::cases(&folder.write("a.json", text).path("a.json"), "", "").expected("")
    };
    assert_mentions(&error(list("[".repeat(100_000))), &["limit of 256 levels"]);
    assert_mentions(
        &error(list(format!("[{}0]", "0,".repeat(1_000_000)))),
        &["limit of 1000000 cases"],
    );
    std::fs::File::create(folder.path("a.in")).unwrap().set_len(257 << 20).unwrap();
    assert_mentions(
        &error(Suite::files(&folder.path("*.in")).expected("{stem}.out")),
        &["limit of 256 MiB"],
    );
}
