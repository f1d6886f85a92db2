//! Key vectors and traces that other hosts wrote.
#![cfg(feature = "corpus")]

use std::path::PathBuf;

use serde_json::{Value, json};
use specmill::__private::formats::effects::{Trace, canonical, verify};
use specmill::effects::{EffectError, Effects, Mock, OneShot, RunStatus, key};
use specmill_tests::assert_mentions;

fn path(name: &str) -> PathBuf {
    specmill_tests::corpus("trace").join(name)
}

fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| canonical::parse(line).unwrap()).collect()
}

fn read(name: &str) -> Vec<Value> {
    records(&std::fs::read_to_string(path(name)).unwrap())
}

#[test]
fn every_key_vector_agrees() {
    let vectors = read("written-keys.jsonl");
    assert_eq!(vectors.len(), 14);
    for vector in vectors {
        let (effect, text) =
            (vector["effect"].as_str().unwrap(), vector["input_json"].as_str().unwrap());
        let input = canonical::parse(text).unwrap();
        assert_eq!(vector["canonical"], canonical::text(&input), "{}", vector["id"]);
        assert_eq!(vector["key"], key(effect, &input), "{}", vector["id"]);
        // Without `float_roundtrip`, serde_json reads this one as a neighbouring float.
        let input = if vector["id"] == "needs-exact-float-parse" {
            json!([0.9452706955539223])
        } else {
            text.parse().unwrap()
        };
        let effects = Effects::new().returns("*", ());
        effects.call(effect, input).unwrap();
        assert_eq!(vector["key"], records(&effects.trace())[1]["key"], "{}", vector["id"]);
    }
}

/// A value, or the text that it stands for in the sidecar.
fn resolved(name: &str, value: &Value) -> Value {
    let Some(hash) = value.get("__blob") else { return value.clone() };
    let blobs = read(&format!("{name}.blobs"));
    canonical::parse(
        blobs.iter().find(|blob| blob["hash"] == *hash).unwrap()["data"].as_str().unwrap(),
    )
    .unwrap()
}

fn reply(name: &str, record: &Value) -> Result<Value, EffectError> {
    match record["error"]["type"].as_str() {
        Some(kind) => Err(EffectError::new(kind, record["error"]["message"].as_str().unwrap())),
        None => Ok(resolved(name, &record["output"])),
    }
}

/// Does what the records say that the program did, and checks each reply.
fn act(effects: &Effects, name: &str, records: &[Value]) {
    let mut spans = Vec::new();
    for record in records.iter().filter(|record| record["meta"]["hosted"] != true) {
        let text = |member: &str| record[member].as_str().unwrap_or_default();
        let input = resolved(name, &record["input"]);
        match (text("kind"), text("phase")) {
            ("effect", _) => assert_eq!(
                effects.call(text("effect"), input),
                reply(name, record),
                "{}",
                record["seq"]
            ),
            ("span", "begin") => spans.push(effects.begin_span(text("name"), input)),
            ("span", _) => spans.pop().unwrap().end(&reply(name, record)),
            ("cell", _) => drop(effects.cell(text("cell"), || reply(name, record))),
            _ => {}
        }
    }
}

#[test]
fn every_written_trace_verifies_and_replays() {
    for name in ["written-spans.jsonl", "written-blob-failure.jsonl", "written-mock.jsonl"] {
        assert_eq!(verify(&Trace::read(&path(""), name).unwrap()), []);
        let effects = Effects::replay(path(name));
        act(&effects, name, &read(name));
        effects.finish();
        let keys = |records: Vec<Value>| {
            Vec::from_iter(records.iter().map(|record| record["key"].clone()))
        };
        assert_eq!(keys(records(&effects.trace())), keys(read(name)));
    }
}

#[test]
fn the_real_trace_replays_by_its_keys_and_not_by_its_inputs() {
    let name = "golden-conv.jsonl";
    let mut records = read(name);
    let effects = Effects::replay(path(name));
    act(&effects, name, &records[..2]);
    effects.call("llm.chat", records[2]["input"].clone()).unwrap_err();
    assert_mentions(
        &effects.try_finish().unwrap_err().to_string(),
        &["seq 2", "golden-conv.jsonl:3", "the key decides"],
    );

    for (seq, messages) in [(2, 1), (6, 3)] {
        records[seq]["input"]["messages"].as_array_mut().unwrap().truncate(messages);
    }
    act(&Effects::replay(path(name)), name, &records);
    let faults = verify(&Trace::read(&path(""), name).unwrap());
    assert_eq!(Vec::from_iter(faults.iter().map(|fault| fault.place().unwrap().line)), [3, 7]);
}

#[test]
fn a_one_shot_run_replays_a_trace_that_holds_no_result() {
    let (name, folder) = ("written-spans.jsonl", tempfile::tempdir().unwrap());
    let run = OneShot::new("poll@v1", &folder).effects(&Effects::replay(path(name)));
    let result = run.run(|effects, _| {
        act(effects, name, &read(name)[..10]);
        Ok::<_, EffectError>("done")
    });
    assert_eq!((result.status, result.value), (RunStatus::Ok, json!("done")));
}

#[test]
fn the_loose_mode_writes_the_mock_trace() {
    let name = "written-mock.jsonl";
    let expected = read(name);
    let now = expected[1]["output"].clone();
    let effects = Effects::mock(Mock::from_spec(expected[0]["run"]["mock"].clone(), path("")));
    act(&effects.program("poll@v2", json!({"job": 1})).returns("time.now", now), name, &expected);
    assert_mentions(&effects.try_finish().unwrap_err().to_string(), &["mock_unmatched"]);

    // What the host and the moment decide.
    let steady = |mut records: Vec<Value>| {
        for pointer in
            ["/run/id", "/run/host", "/run/seed", "/run/startedAt", "/meta/durMs", "/metrics"]
        {
            records
                .iter_mut()
                .filter_map(|record| record.pointer_mut(pointer))
                .for_each(|value| *value = Value::Null);
        }
        Vec::from_iter(records.iter().map(canonical::text))
    };
    assert_eq!(steady(records(&effects.trace())), steady(expected));
}
