//! The generated tests, as the test harness lists, ignores and reports them.

use specmill_tests::assert_mentions;

use crate::these_tests;

#[test]
fn cases_have_readable_names() {
    let listed = these_tests().run().arg("--list").succeeds();
    for name in [
        "transcripts::greets_by_name",
        "transcripts::dialogues::divides_any_digit",
        "transcripts::any_name::match_",
        "transcripts::any_name::größe",
        "transcripts::any_name::_2_factors",
        "transcripts::beside_its_names::greet_case",
        "documents::guide::notes_list_json",
    ] {
        listed.assert_stdout_contains(&format!("\n{name}: test"));
    }
    assert!(!listed.stdout().contains("is_for_no_system"));
}

#[test]
fn an_ignored_case_gives_its_reason() {
    let output = these_tests().run().args(["need_a_", "is_not_run"]).succeeds();
    let reasons = [
        "needs the program `no-such-program`",
        "needs the variable `NO_SUCH_VARIABLE`",
        "shows that the reason is kept",
    ];
    assert_mentions(output.stdout(), &reasons);
}

#[test]
fn a_need_that_has_gone_since_the_build_fails() {
    let without = these_tests().env_remove("CARGO_PKG_NAME");
    without
        .run()
        .arg("meet_their_needs")
        .exits(101)
        .assert_stdout_contains("needs the variable `CARGO_PKG_NAME`");
}

#[test]
fn a_failure_points_at_the_users_lines() {
    let line_of = |text: &str, part| text.lines().position(|line| line.contains(part)).unwrap() + 1;
    let (rust, io) = (include_str!("blessing/stale.rs"), include_str!("blessing/stale.io"));
    let output = these_tests()
        .run()
        .args(["--ignored", "stale::keeps_wild", "stale::cases::greets"])
        .exits(101);
    for place in [
        format!("stale.rs:{}:5:\nerror: the output differs", line_of(rust, "keeps_wildcards")),
        format!("stale.rs:{}\n", line_of(rust, "Who? ")),
        format!("stale.io:{}\n", line_of(io, "Hi, Ada")),
    ] {
        output.assert_stdout_contains(&place);
    }
}

#[test]
fn a_misspelt_mode_is_not_a_plain_run() {
    let output = these_tests().env("SPECMILL", "bles").run().arg("greets_by_name").exits(101);
    output.assert_stdout_contains("did you mean `bless`?");
}
