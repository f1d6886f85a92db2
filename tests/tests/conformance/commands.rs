//! Ready-made commands in place of an adapter.

use serde_json::json;
use specmill::Program;
use specmill::conformance::{Commands, Suite};
use specmill_tests::assert_mentions;

use crate::folder::{Folder, case, failure, refused, run, statuses};

fn sums(args: &[&str]) -> Program {
    Program::cargo_bin("sums").args(args)
}

fn parse() -> Commands {
    Commands::new().check("parse", sums(&["parse", "{path}"]))
}

#[test]
fn the_status_is_the_verdict_and_stderr_the_errors() {
    let mentions = |phrase| json!({"parse": "error", "error_contains": [phrase], "error_count": 1});
    let cases = [
        refused("x"),
        refused("1"),
        case("a", "y", mentions("number: y")),
        case("b", "y", mentions("other")),
    ];
    assert_eq!(statuses(&run(&cases, parse())), ["pass", "fail", "pass", "fail"]);
}

#[test]
fn a_crash_or_a_command_that_a_shell_cannot_find_is_no_refusal() {
    let report = run(&["panic", "abort", "not-found"].map(refused), parse());
    assert_eq!(statuses(&report), ["error"; 3]);
    assert_mentions(
        &failure(&report, 0),
        &["the `parse` command exited with status 101", "out of fingers"],
    );
    assert_mentions(&failure(&report, 2), &["status 127"]);
}

#[test]
fn a_hang_is_no_refusal() {
    let report =
        Folder::new().manifest(json!({"timeout_ms": 100}), &[refused("hang")]).run(parse());
    assert_mentions(&failure(&report.unwrap(), 0), &["timed out"]);
}

#[test]
fn a_key_with_no_command_fails_and_says_what_to_add() {
    let cases = [
        case("a", "1", json!({"parse": "success", "validate": "success"})),
        case("b", "1", json!({"validate": "success", "error_count": 0})),
    ];
    let report = run(&cases, parse());
    assert_eq!(statuses(&report), ["fail", "fail"]);
    assert_mentions(
        &failure(&report, 0),
        &["did not report `validate`", "add a check `validate=…`"],
    );
}

#[test]
fn errors_that_two_commands_share_count_once() {
    let both = parse().check("validate", sums(&["validate", "{path}"]));
    let cases = [
        case("a", "x", json!({"parse": "error", "validate": "error", "error_count": 1})),
        case("b", "-1", json!({"error_count": 1})),
    ];
    assert_eq!(statuses(&run(&cases, both)), ["pass", "pass"]);
}

#[test]
fn other_keys_are_what_the_command_prints() {
    let commands = Commands::new().check("balance", sums(&["balance"]));
    let sum = |id, amount| case(id, "1 2", json!({"balance": {"Sum": {"N": amount}}}));
    assert_eq!(statuses(&run(&[sum("a", "3.0"), sum("b", "4")], commands)), ["pass", "fail"]);
}

#[test]
fn a_query_is_one_argument_whatever_it_holds() {
    let query = |text: &str, status| json!({"id": text, "description": "", "input": {"inline": "1", "query": text}, "expected": {"query": status}});
    let cases = [query("count", "success"), query("count; 'a b' {path} $HOME", "error")];
    let commands = Commands::new().check("query", sums(&["query", "{path}", "{query}"]));
    assert_eq!(statuses(&run(&cases, commands)), ["pass", "pass"]);
}

#[test]
fn a_whole_answer_is_stdout_as_json_or_as_text() {
    let folder = Folder::new();
    folder.write("a.in", "1 2").write("a.json", "2.0").write("a.out", "2\n");
    folder.write("b.in", "x").write("b.json", "1").write("b.out", "");
    for expected in ["{stem}.json", "{stem}.out"] {
        let suite = Suite::files(&folder.path("*.in")).expected(expected);
        let report = suite.run(Commands::new().check("count", sums(&["directives"]))).unwrap();
        assert_eq!(statuses(&report), ["pass", "fail"]);
        assert_mentions(&failure(&report, 1), &["Not a number: x"]);
    }
}

#[test]
fn a_missing_program_or_a_misspelt_placeholder_stops_the_run() {
    for (program, cause) in
        [(Program::new("./no-tool"), "no program"), (sums(&["parse", "{pth}"]), "`{path}`?")]
    {
        let result = Folder::new()
            .manifest(json!({}), &[refused("x")])
            .run(Commands::new().check("parse", program));
        assert_mentions(&result.unwrap_err().to_string(), &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn a_phrase_in_the_name_of_the_input_is_not_one_in_the_errors() {
    let folder = Folder::new();
    let suite = Suite::files(&folder.write("overflow.in", "").path("*.in"));
    let complain = specmill_tests::sh("echo \"$0: cannot read\" >&2; exit 1").arg("{path}");
    let report = suite
        .expect(json!({"error_contains": ["overflow"]}))
        .run(Commands::new().check("parse", complain));
    assert_mentions(&failure(&report.unwrap(), 0), &["no error mentions", "…: cannot read"]);
}

#[cfg(unix)]
#[test]
fn an_error_names_its_file_only_for_a_case_that_asks_for_that() {
    let folder = Folder::new();
    let suite = Suite::files(&folder.write("overflow.in", "").path("*.in"));
    let complain = specmill_tests::sh("echo \"$0, ${0##*/}: bad\" >&2; exit 1").arg("{path}");
    for (phrase, status) in [("overflow", "fail"), ("path", "fail"), ("overflow.in: bad", "pass")] {
        let suite = suite.clone().expect(json!({"error_contains": [phrase]}));
        let report = suite.run(Commands::new().check("parse", complain.clone())).unwrap();
        assert_eq!(statuses(&report), [status], "{phrase}");
    }
}

#[cfg(unix)]
#[test]
fn a_command_that_refuses_in_silence_is_not_free_of_errors() {
    let on_stdout = Commands::new().check("parse", specmill_tests::sh("echo bad; exit 1"));
    let report = run(&[case("a", "1", json!({"error_count": 0})), refused("x")], on_stdout);
    assert_eq!(statuses(&report), ["fail", "pass"]);
    assert_mentions(&failure(&report, 0), &["failed with nothing on stderr"]);
}

#[cfg(unix)]
#[test]
fn a_signal_behind_a_shell_is_no_refusal() {
    let wrapper = specmill_tests::sh("sh -c 'kill -TERM $$'; exit $?");
    let report = run(&[refused("x")], Commands::new().check("parse", wrapper));
    assert_mentions(&failure(&report, 0), &["status 143", "killed by a signal"]);
}

#[test]
fn a_whole_answer_needs_a_command_that_can_run() {
    let folder = Folder::new();
    let suite = Suite::files(&folder.write("a.in", "1").write("a.json", "{}").path("*.in"));
    let commands = Commands::new().check("query", sums(&["query", "{path}", "{query}"]));
    let error = suite.expected("{stem}.json").run(commands).unwrap_err();
    assert_mentions(&error.to_string(), &["placeholder that this case cannot fill"]);
}
