use std::path::Path;

use super::*;

fn placeholders() -> Placeholders {
    let mut own = Placeholders::default();
    own.insert("TIME", Placeholder::shape("#+:##"));
    own.for_run(Path::new("/pkg"), Path::new("/pkg/scratch"))
}

fn failure(expected: impl Into<Expected>, actual: impl AsRef<[u8]>) -> Option<String> {
    Some(expected.into().check("stdout", actual.as_ref(), &placeholders()).err()?.to_string())
}

fn revised(expected: impl Into<Expected>, actual: &str) -> String {
    let new = expected.into().revised("stdout", actual.as_bytes(), &placeholders()).unwrap();
    assert_eq!(failure(new.clone(), actual), None);
    String::from_utf8(new.contents).unwrap()
}

#[test]
fn each_pattern_takes_what_it_should_and_no_more() {
    for (pattern, right, wrong) in [
        ("<FILE> [ARGS]... $HOME\n\n", "<FILE> [ARGS]... $HOME\r\n\r\n", "<FILE> [ARGS] $HOME\n\n"),
        ("a[..]z\n", "a to z\n", "a\nz\n"),
        ("a[..]a", "aa", "a"),
        ("[..]", "", "a\n"),
        ("a\n...\nz\n", "a\nz\n", "a\nxz\n"),
        ("...\nb\n...\n", "a\nb\nc", "ab\nbc\n"),
        ("...\n[..]1\nmiddle\n...\n[..]9\n", "0\nmiddle\n1\nmiddle\n9\n9\n", "0\nmiddle\n1\n9\n"),
        ("...\nab\n...\nab\n", "ab\nab\n", "ab\n"),
        ("\\[..]\n\\...\n", "[..]\n...\n", "x\n...\n"),
        ("\\...\n", "...\n", "x\n"),
        ("C:\\\\[..]", "C:\\dir", "C:dir"),
        ("{\"a\": \"\\\\n\"}", "{\"a\": \"\\\\n\"}", "{\"a\": \"//n\"}"),
        ("[CWD]/a [ROOT] \\[ROOT]", "/pkg/scratch/a /pkg [ROOT]", "[CWD]/a [ROOT] [ROOT]"),
        ("at [..] [TIME]!", "at 1:2 or 12:30!", "at about noon!"),
        ("a \n", "a \n", "a\n"),
    ] {
        assert_eq!(failure(pattern, right), None, "{pattern:?}");
        assert!(failure(pattern, wrong).is_some(), "{pattern:?} took {wrong:?}");
    }
}

/// Tries every way to match, one character at a time.
fn matches_by_trial(pattern: &str, text: &str, at_line_start: bool) -> bool {
    if at_line_start && pattern::is_any_lines(pattern::first_line(pattern)) {
        let rest = &pattern[pattern::first_line(pattern).len()..];
        let mut starts = text.match_indices('\n').map(|(at, _)| at + 1).chain([0]);
        return rest.is_empty() || starts.any(|at| matches_by_trial(rest, &text[at..], true));
    }
    if let Some(rest) = pattern.strip_prefix("[..]") {
        let line = text.find('\n').unwrap_or(text.len());
        return (0..=line).any(|at| matches_by_trial(rest, &text[at..], false));
    }
    match pattern.chars().next() {
        None => text.is_empty(),
        Some(c) => text.starts_with(c) && matches_by_trial(&pattern[1..], &text[1..], c == '\n'),
    }
}

fn random_text(random: &mut fastrand::Rng, parts: &[&str]) -> String {
    (0..random.usize(..9)).map(|_| parts[random.usize(..parts.len())]).collect()
}

#[test]
fn matching_agrees_with_trying_every_way() {
    let (mut random, placeholders) = (fastrand::Rng::with_seed(1), placeholders());
    for _ in 0..20_000 {
        let pattern = random_text(&mut random, &["a", "b\n", "\n", "[..]", "...\n", "...\n"]);
        let text = random_text(&mut random, &["a", "b", "\n", "\n"]);
        assert_eq!(
            Pattern::parse(&pattern, &placeholders).matches(&text),
            matches_by_trial(&pattern, &text, true),
            "{pattern:?} on {text:?}"
        );
    }
}

#[test]
fn any_output_passes_once_it_is_folded_onto_any_pattern() {
    let mut random = fastrand::Rng::with_seed(2);
    let parts =
        ["é", "ab c", "\n", "\r", "[..]", "...", "\\", "[", "[ROOT]", "/pkg", "1:23", "[TIME]"];
    for _ in 0..5_000 {
        revised(random_text(&mut random, &parts), &random_text(&mut random, &parts));
    }
}

#[test]
fn folding_keeps_the_wildcards_that_still_match() {
    for (old, output, new) in [
        ("took [..]\nold\n", "first\ntook 3 s\nnew\n", "first\ntook [..]\nnew\n"),
        ("took [..] ms, 3 files\n", "took 12 ms, 4 files\n", "took [..] ms, 4 files\n"),
        ("a\n...\ntotal 3\n", "b\nx\ny\ntotal 4\n", "b\n...\ntotal 4\n"),
        ("...\nold\nmark\n...\n", "x\nnew\nmark\ny\n", "...\nnew\nmark\n...\n"),
        ("id [..];\n", "gone\n", "gone\n"),
        ("", "/pkg/scratch/a /pkgs at 9:41\n...\n", "[CWD]/a /pkgs at [TIME]\n\\...\n"),
    ] {
        assert_eq!(revised(old, output), new);
    }
}

#[test]
fn a_failure_shows_only_what_the_wildcards_do_not_explain() {
    assert_eq!(
        failure("took [..]\nold\n", "took 3 s\nnew\n").unwrap(),
        "stdout differs\ndifference (- expected, + actual):\n   | took [..]\n - | old\n + | new"
    );
}

#[test]
fn json_is_compared_as_values_whose_strings_are_patterns() {
    let expected = serde_json::json!({"id": "[..]", "at": "[CWD]/a", "n": [1, 2]});
    assert_eq!(failure(expected.clone(), r#"{"n":[1,2.0],"id":"7","at":"/pkg/scratch/a"}"#), None);
    let wrong = r#"{"n":[1,3],"id":"7","at":"/pkg/scratch/a"}"#;
    assert!(failure(expected.clone(), wrong).unwrap().contains("at: /n/1"));
    assert!(failure(expected.clone(), "{} {}").unwrap().starts_with("stdout is not JSON"));
    assert!(revised(expected, wrong).contains("\"id\": \"[..]\""));
    assert!(failure(serde_json::json!("[ROOT]"), "\"[ROOT]\"").is_some());
}

#[test]
fn bytes_are_exact_and_are_not_text() {
    assert_eq!(failure(b"\xff\r\n", b"\xff\r\n"), None);
    let message = failure(b"\xff\r\n", b"\xff\n").unwrap();
    assert!(message.starts_with("stdout differs at byte 1\nexpected: ff 0d 0a\n  actual: ff 0a"));
    assert!(failure("[..]", b"caf\xe9").unwrap().starts_with("stdout is not UTF-8, from byte 3"));
}

#[test]
fn arguments_take_fixed_placeholders_only() {
    assert_eq!(placeholders().fill("[ROOT]/[..]/\\[CWD]/[TIME]"), "/pkg/[..]/[CWD]/[TIME]");
}

#[test]
fn a_fixed_placeholder_can_stand_for_several_lines() {
    let mut placeholders = placeholders();
    placeholders.insert("HELP", "Usage: [..]\n...\nend".into());
    let passes = |actual: &str| {
        Expected::from("> [HELP] [..]\n").check("", actual.as_bytes(), &placeholders).is_ok()
    };
    assert!(passes("> Usage: [..]\n...\nend now\n"));
    assert!(!passes("> Usage: x\n...\nend now\n") && !passes("> Usage: [..]\nx\nend now\n"));
}

#[test]
fn a_byte_order_mark_counts_and_is_named() {
    assert_eq!(failure("\u{feff}[..]", "\u{feff}a"), None);
    assert!(failure("\u{feff}a", "a").unwrap().contains("lacks the byte-order mark"));
    assert_eq!(revised("\u{feff}a", "a"), "a");
}

#[test]
fn whitespace_that_alone_differs_is_named() {
    for (expected, actual, cause) in [
        ("a\n", "a", "only by a line break at its end"),
        ("a", "a\n", "only by a line break at its end"),
        ("[..]b \nc\n", "ab\nc\t\n", "only by blanks at the end of a line"),
        ("a \n", "b\n", "differs\n"),
    ] {
        let failure = failure(expected, actual).unwrap();
        assert!(failure.contains(cause), "{failure}");
    }
}

#[test]
fn the_id_of_a_panicking_thread_is_not_blessed() {
    let panic = "thread 'main' (4711) panicked at a.rs:1:1:\n";
    assert_eq!(revised("", panic), "thread 'main' [..]panicked at a.rs:1:1:\n");
}
