//! `specmill trace`, on traces that the library records.

use std::fs;

use serde_json::json;
use specmill::effects::{EffectError, Effects};
use specmill::{Program, Run};
use tempfile::TempDir;

struct Traces(TempDir);

impl Traces {
    /// A folder with `old.jsonl`, in which Ada is reminded at 9.
    fn new() -> Self {
        let traces = Self(TempDir::new().unwrap());
        traces.record("old.jsonl", |effects| remind(effects, "ada", 9));
        traces
    }

    fn record(&self, name: &str, program: impl FnOnce(&Effects)) {
        let effects = Effects::new().returns("*", ()).record_to(self.0.path().join(name));
        program(&effects);
        effects.finish();
    }

    fn edit(&self, name: &str, edit: impl FnOnce(String) -> String) {
        let path = self.0.path().join(name);
        fs::write(&path, edit(fs::read_to_string(&path).unwrap())).unwrap();
    }

    fn run<'a>(&self, args: &str) -> Run<'a> {
        let specmill = Program::cargo_bin("specmill").current_dir(self.0.path());
        specmill.arg("trace").args(args.split(' ')).run()
    }
}

fn remind(effects: &Effects, to: &str, now: u8) {
    effects.returns("time.now", now).fails("sms.send", EffectError::new("http", "refused"));
    effects.call("time.now", json!({})).unwrap();
    let notify = || {
        let by_mail = |_| effects.call("mail.send", json!({"to": to, "token": "hunter-2000"}));
        effects.call("sms.send", json!({"to": to})).or_else(by_mail)
    };
    effects.span("notify", json!({}), notify).unwrap();
}

#[test]
fn show_draws_a_tree() {
    let tree = [
        "run_[..] test@v1 {}",
        "├─ 1 time.now {} → 9",
        "├─ 2 span notify {}",
        r#"│  ├─ 3 sms.send {"to":"ada"} ✗ http: refused (mutates)"#,
        r#"│  ├─ 4 mail.send {"to":"ada","token":"***"} → null (mutates)"#,
        "│  └─ 5 end notify → null",
        "└─ 6 cell main ok\n",
    ];
    Traces::new().run("show old.jsonl").succeeds().assert_stdout(tree.join("\n"));
}

#[test]
fn show_cuts_long_values_unless_all_is_asked_for() {
    let (traces, text) = (Traces::new(), "é".repeat(40_000));
    traces.record("long.jsonl", |effects| drop(effects.call("say", json!(text))));
    assert!(traces.run("show long.jsonl").succeeds().stdout().len() < 300);
    assert!(traces.run("show --full long.jsonl").succeeds().stdout().contains(&text));
}

#[test]
fn no_command_prints_a_secret_or_an_escape_from_another_hosts_trace() {
    let traces = Traces::new();
    traces.record("new.jsonl", |effects| remind(effects, "ada", 9));
    traces.edit("new.jsonl", |text| {
        let text = text.replace("***", "hunter-2000").replace("specmill", "other");
        text.replace(r#""output":9"#, r#""output":"code hunter-2000""#)
            .replace("refused", "\\u001b[2J")
    });
    for (command, status) in
        [("show new.jsonl", 0), ("verify new.jsonl", 1), ("diff old.jsonl new.jsonl", 1)]
    {
        let output = traces.run(command).exits(status);
        let printed = output.stdout();
        assert!(!printed.contains("hunter") && !printed.contains('\x1b'), "{printed}");
    }
}

#[test]
fn verify_passes_a_trace_however_it_was_saved() {
    let traces = Traces::new();
    traces.run("verify old.jsonl").succeeds().assert_stdout("old.jsonl: ok\n");
    traces.edit("old.jsonl", |text| format!("\u{feff}{}", text.trim_end().replace('\n', " \r\n")));
    traces.run("verify old.jsonl").succeeds();
}

#[test]
fn verify_gives_each_fault_its_line() {
    type Edit = fn(String) -> String;
    let edits: [(Edit, &str, usize); 5] = [
        (|text| text.replacen("ada", "bob", 1), "the key of seq 3 (`sms.send`) does not match", 4),
        (|text| text.replace(r#""seq":6"#, r#""seq":7"#), "should have seq 6", 7),
        (|text| text.replacen("refused", "\\u0072efused", 1), "is not canonical JSON", 4),
        (|text| text[..text.len() - 9].to_owned(), "cut short", 7),
        (|text| text.split_inclusive('\n').take(3).collect(), "cut short", 3),
    ];
    for (edit, cause, line) in edits {
        let traces = Traces::new();
        traces.edit("old.jsonl", edit);
        let output = traces.run("verify old.jsonl").exits(1);
        output.assert_stdout_contains(cause).assert_stdout_contains(&format!("old.jsonl:{line}"));
    }
}

#[test]
fn verify_checks_blobs_and_goes_on_to_the_next_trace() {
    let traces = Traces::new();
    traces.record("big.jsonl", |effects| drop(effects.call("say", json!("x".repeat(70_000)))));
    traces.run("verify big.jsonl").succeeds();
    traces.edit("big.jsonl.blobs", |text| text.replacen("xx", "xy", 1));
    let output = traces.run("verify big.jsonl old.jsonl").exits(1);
    output
        .assert_stdout_contains("does not match its hash")
        .assert_stdout_contains("old.jsonl: ok");
    fs::remove_file(traces.0.path().join("big.jsonl.blobs")).unwrap();
    traces.run("verify big.jsonl").exits(1).assert_stdout_contains("is missing from");
}

#[test]
fn diff_finds_where_two_runs_part() {
    let longer = |effects: &Effects| {
        remind(effects, "ada", 9);
        effects.call("log", json!({})).unwrap();
    };
    type Subject = fn(&Effects);
    let programs: [(Subject, &str); 3] = [
        (|effects| remind(effects, "bob", 9), "seq 3: `sms.send` has another input"),
        (|effects| remind(effects, "ada", 10), "seq 1: the effect `time.now` has another outcome"),
        (longer, "seq 6: they do different things"),
    ];
    let traces = Traces::new();
    for (program, place) in programs {
        traces.record("new.jsonl", program);
        let output = traces.run("diff old.jsonl new.jsonl").exits(1);
        output.assert_stdout_contains(place).assert_stdout_contains("new.jsonl:");
    }
}

#[test]
fn diff_ignores_ids_and_times() {
    let traces = Traces::new();
    traces.record("new.jsonl", |effects| remind(effects, "ada", 9));
    traces.edit("new.jsonl", |text| text.replace(r#""durMs":0"#, r#""durMs":12"#));
    traces.run("diff old.jsonl new.jsonl").succeeds().assert_stdout("the runs do the same\n");
}

#[test]
fn a_trace_that_cannot_be_read_is_status_2() {
    let traces = Traces::new();
    for command in ["show none.jsonl", "verify none.jsonl", "diff old.jsonl none.jsonl"] {
        traces.run(command).exits(2).assert_stderr_contains("there is no file `none.jsonl`");
    }
    traces.edit("old.jsonl", |text| text.replacen('\n', "\n<<<<<<< HEAD\n", 1));
    traces.run("show old.jsonl").exits(2).assert_stderr_contains("old.jsonl:2");
}
