//! Transcripts beside a bare spawn, expectrl and trycmd, through each interface.

use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use expectrl::Expect;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use specmill::Program;
use specmill::iospec::{self, Runner};

use crate::frame::{Project, Table, cli, measure, race, specmill_dependency, subject};

const PROMPT: &str = "Name: <Ada>\nHello, Ada!\n";

pub fn run(table: &mut Table) {
    let subject = subject();
    through_the_library(table, &subject);
    waiting(table, &subject);
    for cases in [200, 2000] {
        through_tests(table, &subject, cases);
    }
}

/// The floor: all input written at once, and all output compared at the end.
fn bare_spawn(subject: &Path, prompts: usize) {
    let mut command = Command::new(subject);
    command
        .args(["greet", &prompts.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all("Ada\n".repeat(prompts).as_bytes()).unwrap();
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        "Name: Hello, Ada!\n".repeat(prompts).as_bytes()
    );
}

fn with_expectrl(subject: &Path, prompts: usize) {
    let mut command = Command::new(subject);
    command.args(["greet", &prompts.to_string()]);
    let mut session = expectrl::Session::spawn(command).unwrap();
    for _ in 0..prompts {
        session.expect("Name: ").unwrap();
        session.send_line("Ada").unwrap();
        session.expect("Hello, Ada!").unwrap();
    }
    session.expect(expectrl::Eof).unwrap();
    session.get_process().wait().unwrap();
}

fn through_the_library(table: &mut Table, subject: &Path) {
    // Cases run in batches, as in a suite, so that none is timed while the kernel clears up after a peer.
    const BATCH: u32 = 20;
    let batch = |case: &dyn Fn()| (0..BATCH).for_each(|_| case());
    for prompts in [1, 20, 200] {
        let program = Program::new(subject).args(["greet", &prompts.to_string()]);
        let text = PROMPT.repeat(prompts);
        let check =
            |program: &Program| Runner::new(program.clone()).assert(&iospec::parse(&text).unwrap());
        let terminal = program.clone().terminal();
        let [ours, on_a_terminal, floor, peer] = race(
            20,
            [
                &mut || batch(&|| check(&program)),
                &mut || batch(&|| check(&terminal)),
                &mut || batch(&|| bare_spawn(subject, prompts)),
                &mut || batch(&|| with_expectrl(subject, prompts)),
            ],
        )
        .map(|time| time / BATCH);
        let mut row = table.row(&format!("{prompts}-prompt case, library"), ours);
        match prompts {
            1 => row.within(1.25, "bare spawn", floor).faster_than(5.0, "expectrl", peer),
            20 => row.beside("bare spawn", floor).faster_than(4.0, "expectrl", peer),
            _ => row.beside("bare spawn", floor).faster_than(2.0, "expectrl", peer),
        };
        table.row("The same on a terminal", on_a_terminal).beside("expectrl", peer);
    }
}

fn waiting(table: &mut Table, subject: &Path) {
    let own_cpu = || {
        let usage = getrusage(UsageWho::RUSAGE_SELF).unwrap();
        Duration::from_micros(
            (usage.user_time() + usage.system_time()).num_microseconds().cast_unsigned(),
        )
    };
    let (pause, before) = (Duration::from_secs(5), own_cpu());
    Runner::new(Program::new("sh").args(["-c", "sleep 5; echo done"]))
        .assert(&iospec::parse("done").unwrap());
    let share = 100.0 * (own_cpu() - before).div_duration_f64(pause);
    table.figure(
        "CPU of a test that waits 5 s",
        &format!("{share:.2}% of a core"),
        Some(("under 1%", share < 1.0)),
    );

    let (runner, spec) =
        (Runner::new(Program::new(subject).arg("unflushed")), iospec::parse(PROMPT).unwrap());
    let [time] =
        race(50, [&mut || assert!(black_box(runner.check(&spec.cases[0])).outcome.is_failure())]);
    let milliseconds = format!("{:.1} ms", time.as_secs_f64() * 1e3);
    table.figure("Naming an unflushed prompt", &milliseconds, None);
}

const IN_MEMORY: &str = r#"
use std::io::{BufRead, Write};
fn greet(console: &mut specmill::Console) -> i32 {
    let (mut stdout, mut name) = (console.stdout(), String::new());
    write!(stdout, "Name: ").and_then(|()| stdout.flush()).unwrap();
    console.stdin().read_line(&mut name).unwrap();
    writeln!(stdout, "Hello, {}!", name.trim_end()).map_or(1, |()| 0)
}
specmill::iospec!(program = specmill::Program::function(greet), file = "tests/cases.io");
"#;

const BARE_SPAWN: &str = r#"
use std::{io::Write, process::{Command, Stdio}};
fn case() {
    let mut command = Command::new(SUBJECT);
    command.args(["greet", "1"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"Ada\n").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"Name: Hello, Ada!\n");
}
"#;

fn suite(subject: &Path, cases: u32) -> Project {
    let project = Project::new("transcripts", &(specmill_dependency("") + "trycmd = \"1\"\n"));
    let each = |case: &dyn Fn(u32) -> String| (0..cases).map(case).collect::<String>();
    project.write("tests/cases.io", each(&|n| format!("# case {n}\n{PROMPT}\n")));
    let program = format!("specmill::Program::new({subject:?}).args([\"greet\", \"1\"])");
    project.write(
        "tests/ours.rs",
        format!("specmill::iospec!(program = {program}, file = \"tests/cases.io\");"),
    );
    project.write("tests/memory.rs", IN_MEMORY);
    let tests = each(&|n| format!("#[test] fn case_{n}() {{ case() }}\n"));
    project
        .write("tests/floor.rs", format!("const SUBJECT: &str = {subject:?};{BARE_SPAWN}{tests}"));
    project.write("tests/empty.rs", format!("fn case() {{}}\n{tests}"));
    project.write(
        "tests/peer.rs",
        "#[test] fn cases() { trycmd::TestCases::new().case(\"tests/cmd/*.toml\"); }",
    );
    let case = format!(
        "bin.path = {subject:?}\nargs = 'greet 1'\nstdin = \"Ada\\n\"\nstdout = \"Name: Hello, Ada!\\n\"\n"
    );
    (0..cases).for_each(|n| project.write(&format!("tests/cmd/{n}.toml"), &case));
    project
}

fn through_tests(table: &mut Table, subject: &Path, cases: u32) {
    let project = suite(subject, cases);
    let timed = |mut command: Command| move || drop(measure(&mut command, 0));
    let serial = |name| {
        let mut binary = project.test_binary(name);
        binary.args(["--test-threads=1", "--quiet"]).env("RAYON_NUM_THREADS", "1");
        timed(binary)
    };
    let mut check = Command::new(cli());
    check.args(["iospec", "check", "--jobs=1"]).arg(project.folder.join("tests/cases.io"));
    check.arg("--").arg(subject).args(["greet", "1"]);
    let [ours, memory, floor, empty, peer, command] = race(
        if cases < 1000 { 15 } else { 5 },
        [
            &mut serial("ours"),
            &mut serial("memory"),
            &mut serial("floor"),
            &mut serial("empty"),
            &mut serial("peer"),
            &mut timed(check),
        ],
    )
    .map(|time| time / cases);
    let what = |how| format!("1-prompt case of {cases}, {how}");
    table.row(&what("cargo test"), ours).within(1.25, "bare spawn", floor).beside("trycmd", peer);
    table
        .row(&what("in memory"), memory)
        .faster_than(10.0, "trycmd", peer)
        .beside("empty `#[test]`", empty);
    table.row(&what("CLI"), command).within(1.25, "bare spawn", floor);

    let nextest = |name| {
        timed(project.cargo(&["nextest", "run", "-j1", "--status-level=fail", "--test", name]))
    };
    let [ours, floor] =
        race(if cases < 1000 { 5 } else { 1 }, [&mut nextest("ours"), &mut nextest("floor")]);
    table.row(&what("nextest"), ours / cases).within(1.25, "bare spawn", floor / cases);
}
