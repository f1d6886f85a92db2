use serde_json::{Value, json};

use super::*;
use crate::failure::Failure;

fn report() -> Report {
    let mut report =
        Report::new("m.json", SystemTime::UNIX_EPOCH + Duration::from_secs(1_709_210_096));
    let wrong = || Failure::new("wrong <sum>").field("actual", "3");
    let known = Outcome::KnownFailure { reason: "not yet".into(), failure: wrong() };
    report.results = vec![
        CaseResult::new("a|b", "one", Outcome::Pass),
        CaseResult::new("a|b", "two", Outcome::Fail(wrong())).with("expected", &json!({"n": 2})),
        CaseResult::new("c", "three", Outcome::Skip("later".into())),
        CaseResult::new("c", "four", known),
        CaseResult::new("a|b", "five", Outcome::Error(Failure::new("crashed"))),
    ];
    report.results[1].description = "# SKIP \"x\"\n\x1b".into();
    report
}

#[test]
fn tap_keeps_a_description_from_becoming_a_directive() {
    let tap = report().render(Format::Tap);
    let points: Vec<&str> = tap.lines().filter(|line| !line.starts_with("  ")).collect();
    let expected = [
        "TAP version 14",
        "1..5",
        "ok 1 - one",
        r#"not ok 2 - two: \# SKIP "x"\\n\\u{1b}"#,
        "ok 3 - three # SKIP later",
        "not ok 4 - four # TODO not yet",
        "not ok 5 - five",
        "# 1 passed, 2 failed, 1 known to fail, 1 skipped (5 total) in 0.00ns",
    ];
    assert_eq!(points, expected);
    assert!(
        tap.contains("  ---\n  message: \"wrong <sum>\"\n  status: fail\n  expected: {\"n\":2}\n")
    );
}

#[test]
fn json_counts_agree_with_its_results() {
    let json: Value = serde_json::from_str(&report().render(Format::Json)).unwrap();
    assert_eq!(json["timestamp"], "2024-02-29T12:34:56Z");
    let summary = json!({"total": 5, "passed": 1, "failed": 3, "skipped": 1, "errors": 1,
        "known_failures": 1, "duration_ms": 0.0});
    assert_eq!(json["summary"], summary);
    let two = &json["results"][1];
    assert_eq!([&two["id"], &two["test_id"]], ["two"; 2]);
    assert_eq!([&two["message"], &two["error"]], ["wrong <sum>"; 2]);
    assert_eq!(two["expected"], json!({"n": 2}));
    assert_eq!(json["results"][3]["known_failure"], "not yet");
}

#[test]
fn junit_groups_by_suite_and_escapes_text() {
    let xml = report().render(Format::Junit);
    assert!(xml.contains(r#"<testsuite name="a|b" tests="3" failures="1" errors="1" skipped="0""#));
    assert!(xml.contains(r#"name="two: # SKIP &quot;x&quot;&#10;\u{1b}""#), "{xml}");
    assert!(xml.contains(r#"<failure message="wrong &lt;sum&gt;">"#));
}

#[test]
fn markdown_counts_a_known_failure_as_failed() {
    let rows = "| a\\|b | 1 | 2 | 0 | 3 |\n| c | 0 | 1 | 1 | 2 |\n| **All** | 1 | 3 | 1 | 5 |\n";
    assert!(report().render(Format::Markdown).ends_with(rows));
}

#[test]
fn text_ends_with_the_failures_and_has_no_control_characters() {
    let text = report().render(Format::Text);
    assert!(text.contains("\n---- a|b five\nerror: crashed\n"), "{text}");
    assert!(!text.contains('\x1b'));
}
