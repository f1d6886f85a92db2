//! What a function is shown, and how its answers are judged.

use std::fs;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use serde_json::json;
use specmill::conformance::{Case, Suite};
use specmill::report::Format;
use specmill_tests::assert_mentions;
use specmill_tests::sums::implementation;

use crate::folder::{Folder, case, failure, ids, refused, run, statuses};

fn sums() -> Suite {
    Suite::manifest("tests/conformance/fixtures/suite/manifest.json")
}

#[test]
fn the_library_gives_a_report_with_levels() -> Result<(), specmill::Failure> {
    let suite = Suite::manifest("tests/conformance/fixtures/suite/manifest.json");
    let report = suite.run(implementation)?;
    let table = report.render(Format::Markdown);
    report.assert_passed();

    assert_mentions(&table, &["| syntax/valid | 3 | 0 | 1 | 4 |", "| 4 Full | 7 | 7 | yes |"]);
    Ok(())
}

#[test]
fn cases_that_are_filtered_out_or_declined_earn_no_level() {
    assert!(sums().suites(["syntax/valid"]).run(implementation).unwrap().level().is_none());
    let declining = sums().run(|_: &Case| json!({"skip": "no"})).unwrap();
    assert_eq!((declining.summary().skipped, declining.level().is_none()), (8, true));
}

#[test]
fn filters_choose_by_directory_name_tag_level_and_id() {
    let chosen = |suite: Suite| ids(&suite.run(implementation).unwrap()).join(" ");
    assert_eq!(
        chosen(sums().suites(["syntax/"]).tags(["files", "other"])),
        "from-a-file several-files"
    );
    assert_eq!(chosen(sums().suites(["bql", "syntax/invalid"])), "a-word count");
    assert!(chosen(sums().suites(["syntax-valid"])).ends_with("not-written"));
    assert!(chosen(sums().level(2)).ends_with("a-word negative"));
    assert_eq!(chosen(sums().only("count")), "count");
}

#[test]
fn a_filter_that_matches_nothing_is_an_error() {
    let error = |suite: Suite| suite.run(implementation).unwrap_err().to_string();
    assert_mentions(&error(sums().suites(["syntax/val"])), &["no case has the suite `syntax/val`"]);
    assert_mentions(&error(sums().tags(["fils"])), &["did you mean `files`?"]);
    assert_mentions(&error(sums().only("count").level(1)), &["no case matches all"]);
    assert_mentions(&error(sums().level(5)), &["no level 5"]);
}

#[test]
fn every_key_can_fail() {
    let wrong = [
        json!({"parse": "error"}),
        json!({"validate": "success"}),
        json!({"query": "success"}),
        json!({"convert": "error"}),
        json!({"error_contains": ["negative", "positive"]}),
        json!({"error_count": 2}),
        json!({"error_types": ["Syntax"]}),
        json!({"accounts": ["Sum", "Other"]}),
        json!({"balance": {"Sum": {"N": "-1.000000000000000000001"}}}),
        json!({"directives": 3}),
        json!({"columns": []}),
    ];
    let cases: Vec<_> =
        wrong.iter().map(|keys| case(&keys.to_string(), "1 -2", keys.clone())).collect();
    assert_eq!(statuses(&run(&cases, implementation)), ["fail"; 11]);
}

#[test]
fn a_failure_shows_its_line_both_sides_the_errors_and_the_input() {
    let report =
        run(&[refused("x"), case("b", "1 two\t", json!({"parse": "success"}))], implementation);
    let parts = [
        "tests.json:3",
        "expected: \"success\"",
        "actual: \"error\"",
        "| Not a number: two",
        "| 1 two\\t",
    ];
    assert_mentions(&failure(&report, 1), &parts);
}

#[test]
fn a_misspelt_expected_key_fails_with_the_right_name() {
    let report = run(&[case("a", "x", json!({"error_contain": ["x"]}))], implementation);
    assert_mentions(
        &failure(&report, 0),
        &["did not report `error_contain`", "mean `error_contains`?"],
    );
}

#[test]
fn a_panic_is_an_error_and_no_refusal() {
    let report = run(&[refused("x"), refused("y")], |case: &Case| {
        assert!(case.id() != "x", "out of fingers");
        implementation(case)
    });
    assert_eq!(statuses(&report), ["error", "pass"]);
    assert_mentions(&failure(&report, 0), &["panicked: out of fingers"]);
}

#[test]
fn a_function_that_hangs_meets_the_deadline_of_the_manifest_or_the_user() {
    let (_sender, never) = mpsc::channel::<()>();
    let never = Arc::new(Mutex::new(never));
    let hang = move |_: &Case| never.lock().unwrap().recv().is_ok();
    let folder = Folder::new();
    let suite = folder.manifest(json!({"timeout_ms": 40}), &[refused("x")]);
    assert_mentions(
        &failure(&suite.clone().run(hang.clone()).unwrap(), 0),
        &["timed out", "40 ms"],
    );
    let report = suite.timeout(Duration::from_millis(20)).run(hang).unwrap();
    assert_mentions(&failure(&report, 0), &["timed out", "20 ms"]);
}

#[test]
fn inline_text_is_exact_in_memory_and_ends_its_line_on_disk() {
    let expected = json!({"text": "1\r\n2", "disk": "1\r\n2\n", "extension": "sums"});
    let report = run(&[case("a", "1\r\n2", expected)], |case: &Case| {
        let (disk, extension) = (fs::read_to_string(case.path()).unwrap(), case.path().extension());
        json!({"text": case.text(), "disk": disk, "extension": extension.unwrap().to_str()})
    });
    assert_eq!(statuses(&report), ["pass"]);
}

#[test]
fn several_files_lie_together_and_go_with_their_case() {
    let (sender, paths) = mpsc::channel();
    let look = move |case: &Case| {
        sender.send(case.path().to_owned()).unwrap();
        assert_eq!(fs::read_to_string(case.path().with_file_name("more/a.sums")).unwrap(), "x\n");
        assert_eq!((case.text(), case.files().len()), ("1 2", 2));
        implementation(case)
    };
    assert!(sums().only("several-files").run(look).unwrap().passed());
    let path = paths.recv().unwrap();
    assert!(path.ends_with("z.sums") && !path.parent().unwrap().exists());
}

#[test]
fn a_conversion_shows_its_formats_and_the_names_of_its_keys() {
    let look = |case: &Case| {
        assert_eq!((case.source_format(), case.target_format()), (Some("sums"), Some("words")));
        assert_eq!(case.asks(), ["convert", "accounts", "balance"]);
        assert_eq!(case.input(), json!({"format": "sums", "inline": "4 5"}));
        implementation(case)
    };
    assert!(sums().only("to-words").run(look).unwrap().passed());
}

#[test]
fn any_serializable_type_is_an_answer() {
    #[derive(serde::Serialize)]
    struct Answer {
        directives: u128,
    }
    let cases = [case("a", "", json!({"directives": 7})), case("b", "", json!({"directives": 8}))];
    assert_eq!(statuses(&run(&cases, |_: &Case| Answer { directives: 7 })), ["pass", "fail"]);
}

#[test]
fn a_known_failure_must_still_fail() {
    let folder = Folder::new();
    folder.write("known.txt", "\u{feff}# Later\r\n1 # not a word \r\nx: fixed by now");
    let suite = folder.manifest(json!({}), &[refused("1"), refused("x"), refused("2")]);
    let report = suite.known_failures(&folder.path("known.txt")).run(implementation).unwrap();
    let summary = report.summary();
    assert_eq!((summary.known_failures, summary.failed), (1, 2));
    assert_mentions(&report.render(Format::Tap), &["not ok 1 - 1 # TODO not a word\n"]);
    assert_mentions(&failure(&report, 1), &["`x` now passes: remove it from", "fixed by now"]);
}

#[test]
fn a_report_that_fails_a_test_explains_its_first_failures() {
    let report = run(&["1", "2", "3", "4", "5", "x"].map(refused), implementation);
    let panic = std::panic::catch_unwind(|| report.assert_passed()).unwrap_err();
    let parts = ["1 passed, 5 failed", "---- all 3\nerror: `parse` is", "… and 2 more"];
    assert_mentions(panic.downcast_ref::<String>().unwrap(), &parts);
}
