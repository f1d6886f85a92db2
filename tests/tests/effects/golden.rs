//! `#[golden]`, driven from outside: each ignored test here runs in a package root of its own.

use std::{env, fs, process};

use serde_json::{Value, json};
use specmill::effects::{EffectError, Effects, golden};
use specmill::{Output, Run};
use specmill_tests::{assert_mentions, own_test};
use tempfile::TempDir;

use crate::swallow;

/// Right, unless `FAULT` says how it should go wrong.
#[golden]
#[ignore = "run by the other tests"]
fn subject(effects: &Effects) -> Result<Value, EffectError> {
    let fault = env::var("FAULT").unwrap_or_default();
    effects.on("time.now", |_, _| Ok(json!(env::var("WORLD").expect("a live call"))));
    let now = effects.call("time.now", json!({}))?;
    match &*fault {
        "result" => return Ok(json!("other")),
        "error" => return Err(EffectError::new("app", "gave up at https://a:hunter2@b")),
        "panic" => panic!("an assertion"),
        "abort" => process::abort(),
        "exit" => process::exit(0),
        "stray" => swallow(effects, "stray", json!({})),
        "random" => swallow(&effects.returns("log", ()), "log", json!(fastrand::u64(..))),
        _ => {}
    }
    Ok(now)
}

struct Package(TempDir);

impl Package {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn recorded() -> Self {
        let package = Self::new();
        package.test("golden::subject", "record").env("WORLD", "noon").succeeds();
        package
    }

    fn test<'a>(&self, name: &str, mode: &str) -> Run<'a> {
        own_test(name).env("CARGO_MANIFEST_DIR", self.0.path()).env("SPECMILL", mode).run()
    }

    fn faulty(&self, mode: &str, fault: &str) -> Output {
        self.test("golden::subject", mode)
            .env("WORLD", "night")
            .env("FAULT", fault)
            .try_output()
            .unwrap()
    }

    fn trace(&self) -> String {
        fs::read_to_string(self.0.path().join("tests/traces/effects/golden/subject.jsonl")).unwrap()
    }
}

#[test]
fn a_missing_trace_fails_with_the_hint_and_blessing_does_not_record() {
    for mode in ["", "bless"] {
        let output = Package::new().test("golden::subject", mode).env("WORLD", "noon").exits(101);
        assert_mentions(
            output.stdout(),
            &["tests/traces/effects/golden/subject.jsonl", "SPECMILL=record", file!()],
        );
    }
    Package::new()
        .test("golden::subject", "recrod")
        .exits(101)
        .assert_stdout_contains("did you mean `record`?");
}

#[test]
fn it_replays_with_the_world_gone_and_records_the_same_bytes_again() {
    let package = Package::recorded();
    package.test("golden::subject", "").succeeds().assert_stdout_contains("1 passed");
    assert_eq!(Package::recorded().trace(), package.trace());
    assert_eq!(package.faulty("record", "").code(), Some(0));
    assert_mentions(&package.trace(), &["night"]);
}

#[test]
fn each_wrong_program_fails_for_its_reason() {
    let package = Package::recorded();
    for (fault, cause) in [
        ("result", "the final result differs"),
        ("error", "the test returned an error"),
        ("stray", "actual: the effect `stray`"),
        ("exit", "called `process::exit`"),
    ] {
        let output = package.faulty("", fault);
        let printed = format!("{}{}", output.stdout(), output.stderr());
        assert_mentions(&printed, &[cause]);
        assert!(output.code() != Some(0) && !printed.contains("hunter2"));
    }
}

#[test]
fn a_failed_or_killed_recording_leaves_the_old_trace() {
    let package = Package::recorded();
    let before = package.trace();
    for fault in ["error", "panic", "abort", "exit", "stray", "random"] {
        assert_ne!(package.faulty("record", fault).code(), Some(0), "{fault}");
        assert_eq!(package.trace(), before, "{fault}");
    }
    package.faulty("record", "random").assert_stdout_contains("the recording does not replay");
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_leaves_the_old_trace() {
    let package = Package::recorded();
    let before = package.trace();
    let limited = specmill_tests::sh(
        r#"trap '' XFSZ; ulimit -f 1; exec "$0" --ignored --exact golden::subject"#,
    );
    let limited =
        limited.arg(env::current_exe().unwrap()).env("CARGO_MANIFEST_DIR", package.0.path());
    let output = limited.env("SPECMILL", "record").env("WORLD", "x".repeat(5000)).run().exits(101);
    output.assert_stdout_contains("the file is as it was");
    assert_eq!(package.trace(), before);
}

#[golden(trace = "concurrent.jsonl", unordered = true, name = inner)]
#[tokio::test]
#[ignore = "run by the other tests"]
async fn concurrent(effects: Effects) {
    effects.returns("*", ());
    let mut tasks = tokio::task::JoinSet::new();
    for job in 0..20 {
        let effects = effects.clone();
        tasks.spawn(async move {
            for _ in 0..fastrand::u8(..9) {
                tokio::task::yield_now().await;
            }
            effects.call_async("job.run", json!(job)).await.unwrap()
        });
    }
    tasks.join_all().await;
}

#[golden("no runtime/é.jsonl")]
#[ignore = "run by the other tests"]
async fn with_no_runtime(effects: &Effects) -> Value {
    let blob = effects.blobs().put([0xff], "image/png");
    effects.returns("*", blob).call_async("draw", json!("x".repeat(70_000))).await.unwrap()
}

#[test]
fn async_and_concurrent_tests_record_once_and_replay() {
    for (test, trace) in [
        ("golden::inner::concurrent", "concurrent.jsonl"),
        ("golden::with_no_runtime", "no runtime/é.jsonl"),
    ] {
        let package = Package::new();
        let traces = ["record", "", "record"].map(|mode| {
            package.test(test, mode).succeeds().assert_stdout_contains("1 passed");
            fs::read(package.0.path().join(trace)).unwrap()
        });
        assert!(traces[0] == traces[2]);
    }
}
