//! The recorded parses and smoke labels.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};
use specmill::runspec::{Args, Error, ErrorKind, ParseHarness, Value};
use specmill_tests::corpus;

const REAL: [&str; 5] = ["linux", "jira", "gitlab", "fs", "logops"];

fn read(folder: &str, file: &str) -> String {
    fs::read_to_string(corpus(&format!("runspec/{folder}/{file}"))).unwrap()
}

fn harness(folder: &str) -> ParseHarness {
    ParseHarness::from_path(corpus(&format!("runspec/{folder}/runspec.toml")))
}

fn value(value: &Value, root: &Path) -> Json {
    match value {
        Value::Secret(secret) => json!(secret.expose()),
        Value::Int(number) => json!(number),
        Value::Float(number) if number.is_finite() => json!(number),
        Value::Bool(truth) => json!(truth),
        Value::List(items) => items.iter().map(|item| self::value(item, root)).collect(),
        Value::Path(path) => json!(path.strip_prefix(root).unwrap_or(path)),
        _ => json!(value.to_string()),
    }
}

/// A result in the form of a recorded line, but for its `names`. The working and home directories
/// are `$CWD` and `$HOME` in `root`.
pub fn outcome(result: &Result<Args, Error>, root: &Path) -> Json {
    let error = match result {
        Ok(args) => {
            let values: Json =
                args.iter().map(|(name, it)| (name, it.map(|it| value(it, root)))).collect();
            return json!({"exit": 0, "kind": "ok", "command": args.command(), "values": values});
        }
        Err(error) => error,
    };
    let reason = match error.kind() {
        ErrorKind::Help => return json!({"exit": 0, "kind": "help", "command": error.command()}),
        ErrorKind::MissingCommand => "missing-command",
        ErrorKind::UnknownArg => "unknown-arg",
        ErrorKind::MissingValue => "missing-value",
        ErrorKind::SecretOnArgv => "secret-on-argv",
        ErrorKind::GivenTwice => "given-twice",
        ErrorKind::MissingRequired => "missing-required",
        ErrorKind::Group => "group",
        ErrorKind::BadValue(_) => "bad-value",
        other => panic!("{other:?}"),
    };
    json!({"exit": error.exit_code(), "kind": "error", "command": error.command(), "reason": reason})
}

fn replay(folder: &str, spec: &ParseHarness) -> usize {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    let (lines, mut wrong) = (read(folder, "parses.jsonl"), Vec::new());
    for line in lines.lines() {
        let mut expected: serde_json::Map<String, Json> = serde_json::from_str(line).unwrap();
        let mut take = |key| expected.remove(key).unwrap_or_default();
        let mut harness = spec
            .runnable(take("runnable").as_str().unwrap())
            .current_dir(root.join("$CWD"))
            .env("HOME", root.join("$HOME"));
        for (name, value) in take("env").as_object().into_iter().flatten() {
            harness = harness.env(name, value.as_str().unwrap());
        }
        let result = harness.parse(serde_json::from_value::<Vec<String>>(take("argv")).unwrap());
        let names: Vec<String> = serde_json::from_value(take("names")).unwrap_or_default();
        let message = result.as_ref().err().map(Error::to_string).unwrap_or_default();
        let actual = outcome(&result, &root);
        if actual != Json::Object(expected) || !names.iter().all(|name| message.contains(name)) {
            wrong.push(format!("{line}\n  gave {actual}\n  {message}"));
        }
    }
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
    lines.lines().count()
}

#[test]
fn every_parse_agrees() {
    let folders = REAL.into_iter().chain(["features", "composed"]);
    assert_eq!(folders.map(|folder| replay(folder, &harness(folder))).sum::<usize>(), 1484);
    replay("composed", &ParseHarness::from_path(corpus("runspec/composed/flat.toml")));
}

#[test]
fn smoke_has_every_recorded_label() {
    for folder in REAL.into_iter().chain(["features", "composed"]) {
        let recorded: serde_json::Map<String, Json> =
            serde_json::from_str(&read(folder, "smoke.json")).unwrap();
        let spec = harness(folder);
        for (runnable, labels) in recorded {
            let ours = spec.runnable(&runnable).smoke();
            for label in labels.as_array().unwrap() {
                assert!(ours.iter().any(|it| it == label), "{folder} {runnable}: {label}");
            }
        }
    }
}

#[test]
fn every_real_command_gets_a_valid_invocation() {
    let (mut leaves, mut without_commands) = (0, 0);
    for spec in REAL.map(harness) {
        for name in spec.runnables() {
            let harness = spec.runnable(name);
            let (labels, paths) = (harness.smoke(), harness.leaf_command_paths());
            let is_valid =
                |path: &&Vec<String>| labels.contains(&format!("{} (valid)", path.join(" ")));
            leaves += paths.iter().filter(is_valid).count();
            without_commands +=
                usize::from(paths.is_empty() && labels.contains(&"(valid)".to_owned()));
        }
    }
    assert_eq!((leaves, without_commands), (119, 48));
}

#[test]
fn defects_are_refused_at_their_line() {
    let spec = harness("defects");
    let mut accepted = Vec::new();
    for name in spec.runnables() {
        match spec.try_runnable(name) {
            Ok(harness) => {
                accepted.push((name, harness.smoke().contains(&"go (valid)".to_owned())))
            }
            Err(error) => {
                let text = read("defects", "runspec.toml");
                let above = text.lines().take(error.place().unwrap().line);
                let header = above.filter(|line| line.starts_with('[')).last().unwrap();
                assert!(header[1..].starts_with(name), "{name}: {error}");
            }
        }
    }
    // The format allows this, and the well-formed `features` has it too.
    assert_eq!(accepted, [("required-with-default", true)]);
}
