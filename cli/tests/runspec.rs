//! `specmill runspec`, on executables that are shell scripts.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::{Value, json};
use specmill::{Output, Program, Run};

const SPEC: &str = "
[greet.args]
name = { position = 1 }
ratio = { default = inf, env = 'RATIO' }
pin = { type = 'password', required = false, env = 'PIN' }
more = { type = 'rest' }

[wave]
";

fn runspec<'a>(args: &str) -> Run<'a> {
    Program::cargo_bin("specmill").arg("runspec").args(args.split(' ')).run()
}

fn parse<'a>(args: &str) -> Run<'a> {
    runspec(&format!("parse runspec.toml {args}")).file("runspec.toml", SPEC)
}

/// Links the fixture `help.sh`, whose behaviour depends on its name, into a folder.
fn install(folder: &Path, names: &[&str]) {
    fs::create_dir_all(folder).unwrap();
    for name in names {
        symlink(fs::canonicalize("tests/fixtures/help.sh").unwrap(), folder.join(name)).unwrap();
    }
}

fn results(output: &Output) -> Vec<Value> {
    let report: Value = serde_json::from_str(output.stdout()).unwrap();
    report["results"].as_array().unwrap().clone()
}

#[test]
fn parse_prints_the_values_the_help_or_the_error() {
    parse("greet -- Ada -- -x --").succeeds().assert_stdout(
        "{\"command\":[],\"values\":{\"name\":\"Ada\",\"ratio\":\"inf\",\"pin\":null,\"more\":[\"-x\",\"--\"]}}\n",
    );
    parse("greet -- Ada").env("RATIO", "2").succeeds().assert_stdout_contains("\"ratio\":2.0");
    parse("greet -- --help").succeeds().assert_stdout("Usage: greet [..]\n...\n");
    parse("greet").exits(1).assert_stdout_contains("--name");
    parse("gret").exits(2).assert_stderr_contains("did you mean `greet`?");
}

#[test]
fn parse_masks_a_password_on_a_terminal() {
    let shown = parse("greet -- Ada").env("PIN", "1234").with(Program::terminal).succeeds();
    shown.assert_stdout_contains("\"pin\":\"********\"");
    parse("greet -- Ada").env("PIN", "1234").succeeds().assert_stdout_contains("\"pin\":\"1234\"");
}

#[test]
fn test_runs_both_checks_of_every_runnable() {
    let spec =
        "[wave]\n[fails]\n[silent]\n[absent]\n['../bin/wave']\n[greet.args]\nx = { short = '-h' }";
    let output = runspec("test --bin-dir bin -f json")
        .file("tools/runspec.toml", spec)
        .set_up(|root| install(&root.join("bin"), &["wave", "fails", "silent", "greet"]))
        .exits(1);
    let source = output.folder().canonicalize().unwrap().join("tools/runspec.toml");
    let smoke =
        json!({"ok": true, "checks": ["--help", "(valid)", "-> unknown flag", "-> stray token"]});
    let results = results(&output);
    let checks = json!({"spec_smoke": smoke, "entry_point": {"ok": true}});
    assert_eq!(
        results[0],
        json!({"runnable": "wave", "source": source, "ok": true, "checks": checks})
    );
    let entry_point = |index: usize| &results[index]["checks"]["entry_point"];
    assert_eq!(*entry_point(1), json!({"ok": false, "error": "exit 3", "stderr": "no module"}));
    for (index, cause) in [(2, "does not name"), (3, "no executable"), (4, "no executable")] {
        assert!(
            entry_point(index)["error"].as_str().unwrap().contains(cause),
            "{}",
            entry_point(index)
        );
    }
    assert_eq!(
        (&results[5]["checks"]["spec_smoke"]["ok"], &entry_point(5)["ok"]),
        (&json!(false), &json!(true))
    );
    output.assert_stdout_contains("\"passed\": 1,").assert_stdout_contains("\"total\": 6,");
}

#[test]
fn a_help_that_hangs_fails_at_the_deadline() {
    let run = runspec("test --bin-dir . --timeout 50").file("runspec.toml", "[hangs]");
    run.set_up(|root| install(root, &["hangs"]))
        .exits(1)
        .assert_stdout_contains("deadline of 50 ms");
}

#[test]
fn text_has_a_line_for_each_runnable_and_the_reasons() {
    let run = runspec("test --bin-dir .").file("runspec.toml", SPEC);
    run.set_up(|root| install(root, &["greet", "wave"])).exits(1).assert_stdout(
        "✗ greet ([..] checks)\n    entry point: `greet --help` does not list the positional `name`; `--ratio`\n...\n\
         ✓ wave (4 checks)\n\nSummary: 1 passed, 1 failed (2 total)\n",
    );
}

#[test]
fn a_broken_spec_or_finding_nothing_fails() {
    let broken =
        runspec("test --spec-only").file("a/runspec.toml", "[oops").file("b/runspec.toml", SPEC);
    broken
        .exits(1)
        .assert_stdout_contains("--> a/runspec.toml:1:")
        .assert_stdout_contains("2 passed, 1 failed");
    let skipped = [".git/runspec.toml", "target/runspec.toml", "Cargo.toml"];
    let nothing =
        skipped.iter().fold(runspec("test -f json"), |run, name| run.file(name, SPEC)).exits(1);
    assert!(results(nothing.assert_stderr_contains("nothing was tested")).is_empty());
    runspec("test -r wafe")
        .file("runspec.toml", SPEC)
        .exits(1)
        .assert_stderr_contains("did you mean `wave`?");
    runspec("test -r wave").file("runspec.toml", SPEC).exits(1).assert_stdout_contains("--bin-dir");
    runspec("test gone").in_scratch_folder().exits(2).assert_stderr_contains("gone");
}

#[test]
fn what_cannot_be_made_up_is_listed_as_ignored() {
    let run = runspec("test --spec-only").file("runspec.toml", "app.args.key.pattern = '(?=a)b'");
    run.succeeds().assert_stdout_contains("ignored (valid): no value could be made up for `--key`");
}

#[test]
fn a_python_environment_gives_the_packages_that_depend_on_runspec() {
    let packages = "env/lib/python3.11/site-packages";
    let mut run = runspec("test env -f json").file("my src/pkg/runspec.toml", "[greet]");
    for (name, needs, spec) in
        [("a", "runspec>=0.5", "[wave]"), ("b", "runspec-core", "[other]"), ("c", "RunSpec", "")]
    {
        run = run.file(
            &format!("{packages}/{name}-1.dist-info/METADATA"),
            format!("Requires-Dist: {needs}\r\n"),
        );
        if !spec.is_empty() {
            run = run
                .file(
                    &format!("{packages}/{name}-1.dist-info/RECORD"),
                    format!("{name}/runspec.toml,x,1\r\n"),
                )
                .file(&format!("{packages}/{name}/runspec.toml"), spec);
        }
    }
    let output = run.set_up(|root| {
        install(&root.join("env/bin"), &["wave", "greet"]);
        let origin = json!({"url": format!("file://{}/my%20src", root.display()), "dir_info": {"editable": true}});
        fs::write(root.join(packages).join("c-1.dist-info/direct_url.json"), origin.to_string()).unwrap();
    });
    let names: Vec<Value> =
        results(&output.succeeds()).iter().map(|it| it["runnable"].clone()).collect();
    assert_eq!(names, ["wave", "greet"]);
}

#[test]
fn a_cargo_workspace_is_built_to_find_its_binaries() {
    runspec("test")
        .env("CARGO_TARGET_DIR", "out")
        .file("Cargo.toml", "[workspace]\nmembers = ['wave']\nresolver = '3'")
        .file("wave/Cargo.toml", "[package]\nname = 'wave'\nedition = '2024'")
        .file("wave/src/main.rs", "fn main() { println!(\"Usage: wave\") }")
        .file("wave/runspec.toml", "[wave]\n[other]")
        .timeout(std::time::Duration::from_secs(300))
        .exits(1)
        .assert_stdout("✓ wave [..]\n✗ other [..]\n    entry point: Cargo builds no binary `other` [..]\n...\n");
}
