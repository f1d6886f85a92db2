use std::fs;

use serde_json::json;
use specmill::effects::Effects;
use specmill_tests::{assert_mentions, failure_of};

use crate::Tape;

/// A program whose one input and output have a canonical text of this length.
fn sized(bytes: usize) -> impl Fn(&Effects) + Copy {
    move |effects| {
        let text = json!("x".repeat(bytes - 2));
        assert!(effects.call("echo", text.clone()) == Ok(text));
    }
}

#[test]
fn a_value_goes_to_its_line_the_sidecar_or_a_file_by_its_size() {
    for (bytes, in_sidecar, in_file) in [
        (65_536, false, false),
        (65_537, true, false),
        (716_800, true, false),
        (716_801, false, true),
    ] {
        let tape = Tape::of(sized(bytes));
        let record = &tape.records()[1];
        assert_eq!(record["output"]["bytes"] == bytes, in_sidecar || in_file);
        assert_eq!(tape.path.with_added_extension("blobs").exists(), in_sidecar);
        assert_eq!(record["blobs"] == json!([record["output"]["__blob"]]), in_file);
        tape.replay(sized(bytes));
    }
}

#[test]
fn recording_again_leaves_no_stale_text_in_the_sidecar() {
    let tape = Tape::of(sized(70_000));
    let sidecar = tape.path.with_added_extension("blobs");
    tape.record(sized(80_000));
    assert_eq!(fs::read_to_string(&sidecar).unwrap().lines().count(), 1);
    tape.replay(sized(80_000));
    tape.record(sized(10));
    assert!(!sidecar.exists());
}

#[test]
fn a_missing_or_altered_blob_fails_the_replay() {
    let tape = Tape::of(sized(70_000));
    let sidecar = tape.path.with_added_extension("blobs");
    let careless = |effects: &Effects| crate::swallow(effects, "echo", json!("x".repeat(69_998)));
    fs::write(&sidecar, fs::read_to_string(&sidecar).unwrap().replacen("xx", "x", 1)).unwrap();
    assert_mentions(&tape.divergence(careless), &["has 69999 bytes", "run.jsonl:2"]);
    fs::remove_file(sidecar).unwrap();
    assert_mentions(&tape.divergence(careless), &["is missing from", "run.jsonl.blobs"]);
}

#[test]
fn raw_bytes_cross_as_references() {
    let program = |effects: &Effects| {
        let blobs = effects.blobs();
        effects.on("image.get", move |_, _| {
            Ok(json!({"body": blobs.put(*b"\x89PNG\0", "image/png")}))
        });
        let output = effects.call("image.get", json!({})).unwrap();
        assert_eq!(effects.blobs().get(&output["body"]).unwrap(), b"\x89PNG\0");
    };
    Tape::of(program).replay(program);
}

#[test]
fn a_value_that_only_looks_like_a_reference_comes_back_as_itself() {
    let program = |effects: &Effects| {
        let value = json!({"__blob": "../../etc", "bytes": 3});
        assert_eq!(effects.call("echo", value.clone()), Ok(value));
    };
    Tape::of(program).replay(program);
}

#[test]
fn raw_bytes_that_hold_a_secret_are_not_written() {
    let tape = Tape::new();
    let message = failure_of(|| {
        tape.record(|effects| {
            let body = effects.blobs().put(*b"\xff hunter-2000", "application/octet-stream");
            crate::swallow(effects, "upload", json!({"body": body, "password": "hunter-2000"}));
        });
    });
    assert_mentions(&message, &["raw bytes cannot be redacted"]);
    assert_eq!(tape.all_files(), "");
}
