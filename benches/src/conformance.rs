//! Conformance suites: adapters through the command, and the cost of many compiled cases.

use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::frame::{
    Project, Table, checkout, cli, corpus, measure, median, python, race, specmill_dependency,
    subject,
};

const IMPLEMENTATION: &str = r#"
fn implementation(case: &specmill::conformance::Case) -> std::collections::HashMap<&'static str, usize> {
    [("length", case.bytes().len())].into()
}
"#;
const MANIFEST: &str = r#"{"format": "text", "version": "1", "test_directories": ["."]}"#;

pub fn run(table: &mut Table) {
    beancount(table);
    idle_adapter(table);
    one_case_of_many(table);
}

pub fn run_builds(table: &mut Table) {
    for count in [1_000, 10_000] {
        compiled_cases(table, count);
    }
    harness_build(table, 10_000);
}

/// The input of a case. The first one changes with each `edit`, and keeps its length, which is the
/// edit that plain tests recompile fastest.
fn input(index: usize, edit: usize) -> String {
    format!("2024-01-0{} open Assets:Cash:{index:06} USD", if index == 0 { 1 + edit } else { 1 })
}

/// Case by case, since a child's peak memory starts from that of this process.
fn write_suite(project: &Project, count: usize, edit: usize) {
    let mut text = String::from("{\"tests\": [");
    for index in 0..count {
        let input = input(index, edit);
        let case = json!({"id": format!("case-{index}"), "description": format!("Opens account {index}"),
            "input": {"inline": input}, "expected": {"length": input.len()}, "tags": ["open"]});
        text += &format!("{}\n{case:#}", if index > 0 { "," } else { "" });
    }
    project.write("suite/manifest.json", MANIFEST);
    project.write("suite/tests.json", text + "]}");
}

fn write_plain_tests(project: &Project, count: usize, edit: usize) {
    let test = |index| {
        let input = input(index, edit);
        format!("#[test]\nfn case_{index}() {{ check({input:?}, {}); }}\n", input.len())
    };
    let check = "fn check(input: &str, length: usize) { assert_eq!(input.len(), length); }\n";
    project.write("tests/plain.rs", check.to_owned() + &String::from_iter((0..count).map(test)));
}

/// A package with `count` cases three ways: `plain`, `compiled` and `found` by the harness.
fn project(count: usize) -> Project {
    let harness = "rstest = { version = \"0.29\", default-features = false }\n\n[[test]]\nname = \"found\"\nharness = false\n";
    let project = Project::new(
        &format!("cases-{count}"),
        &(specmill_dependency(", features = [\"harness\"]") + harness),
    );
    for (name, more) in [("compiled", ""), ("found", ", harness = true")] {
        let call = format!("specmill::conformance_suite!(\"suite/manifest.json\"{more});");
        project.write(&format!("tests/{name}.rs"), call + IMPLEMENTATION);
    }
    write_suite(&project, count, 0);
    write_plain_tests(&project, count, 0);
    project
}

#[track_caller]
fn expect(command: &mut Command, status: i32, text: &str) -> crate::frame::Cost {
    let cost = measure(command, status);
    assert!(cost.output.contains(text), "{command:?} did not print {text:?}");
    cost
}

fn beancount(table: &mut Table) {
    let python = python("beancount", &["beancount==3.2.3", "beanquery==0.2.0"]).join("python");
    let (manifest, example) =
        (corpus("pta/beancount/v3/manifest.json"), checkout().join("examples/beancount"));
    let (script, known, cli) =
        (example.join("adapter.py"), example.join("known-failures.txt"), cli());
    let by_command = |jobs: &[&str]| {
        let mut command = Command::new(&cli);
        command
            .args(["conformance", "--adapter", &format!("{python:?} {script:?}"), "-m"])
            .arg(&manifest);
        expect(command.args(jobs), 1, "268 passed, 6 failed");
    };
    let project = Project::new("beancount", &specmill_dependency(""));
    let adapter = format!(
        "specmill::conformance::Adapter::new(specmill::Program::new({python:?}).arg({script:?}))"
    );
    project.write("tests/suite.rs", format!("specmill::conformance_suite!({manifest:?}, implementation = {adapter}, known_failures = {known:?});"));
    let mut tests = project.test_binary("suite");
    let [serial, pool, by_tests] = race(
        5,
        [&mut || by_command(&["-j1"]), &mut || by_command(&[]), &mut || {
            expect(&mut tests, 0, "274 passed");
        }],
    );
    table.row("274 Beancount cases, CLI", pool).faster_than(1.7, "one worker", serial);
    table.row("274 Beancount cases, cargo test", by_tests).faster_than(1.7, "one worker", serial);
    let nextest = expect(&mut project.cargo(&["nextest", "run"]), 0, "274 passed").wall;
    table
        .row("274 Beancount cases, nextest (an adapter a case)", nextest)
        .beside("one worker", serial);
}

fn idle_adapter(table: &mut Table) {
    let (cli, adapter) = (cli(), format!("{:?} adapter {}", subject(), input(0, 0).len()));
    let [usual, large] = [10_000, 100_000].map(|count| {
        let project = Project::new("idle-adapter", "");
        write_suite(&project, count, 0);
        let mut command = Command::new(&cli);
        command
            .args(["conformance", "-m", "suite/manifest.json", "--adapter", &adapter])
            .current_dir(&project.folder);
        let costs = [(); 3].map(|()| expect(&mut command, 0, &format!("{count} passed")));
        let time = median(costs.iter().map(|cost| cost.wall).collect());
        let rate = count as f64 / time.as_secs_f64();
        let what = format!("{count} cases, an adapter that does nothing, CLI");
        table.figure(
            &what,
            &format!("{rate:.0} a second"),
            Some(("10,000 a second", rate >= 10_000.0)),
        );
        (time, costs[0].peak_megabytes)
    });
    table.row("100000 cases, CLI", large.0).within(1.25, "ten runs of 10000", usual.0 * 10);
    table.figure(
        "100000 cases, CLI, peak memory",
        &format!("{} MB", large.1),
        Some(("under 500 MB", large.1 < 500)),
    );
}

/// One test's process, started as nextest starts it.
fn one_case_of_many(table: &mut Table) {
    let [mut small, mut large] = [1_000, 10_000].map(|count| {
        let project = project(count);
        [("plain", "case_500"), ("compiled", "case_500"), ("found", "case-500")].map(
            |(target, test)| {
                let mut command = project.test_binary(target);
                command.args(["--exact", test, "--nocapture"]).env("NEXTEST_RUN_ID", "bench");
                move || drop(expect(&mut command, 0, "1 passed"))
            },
        )
    });
    let ([plain, compiled, found], [plain_10, compiled_10, found_10]) = (&mut small, &mut large);
    let [plain, compiled, found, plain_10, compiled_10, found_10] =
        race(100, [plain, compiled, found, plain_10, compiled_10, found_10]);
    table.row("One case of 1000 under nextest", compiled).beside("a plain #[test]", plain);
    // Rust's own harness takes longer to find a test among more, so that is the floor.
    table.row("One case of 10000 under nextest", compiled_10).within(
        1.25,
        "a plain #[test]",
        plain_10,
    );
    table.row("One case of 10000 under nextest, `harness`", found_10).within(
        1.25,
        "one of 1000",
        found,
    );
}

fn build(project: &Project, target: &str) -> Duration {
    expect(&mut project.cargo(&["test", "--no-run", "--test", target]), 0, "Compiling cases").wall
}

/// Builds the package's own code from nothing, and leaves its dependencies built.
fn clean_build(project: &Project, target: &str, count: usize) -> Duration {
    measure(&mut project.cargo(&["test", "--no-run", "--lib"]), 0);
    measure(&mut project.cargo(&["clean", "-p", &format!("cases-{count}")]), 0);
    build(project, target)
}

fn compiled_cases(table: &mut Table, count: usize) {
    let project = project(count);
    let mut times = [const { Vec::new() }; 4];
    for edit in 1..=3 {
        times[0].push(clean_build(&project, "plain", count));
        write_plain_tests(&project, count, edit);
        times[1].push(build(&project, "plain"));
        times[2].push(clean_build(&project, "compiled", count));
        write_suite(&project, count, edit);
        times[3].push(build(&project, "compiled"));
    }
    let [plain, plain_edit, ours, our_edit] = times.map(median);
    for (when, ours, plain) in [("clean", ours, plain), ("after an edit", our_edit, plain_edit)] {
        let mut row = table.row(&format!("Building {count} cases, {when}"), ours);
        if count == 10_000 {
            row.within(1.1, "plain #[test]s", plain)
        } else {
            row.beside("plain #[test]s", plain)
        };
    }
}

fn harness_build(table: &mut Table, count: usize) {
    let project = project(count);
    for index in 0..count {
        project.write(&format!("inputs/{index}.txt"), input(index, 0));
    }
    let call = format!(
        r#"specmill::conformance_suite!(files = "inputs/*.txt", expect = {{ "length": {} }}, harness = true);"#,
        input(0, 0).len()
    );
    project.write("tests/found.rs", call + IMPLEMENTATION);
    let peer = r#"#[rstest::rstest] fn case(#[files("inputs/*.txt")] path: std::path::PathBuf) { assert!(path.exists()); }"#;
    project.write("tests/peer.rs", peer);
    let [ours, peer] = ["found", "peer"]
        .map(|target| median([(); 3].map(|()| clean_build(&project, target, count)).into()));
    expect(&mut project.test_binary("found"), 0, &format!("{count} passed"));
    table.row(&format!("Building {count} files with `harness`"), ours).faster_than(
        20.0,
        "rstest #[files]",
        peer,
    );
}
