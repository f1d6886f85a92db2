//! `specmill iospec`, on programs that are shell scripts.
#![cfg(unix)]

use serde_json::{Value, json};
use specmill::{Output, Program, Run};

const GREET: &str = r#"
printf 'Name: '; read -r name
case $name in
    crash) echo 'no such person' >&2; kill -SEGV $$ ;;
    hang) exec sleep 100 ;;
    slow) sleep 0.3 ;;
esac
echo "Hello, $name!"
"#;

const EACH_VERDICT: &str = "\
# slow and right
Name: <slow>
Hello, slow!

Name: <Ada>
hello ,ada!

Name: <Ada>
Bye

Name: <crash>

@timeout_ms 200
Name: <hang>

@ignore later
Name: <Bo>
";

fn specmill() -> Program {
    Program::cargo_bin("specmill").arg("iospec").env_remove("SPECMILL")
}

/// A run on `cases.io`, where `args` go before it and the greeter after it.
fn on<'a>(program: Program, args: &[&str], cases: &str) -> Run<'a> {
    let run = program.run().args(args).args(["cases.io", "--", "sh", "greet.sh"]);
    run.file("greet.sh", GREET).file("cases.io", cases)
}

fn check<'a>(args: &[&str], cases: &str) -> Run<'a> {
    on(specmill().arg("check"), args, cases)
}

fn column(output: &Output, key: &str) -> Value {
    let report: Value = output.stdout().parse().unwrap();
    report["results"].as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

#[test]
fn cases_run_at_once_and_get_their_verdicts_in_order() {
    let output = check(&["--format", "json", "--jobs", "6"], EACH_VERDICT).exits(1);
    let verdicts =
        json!(["ok", "presentation-error", "wrong-answer", "runtime-error", "timeout-error", null]);
    assert_eq!(column(&output, "verdict"), verdicts);
    assert_eq!(column(&output, "grade"), json!([1.0, 0.5, 0.0, 0.0, 0.0, null]));
    assert_eq!(column(&output, "id")[0], "cases.io:2");
    output.assert_stdout_contains("\"grades\": {\n    \"cases.io\": 0.0");
}

#[test]
fn text_gives_each_verdict_and_the_lowest_grade() {
    check(&[], "# right\nName: <a>\nHello, a!\n\nName: <a>\nHELLO, A!\n").exits(1).assert_stdout(
        "ok    cases.io:2: right\nFAIL  cases.io:5: a (presentation-error)\n\n---- cases.io:5: a\n\
         error: the output differs\n  --> cases.io:6\n...\ngrade of cases.io: 0.5\n1 passed, 1 failed (2 total) in [..]\n",
    );
}

#[test]
fn tap_and_junit_come_from_the_same_results() {
    let cases = "# a # <b>\nName: <a>\nHello, a!\n\nName: <a>\nBye\n";
    check(&["-f", "tap"], cases).exits(1).assert_stdout(
        "TAP version 14\n1..2\nok 1 - cases.io:2: a \\# <b>\n...\nnot ok 2 - [..]\n...\n",
    );
    check(&["-f", "junit"], cases).exits(1).assert_stdout_contains("tests=\"2\" failures=\"1\"");
}

#[test]
fn fail_fast_leaves_the_rest_unrun() {
    let output = check(&["-f", "json", "--fail-fast"], "Bye\n\nName: <a>\nHello, a!\n").exits(1);
    assert_eq!(column(&output, "status"), json!(["fail", "skip"]));
}

#[test]
fn only_a_terminal_gets_a_progress_bar() {
    let run = || check(&["--jobs", "1"], "Name: <a>\nHello, a!\n\nName: <b>\nHello, b!\n");
    run().with(Program::terminal).succeeds().assert_stdout_contains(" 1/2 ");
    assert!(!run().succeeds().assert_stderr("").stdout().contains(" 1/2 "));
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let colours = |program: Program| {
        let program = program.env_remove("CLICOLOR").env("CLICOLOR_FORCE", "1").arg("check");
        on(program, &[], "Name: <a>\nHello, a!").succeeds().stdout().contains("\x1b[")
    };
    assert!(
        colours(specmill().env_remove("NO_COLOR")) && !colours(specmill().env("NO_COLOR", "1"))
    );
}

#[test]
fn record_changes_only_cases_of_inputs_and_what_it_prints_passes() {
    let inputs = "# kept\n|Name: <x>\n...\n\n# one\n@input Ada\n\n@input crash\n\n@plain hang\n";
    let output = on(specmill(), &["record", "--timeout", "1000"], inputs).succeeds();
    assert_eq!(
        output.stdout(),
        "# kept\n|Name: <x>\n...\n\n# one\nName: <Ada>\nHello, Ada!\n\n\
         @runtime-error\n    Name: <crash>\n@error\n    no such person\n\n@timeout-error\n    Name: <hang>\n"
    );
    output.assert_file("cases.io", inputs.as_bytes());
    check(&["--timeout", "1000"], output.stdout()).succeeds();
}

#[test]
fn record_keeps_a_case_that_it_cannot_write_down() {
    let output = on(specmill(), &["record"], "@input a;b\n").exits(1);
    output.assert_stdout("@input a;b\n").assert_stderr_contains("input left unread: <b>");
}

#[test]
fn a_failed_build_is_recorded_and_judged() {
    let build = ["--build", "sh -c 'echo \"a.c:1: oops\" >&2; exit 1'"];
    let recorded = on(specmill().arg("record"), &build, "@input Ada\n").succeeds();
    recorded.assert_stdout("@build-error\n    a.c:1: oops\n");
    let cases = format!("{}\nName: <a>\n", recorded.stdout());
    let output = on(specmill().args(["check", "-f", "json"]), &build, &cases).exits(1);
    assert_eq!(column(&output, "verdict"), json!(["ok", "build-error"]));
}

#[test]
fn a_reference_supplies_the_outputs() {
    let cases = "@input $name\n";
    check(&["--reference", "sh greet.sh"], cases).succeeds();
    let other = ["--reference", "sh -c 'printf \"Name: \"; read n; echo Hi'"];
    check(&other, cases).exits(1).assert_stdout_contains("expected: Hi");
    check(&[], cases).exits(2).assert_stdout_contains("no reference program");
}

#[test]
fn stream_and_terminal_serve_programs_that_need_them() {
    let run = |flags: &[&str], script: &str, cases: &str| {
        let run = specmill().run().args(["check", "-", "--timeout", "3000"]).args(flags);
        run.args(["--", "sh", "-c", script]).stdin(cases).output().code()
    };
    for (flag, script, cases) in [
        ("--stream", "sort", "<b>\n<a>\na\nb\n"),
        ("--terminal", "test -t 1 && echo terminal", "terminal\n"),
        ("--merge-stderr", "echo warning >&2", "warning\n"),
    ] {
        assert_eq!(
            (run(&[flag], script, cases), run(&[], script, cases)),
            (Some(0), Some(1)),
            "{flag}"
        );
    }
}

#[test]
fn what_cannot_be_run_ends_with_status_2() {
    check(&[], "Name: <Ada\n").exits(2).assert_stderr_contains("--> cases.io:1:7");
    check(&[], "# only a comment\n").exits(2).assert_stderr_contains("has no cases");
    check(&["gone.io"], "a").exits(2).assert_stderr_contains("there is no file `gone.io`");
    for command in ["check", "record"] {
        let run = specmill().run().args([command, "-", "--", "./no-such-program"]);
        run.stdin(if command == "check" { "a" } else { "@input a" })
            .exits(2)
            .assert_stderr_contains("there is no program");
    }
}

#[test]
fn a_file_gets_the_same_verdicts_however_it_was_saved() {
    let clean = "# привет\nName: <Ада>\nHello, Ада!\n\n@runtime-error\n    Name: <crash>\n@error\n    no such\n";
    for saved in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.trim_end().into(),
        clean.replace('\n', " \n"),
    ] {
        check(&[], &saved).succeeds().assert_stdout_contains("2 passed");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    check(&[], "").file("cases.io", utf16).exits(2).assert_stderr_contains("not UTF-8");
}

mod blessing {
    use super::*;

    fn bless<'a>(cases: &str) -> Run<'a> {
        on(specmill().env("SPECMILL", "bless"), &["check"], cases)
    }

    /// Blesses, checks what that wrote, and gives the run that blessed.
    fn blessed(run: Run) -> Output {
        let output = run.succeeds();
        specmill()
            .current_dir(output.folder())
            .run()
            .args(["check", "cases.io", "--", "sh", "greet.sh"])
            .succeeds();
        output
    }

    #[test]
    fn a_fault_is_never_blessed() {
        for (cases, script) in [
            ("Name: <crash>\nold\n", GREET),
            ("@input crash\n", GREET),
            ("@timeout_ms 200\nName: <hang>\nold\n", GREET),
            ("@timeout_ms 200\n@input hang\n", GREET),
            ("Name: <a>\nold\n<unread>\n", GREET),
            ("old\n", "echo new; exit 1"),
            ("@status 2\nold\n", "echo new; exit 101"),
            ("@timeout_ms 2000\nName: <a>\nold\n", "read n; echo 'Name: new'"),
            ("@timeout_ms 2000\n<a>\nold\n", "read n; echo new; read m"),
            ("old\n", "printf '\\377'"),
            ("@step\nold\n@step\n@args x\nold\n", "echo new; test $# = 0"),
        ] {
            let script = format!("#!/bin/sh\n{script}");
            let program = specmill()
                .env("SPECMILL", "bless")
                .args(["check", "cases.io", "--", "sh", "-c", &script, "sh"]);
            let output = program.env("TMPDIR", ".").run().file("cases.io", cases).exits(1);
            output.assert_file("cases.io", cases.as_bytes());
        }
    }

    #[test]
    fn the_help_of_a_clap_program_passes_until_a_word_changes() {
        let help = specmill().run().arg("--help").succeeds().stdout().to_owned();
        let on_help = |program: Program, cases: &str, help: &str| {
            let run = program.run().args(["check", "cases.io", "--", "cat"]);
            run.file("cases.io", cases).file("help", help)
        };
        let output = on_help(specmill().env("SPECMILL", "bless"), "@args help\n", &help).succeeds();
        let cases = std::fs::read_to_string(output.folder().join("cases.io")).unwrap();
        on_help(specmill(), &cases, &help).succeeds();
        let changed = on_help(specmill(), &cases, &help.replace("<COMMAND>", "<ACTION>")).exits(1);
        changed.assert_stdout_contains("stdout differs").assert_stdout_contains("<ACTION>");
    }

    #[test]
    fn twins_are_each_blessed() {
        let output = blessed(bless("Name: <a>\nold\n\nName: <a>\nold\n"));
        output.assert_file("cases.io", b"Name: <a>\nHello, a!\n\nName: <a>\nHello, a!\n");
    }

    #[test]
    fn what_is_blessed_passes_the_next_time() {
        for (cases, script) in [
            ("<a>\n@eof\nold\n", r"cat > /dev/null; printf '\n\rnew'"),
            ("@file a \"\"\nold ...-\n", "echo old $(pwd)"),
        ] {
            let args = ["check", "cases.io", "--", "sh", "-c", script];
            let blessing = specmill().env("SPECMILL", "bless").args(args);
            let output = blessing.run().file("cases.io", cases).succeeds();
            specmill().args(args).current_dir(output.folder()).run().succeeds();
        }
    }

    #[test]
    fn a_transcript_of_a_stream_keeps_its_prompts() {
        let output = blessed(bless("@stream\nName: <a>\nold\n"));
        output.assert_file("cases.io", b"@stream\nName: <a>\nHello, a!\n");
    }

    #[test]
    fn an_expected_file_is_made_or_rewritten_with_its_line_ends() {
        let cases =
            "@stdin \"a\\n\"\n@stdout file new/a.txt\n\n@stdin \"b\\n\"\n@stdout file b.txt\n";
        let output = blessed(bless(cases).file("b.txt", "Name: [..], c!\r\n"));
        output
            .assert_file("new/a.txt", b"Name: Hello, a!\n")
            .assert_file("b.txt", b"Name: [..], b!\r\n");
        output.assert_file("cases.io", cases.as_bytes());
    }

    #[test]
    fn an_expected_folder_is_blessed_unless_it_is_the_fixture() {
        let run = |cases: &str| {
            let program = specmill().env("SPECMILL", "bless").env("TMPDIR", ".");
            let run = program.run().args(["check", "cases.io", "--", "sh", "-c", "echo new > a"]);
            run.file("cases.io", cases).file("in/a", "old\n")
        };
        run("@files in\n@files_after out\n").succeeds().assert_file("out/a", b"new\n");
        run("@files in\n@files_after in\n").exits(1).assert_file("in/a", b"old\n");
        run("@files in\n@file_after a file in/a\n").exits(1).assert_file("in/a", b"old\n");
        run("@files in\n@files_after in/out\n").exits(1).assert_file("in/a", b"old\n");

        // A folder with files that the program does not make may be the user's own, by a slip.
        let output = run("@files in\n@files_after src\n").file("src/a", "mine").file("src/b", "");
        output.exits(1).assert_file("src/a", b"mine");
    }

    #[test]
    fn adjacent_input_blocks_stay_two_cases() {
        let output = blessed(bless("@input a\n@input b\n"));
        output.assert_file("cases.io", b"Name: <a>\nHello, a!\n\nName: <b>\nHello, b!\n");
    }
}

#[test]
fn two_crashes_are_no_agreement() {
    let against_itself = |cases| check(&["--reference", "sh greet.sh"], cases);
    against_itself("@input crash\n").exits(2).assert_stdout_contains("SIGSEGV");
    against_itself("@status SIGSEGV\n@input crash\n").succeeds();
}

mod documents {
    use super::*;

    fn check<'a>(program: Program, text: &str) -> Run<'a> {
        program.env("TMPDIR", ".").run().args(["check", "a.md", "--", "sh"]).file("a.md", text)
    }

    #[test]
    fn each_wrong_block_fails_for_its_reason() {
        for (block, reason) in [
            ("$ rm a.md", "`rm` is not a known program"),
            ("$ sh -c 'echo new'\nold\n", "the output differs"),
            ("$ sh -c 'echo warning >&2'", "the output should be empty"),
            ("$ sh -c 'echo a; echo'\na", "the output differs"),
            ("$ sh -c 'exit 2'", "write `? 2` under the command"),
            ("$ sh -c 'exit 0'\n? failed", "expected a refusal"),
            ("$ sh -c 'exit 101'\n? failed", "a crash is not a refusal"),
            ("$ sh -c 'exit 1'\n? interrupted", "expected a signal"),
            (
                r"$ sh -c 'printf %s a\\b'
a/b",
                "trycmd takes to be the same",
            ),
        ] {
            let output = check(specmill(), &format!("text\n\n```console\n{block}\n```\n")).fails();
            output.assert_stdout_contains(reason).assert_stdout_contains("--> a.md:4");
        }
    }

    #[test]
    fn the_folder_after_the_last_block_is_checked() {
        let text = "```\n$ sh -c 'echo b >> f'\n```\n```\n$ sh -c 'echo c >> f'\n```\n";
        let run =
            |expected| check(specmill(), text).file("a.in/f", "a\n").file("a.out/f", expected);
        run("a\nb\nc\n").succeeds().assert_file("a.in/f", b"a\n");
        run("a\nb\n").exits(1).assert_stdout_contains("`f` differs");
    }

    #[test]
    fn blocks_that_look_alike_each_get_their_own_output() {
        let page = |long: &str, listed: &str| {
            let block = |command, output| format!("```console\n$ sh -c '{command}'\n{output}```\n");
            [block("seq 9", long), block("ls", ""), block("touch a", ""), block("ls", listed)]
                .concat()
        };
        let args = ["check", "a.md", "--jobs", "1", "--", "sh"];
        let run = specmill().env("SPECMILL", "bless").run().args(args).file("a.in/", "");
        let output = run.file("a.md", page("", "")).succeeds();
        output.assert_file("a.md", page("1\n2\n3\n4\n5\n6\n7\n8\n9\n\n", "a\n\n"));
    }

    #[test]
    fn blessing_loses_no_prose_to_a_block_that_is_left_open() {
        for rest in ["\nProse\n", " ```\nProse\n```\nx\n```\n", "Prose\n```sh\nx\n```\n"] {
            let page = format!("```console\n$ sh -c 'echo new'\nold\n{rest}");
            let output = check(specmill().env("SPECMILL", "bless"), &page).exits(1);
            output.assert_stdout_contains("close it").assert_file("a.md", page.as_bytes());
        }
    }

    #[test]
    fn blessing_keeps_the_prose_the_wildcards_and_the_line_ends() {
        let page = |status, line| {
            format!(
                "Prose\r\n\r\n```console\r\n$ sh -c 'echo pid $$; echo new; exit 3'\r\n? {status}\r\npid [..]\r\n{line}\r\n```\r\nEnd"
            )
        };
        let output = check(specmill().env("SPECMILL", "bless"), &page(2, "old")).succeeds();
        output.assert_file("a.md", page(3, "new").as_bytes());
        check(specmill(), &page(3, "new")).succeeds();
    }
}
