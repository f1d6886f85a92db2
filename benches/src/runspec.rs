//! The runspec harness, `#[runspec_smoke]` and `specmill runspec`, beside Python's runspec.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use specmill::runspec::ParseHarness;

use crate::frame::{
    Project, Table, cli, corpus, measure, median, python, race, specmill_dependency, work_folder,
};

const PARSE: [&str; 4] = ["--file", "logs/app.log", "--lines", "20"];

/// Prints the median seconds of a parse, or of making a harness and running its smoke test.
const TIMER: &str = "
import statistics, sys, timeit
from runspec.testing import ParseHarness
spec, name, rounds, *argv = sys.argv[1:]
make = lambda: ParseHarness(script_name=name, config_path=spec)
harness = make()
work = (lambda: harness.expect_ok(argv)) if argv else (lambda: make().smoke())
print(statistics.median(timeit.repeat(work, number=1, repeat=int(rounds))))
";

pub fn run(table: &mut Table) {
    let bin = python("runspec", &["runspec==0.76.0", "runspec-linux==0.20.0"]);
    for (size, times) in [("", 1), (", ten times the size", 10)] {
        one_parse(table, &bin, size, times);
        smoke(table, &bin, size, times);
    }
    whole_package(table, &bin);
}

fn in_python(bin: &Path, spec: &Path, name: &str, rounds: usize, argv: &[&str]) -> Duration {
    let mut timer = Command::new(bin.join("python"));
    timer.args(["-c", TIMER]).arg(spec).args([name, &rounds.to_string()]).args(argv);
    let output = measure(timer.current_dir(work_folder()), 0).output;
    Duration::from_secs_f64(output.lines().find_map(|line| line.parse().ok()).expect(&output))
}

/// The wall time of a command that must succeed and print this.
fn wall(command: &mut Command, printed: &str) -> Duration {
    let cost = measure(command, 0);
    assert!(cost.output.contains(printed), "{}", cost.output);
    cost.wall
}

fn typical(command: &mut Command, printed: &str) -> Duration {
    median((0..5).map(|_| wall(command, printed)).collect())
}

fn one_parse(table: &mut Table, bin: &Path, size: &str, times: usize) {
    let spec = enlarged("linux", "[system-info]", "[", times);
    let harness = ParseHarness::from_path(&spec).runnable("tail-log");
    let parse = |_| assert_eq!(harness.expect_ok(PARSE).get::<u8>("lines"), 20);
    let [hundred] = race(21, [&mut || (0..100).for_each(parse)]);
    let python = in_python(bin, &spec, "tail-log", 21, &PARSE);
    let what = format!("A harness parse of linux{size}");
    table.row(&what, hundred / 100).faster_than(100.0, "Python", python);

    let mut command = Command::new(cli());
    command.args(["runspec", "parse"]).arg(&spec).args(["tail-log", "--"]).args(PARSE);
    let ours = typical(&mut command, "\"lines\":20");
    table.row("The same, CLI, with its start", ours).beside("Python, without", python);
}

fn smoke(table: &mut Table, bin: &Path, size: &str, times: usize) {
    let spec = enlarged("jira", "[jira.commands.", "[jira.commands.", times);
    let mut checks = 0;
    let [ours] = race(9, [&mut || checks = ParseHarness::from_path(&spec).smoke().len()]);
    assert!(checks > 350 * times, "{checks}");
    let python = in_python(bin, &spec, "jira", if times == 1 { 5 } else { 1 }, &[]);
    let what = format!("`smoke` of jira{size}: {checks} checks");
    table.row(&what, ours).faster_than(10.0, "Python", python);

    let mut command = Command::new(cli());
    command.args(["runspec", "test", "--spec-only"]).arg(&spec);
    let ours = typical(&mut command, "1 passed");
    table.row("The same, CLI", ours).faster_than(10.0, "Python", python);

    let project = Project::new("smoke", &specmill_dependency(""));
    let plain: String = (0..checks).map(|at| format!("#[test] fn check_{at}() {{}}\n")).collect();
    project.write("runspec.toml", fs::read(&spec).unwrap());
    project.write("tests/plain.rs", plain);
    project.write("tests/smoke.rs", "#[specmill::runspec_smoke(spec = \"runspec.toml\")] mod a {}");
    let passed = format!("{checks} passed");
    measure(&mut project.cargo(&["test", "--no-run", "--lib"]), 0);
    let beside_plain = |table: &mut Table, what: &str, time: &dyn Fn(&str) -> Duration| {
        let (ours, plain) = (time("smoke"), time("plain"));
        table.row(what, ours).beside("as many empty tests", plain);
    };
    beside_plain(table, "The same, macro: the build", &|target| {
        wall(&mut project.cargo(&["test", "--no-run", "--test", target]), "Compiling smoke")
    });
    beside_plain(table, "The same, macro: cargo test", &|target| {
        typical(&mut project.test_binary(target), &passed)
    });
    // At ten times the size, starting a process for every test takes minutes.
    let part = format!("count:1/{}", times * times);
    let what = if times == 1 { "" } else { ", one test in 100" };
    beside_plain(table, &format!("The same, macro: nextest{what}"), &|target| {
        let arguments = ["nextest", "run", "--test", target, "--partition", &part];
        wall(&mut project.cargo(&arguments), " passed")
    });
}

/// A spec of the corpus, with copies of the tables from `first` on, renamed after `header`.
fn enlarged(name: &str, first: &str, header: &str, times: usize) -> PathBuf {
    let original = fs::read_to_string(corpus(&format!("runspec/{name}/runspec.toml"))).unwrap();
    let tables = format!("\n{}", &original[original.find(first).unwrap()..]);
    let mut text = original.clone();
    for copy in 1..times {
        text += &tables.replace(&format!("\n{header}"), &format!("\n{header}c{copy}-"));
    }
    let path = work_folder().join(format!("{name}-{times}.toml"));
    fs::write(&path, text).unwrap();
    path
}

/// The executables administer a machine. Both runners give them `--help` and nothing else.
fn whole_package(table: &mut Table, bin: &Path) {
    let mut ours = Command::new(cli());
    ours.args(["runspec", "test"]).arg(bin.parent().unwrap());
    let mut theirs = Command::new(bin.join("runspec"));
    theirs.arg("test").current_dir(work_folder());
    let (mut times, mut python, mut floor) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..3 {
        times.push(wall(&mut ours, "47 passed"));
        python.push(wall(&mut theirs, "47 passed"));
        floor.push(helps_alone(bin));
    }
    table
        .row("`runspec test` of runspec-linux", median(times))
        .faster_than(2.0, "Python", median(python))
        .beside("the 47 helps alone, in parallel", median(floor));
}

fn helps_alone(bin: &Path) -> Duration {
    let spec = ParseHarness::from_path(corpus("runspec/linux/runspec.toml"));
    let pending = Mutex::new(spec.runnables());
    let next = || pending.lock().unwrap().pop();
    let began = Instant::now();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some(name) = next() {
                    let help = Command::new(bin.join(name)).arg("--help").output().unwrap();
                    assert!(help.status.success());
                }
            });
        }
    });
    began.elapsed()
}
