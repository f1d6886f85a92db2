//! Cases with arguments, files and exact text.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use nix::unistd::{dup, dup2_stderr};
use specmill::__private::IospecSuite;
use specmill::Program;
use specmill::iospec::{self, Runner};

use crate::frame::{Project, Table, cli, measure, race, specmill_dependency, subject, work_folder};

static SUBJECT: LazyLock<PathBuf> = LazyLock::new(subject);

/// What the tests of `iospec!` call.
static SUITE: IospecSuite = IospecSuite { runner, settings: "" };

fn runner() -> Runner {
    Runner::new(Program::new(&*SUBJECT))
}

pub fn run(table: &mut Table) {
    let folder = work_folder().join("everyday");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    arguments_only(table);
    for files in [3, 30] {
        with_files(table, &folder.join(format!("files-{files}")), files);
    }
    large_outputs(table, &folder);
    for cases in [100, 1000] {
        whole_suites(table, cases);
    }
}

fn arguments_only(table: &mut Table) {
    let [ours, bare, assert_cmd] = race(
        1000,
        [
            &mut || SUITE.case("a.io", 1, 0, "@args echo hello\n@stdout \"hello\\n\""),
            &mut || {
                let output = Command::new(&*SUBJECT).args(["echo", "hello"]).output().unwrap();
                assert!(output.status.success() && output.stdout == b"hello\n");
            },
            &mut || {
                let mut command = assert_cmd::Command::new(&*SUBJECT);
                command.args(["echo", "hello"]).assert().success().stdout("hello\n");
            },
        ],
    );
    table.row("A case with arguments only", ours).within(1.1, "a bare spawn", bare).within(
        1.0,
        "assert_cmd",
        assert_cmd,
    );
}

/// The program copies one of a fixture's files, and the whole tree is then checked.
fn with_files(table: &mut Table, folder: &Path, files: usize) {
    let (before, after) = (folder.join("case.in"), folder.join("case.out"));
    for tree in [&before, &after] {
        fs::create_dir_all(tree).unwrap();
        for file in 0..files {
            fs::write(tree.join(format!("{file}.txt")), "one\ntwo\n").unwrap();
        }
    }
    fs::write(after.join("copy.txt"), "one\ntwo\n").unwrap();
    let case = format!("@args copy 0.txt copy.txt\n@files {before:?}\n@files_after {after:?}");
    let document = folder.join("case.trycmd");
    fs::write(&document, "```\n$ subject copy 0.txt copy.txt\n```\n").unwrap();
    // trycmd prints a line for each case.
    let stderr = dup(std::io::stderr()).unwrap();
    dup2_stderr(fs::File::create(folder.join("stderr.txt")).unwrap()).unwrap();
    let [ours, trycmd] = race(
        200,
        [&mut || SUITE.case("a.io", 1, 0, &case), &mut || {
            trycmd::TestCases::new().register_bin("subject", &*SUBJECT).case(&document);
        }],
    );
    dup2_stderr(stderr).unwrap();
    table.row(&format!("A case with {files} files"), ours).within(1.0, "trycmd's sandbox", trycmd);
}

fn large_outputs(table: &mut Table, folder: &Path) {
    const LINE: &str = "a line of a log, with [brackets] and a number: 42\n";
    let outputs = [10, 100].map(|megabytes| {
        let path = folder.join(format!("{megabytes}.txt"));
        fs::write(&path, LINE.repeat(megabytes * 1_000_000 / LINE.len()) + "end\n").unwrap();
        path
    });
    let mut longest_failure = 0;
    for (what, expected, passes) in [
        ("equal to a file", None, true),
        ("against wildcards", Some(r#""a line[..]\n...\n[..]nd\n""#), true),
        ("against wildcards, failing", Some(r#""...\na line[..]43\n...\n""#), false),
        ("against a short text, failing", Some(r#""other\n""#), false),
    ] {
        let check = |output: &PathBuf| {
            let expected = expected.map_or(format!("file {output:?}"), str::to_owned);
            let case = format!("@args print {output:?}\n@timeout_ms 60000\n@stdout {expected}");
            let outcome = runner().check(&iospec::parse(&case).unwrap().cases[0]).outcome;
            assert_eq!(outcome.is_failure(), !passes, "{outcome:?}");
            outcome.failure().map_or(0, |failure| failure.to_string().lines().count())
        };
        longest_failure = longest_failure.max(check(&outputs[1]));
        let [small, large] =
            race(2, [&mut || _ = check(&outputs[0]), &mut || _ = check(&outputs[1])]);
        table.row(&format!("100 MB of output, {what}"), large).within(15.0, "10 MB", small);
    }
    let screenful = Some(("at most 40", longest_failure <= 40));
    table.figure("Lines in the failure of 100 MB", &longest_failure.to_string(), screenful);
}

fn whole_suites(table: &mut Table, cases: usize) {
    let project =
        Project::new("everyday-suite", &(specmill_dependency("") + "assert_cmd = \"2\"\n"));
    let subject = &*SUBJECT;
    let (mut spec, mut peer) = (String::new(), String::new());
    for case in 0..cases {
        let _ = writeln!(spec, "@args echo {case}\n@stdout \"{case}\\n\"\n");
        let _ = writeln!(peer, "#[test] fn case_{case}() {{ check(\"{case}\", \"{case}\\n\"); }}");
    }
    project.write("tests/cases.io", spec);
    let program = format!("specmill::Program::new({subject:?})");
    project.write(
        "tests/ours.rs",
        format!("specmill::iospec!(program = {program}, file = \"tests/cases.io\");"),
    );
    let check = format!(
        "assert_cmd::Command::new({subject:?}).args([\"echo\", arg]).assert().success().stdout(out)"
    );
    project.write(
        "tests/peer.rs",
        format!("{peer}fn check(arg: &str, out: &'static str) {{ {check}; }}"),
    );

    let all_pass = |mut command: Command| {
        move || assert!(measure(&mut command, 0).output.contains(&format!("{cases} passed")))
    };
    let mut by_cli = Command::new(cli());
    by_cli
        .args(["iospec", "check", "tests/cases.io", "--"])
        .arg(subject)
        .current_dir(&project.folder);
    let [ours, peer, by_cli] = race(
        9,
        [
            &mut all_pass(project.test_binary("ours")),
            &mut all_pass(project.test_binary("peer")),
            &mut all_pass(by_cli),
        ],
    );
    table.row(&format!("{cases} cases, cargo test"), ours).within(1.0, "assert_cmd", peer);
    table.row(&format!("{cases} cases, the command"), by_cli).within(1.0, "assert_cmd", peer);
    let nextest =
        |test| all_pass(project.cargo(&["nextest", "run", "--color=never", "--test", test]));
    let [ours, peer] = race(3, [&mut nextest("ours"), &mut nextest("peer")]);
    table.row(&format!("{cases} cases, nextest"), ours).within(1.0, "assert_cmd", peer);
}
