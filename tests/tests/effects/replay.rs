use std::fs;

use serde_json::{Value, json};
use specmill::effects::{EffectError, Effects};
use specmill_tests::{assert_mentions, failure_of};

use crate::{Tape, echo, fault_of, swallow};

fn remind(effects: &Effects) {
    swallow(effects, "time.now", json!({}));
    swallow(effects, "mail.send", json!({"to": "ada", "text": "Café at 9"}));
}

#[test]
fn a_trace_is_canonical_byte_for_byte() {
    let tape = Tape::new();
    let (path, live) = (&tape.path, |_: &str, _: &Value| Ok(json!({"z": 1.0, "a": "é\n"})));
    let effects = Effects::record(path, live);
    let now = effects.call("time.now", json!({}));
    effects.finish();

    let effects = Effects::replay(path);
    assert_eq!(effects.call("time.now", json!({})), now);
    effects.finish();

    let id = tape.records()[0]["run"]["id"].clone();
    let seed = "0".repeat(64);
    let expected = [
        &format!(
            r#"{{"kind":"header","run":{{"args":{{}},"host":"specmill","id":{id},"program":"test@v1","seed":"{seed}","startedAt":0.0}},"schema":2}}"#
        ),
        r#"{"cell":"main","effect":"time.now","error":null,"input":{},"key":"sha256:03d078818393a308095ef73db5f186df730617c847f9bb0070817df9cf64e170","kind":"effect","meta":{"class":"read","durMs":0,"mocked":false},"output":{"a":"é\n","z":1.0},"seq":1}"#,
        r#"{"cell":"main","error":null,"interrupted":false,"kind":"cell","metrics":{"duration_ms":0,"fuel_used":0},"ok":true,"seq":2}"#,
        "",
    ];
    assert_eq!(tape.text(), expected.join("\n"));
}

#[test]
fn the_same_behaviour_gives_the_same_bytes_anywhere() {
    let (first, second) = (Tape::of(remind), Tape::of(remind));
    assert_eq!(first.text(), second.text());
    let modified = || fs::metadata(&first.path).unwrap().modified().unwrap();
    let before = modified();
    first.record(remind);
    assert_eq!(modified(), before);
    first.record(|effects| swallow(effects, "other", json!({})));
    assert_eq!(first.records()[1]["effect"], "other");
}

#[test]
fn errors_and_repeated_calls_replay_in_order() {
    let tape = Tape::new();
    let replies = [Ok(json!("pending")), Err(EffectError::new("http", "refused")), Ok(Value::Null)];
    let queue = std::sync::Mutex::new(replies.clone().into_iter());
    let poll = |effects: &Effects| {
        assert_eq!([(); 3].map(|()| effects.call("job.poll", json!({}))), replies)
    };
    poll(&Effects::record(&tape.path, move |_, _| queue.lock().unwrap().next().unwrap()));
    tape.replay(poll);
}

#[test]
fn another_input_is_named_by_file_line_and_seq_with_a_diff() {
    let message = Tape::of(remind).divergence(|effects| {
        swallow(effects, "time.now", json!({}));
        let error =
            effects.call("mail.send", json!({"to": "bob", "text": "Café at 9"})).unwrap_err();
        assert_eq!(error.kind(), "DivergenceError");
    });
    assert_mentions(
        &message,
        &["seq 2", "run.jsonl:3", "at: /to", r#"- |   "to": "ada""#, r#"+ |   "to": "bob""#],
    );
}

#[test]
fn an_integer_is_not_the_same_input_as_a_float() {
    let tape = Tape::of(|effects| swallow(effects, "pay", json!([1])));
    assert_mentions(
        &tape.divergence(|effects| swallow(effects, "pay", json!([1.0]))),
        &["+ |   1.0"],
    );
}

#[test]
fn a_swallowed_divergence_fails_even_if_the_program_gets_back_on_track() {
    let message = Tape::of(remind).divergence(|effects| {
        swallow(effects, "fs.remove", json!({}));
        remind(effects);
    });
    assert_mentions(
        &message,
        &["seq 1", "expected: the effect `time.now`", "actual: the effect `fs.remove`"],
    );
}

#[test]
fn unused_records_fail_also_when_the_last_handle_is_dropped() {
    let tape = Tape::of(remind);
    let message = failure_of(|| swallow(&Effects::replay(&tape.path), "time.now", json!({})));
    assert_mentions(&message, &["1 unused record", "seq 2", "run.jsonl:3", "mail.send"]);
}

#[test]
fn a_call_too_many_fails() {
    let message = Tape::of(remind).divergence(|effects| {
        remind(effects);
        swallow(effects, "mail.send", json!({}));
    });
    assert_mentions(&message, &["expected: the end of the run", "actual: the effect `mail.send`"]);
}

#[test]
fn the_final_result_is_compared_and_cannot_be_left_out() {
    let tape = Tape::of(|effects| effects.finish_with(&json!({"sent": 1})));
    tape.replay(|effects| effects.finish_with(&json!({"sent": 1})));
    let message = tape.divergence(|effects| effects.finish_with(&json!({"sent": 2})));
    assert_mentions(&message, &["the final result differs", "run.jsonl:2", "at: /sent"]);
    assert_mentions(&tape.divergence(|_| ()), &["the run gave none"]);
    assert_mentions(
        &Tape::of(|_| ()).divergence(|effects| effects.finish_with(&1)),
        &["the trace holds none"],
    );
}

fn nested(effects: &Effects, inner: Result<u8, &'static str>) {
    let _ = effects.cell("step", || {
        effects.span("jobs.wait", json!({"job": 1}), || {
            let _ = effects.span("notes.add", json!({}), || {
                swallow(effects, "http.post", json!({}));
                inner
            });
            effects.call("http.get", json!({}))
        })
    });
}

#[test]
fn spans_and_cells_are_recorded_and_compared() {
    let tape = Tape::of(|effects| nested(effects, Ok(1)));
    let records = tape.records();
    let outline = |record: &Value| {
        format!("{} {} {}", record["kind"], record["span"], record["cell"]).replace('"', "")
    };
    let expected = "span s1 step,span s2 step,effect s2 step,span s2 step,effect s1 step,span s1 step,cell null step,cell null main";
    assert_eq!(Vec::from_iter(records[1..].iter().map(outline)).join(","), expected);
    assert_eq!(records[2]["parent"], "s1");
    assert_eq!(records[6]["meta"], json!({"durMs": 0, "effects": 2, "mutations": 1}));

    tape.replay(|effects| nested(effects, Ok(2)));
    let message = tape.divergence(|effects| nested(effects, Err("full")));
    assert_mentions(&message, &["seq 4", "the end of the span `notes.add`, with an error"]);
}

#[test]
fn a_span_left_open_is_closed_with_its_cell() {
    let program = |effects: &Effects| drop(effects.begin_span("export", json!({})));
    let tape = Tape::of(program);
    assert_eq!(tape.records()[2]["error"]["type"], "unclosed_span");
    tape.replay(program);
}

#[test]
fn what_a_handler_calls_is_the_hosts_and_a_replay_passes_over_it() {
    let tape = Tape::of(|effects| {
        let host = effects.clone();
        effects.on("mail.send", move |_, _| {
            host.span("login", json!({}), || host.call("oauth.refresh", json!({})))
        });
        remind(effects);
    });
    assert_eq!(tape.records()[3]["meta"]["hosted"], true);
    tape.replay(remind);
}

#[test]
fn a_denial_replays_as_one() {
    let program = |effects: &Effects| {
        assert_eq!(effects.call("fs.write", json!({})).unwrap_err().kind(), "capability_denied")
    };
    let tape = Tape::of(|effects| program(&effects.allow(["time.*"])));
    tape.replay(program);
    tape.replay(|effects| program(&effects.allow(["time.*"])));
}

#[test]
fn a_replay_can_write_a_trace_of_its_own() {
    let (old, new) = (Tape::of(remind), Tape::new());
    old.replay(|effects| remind(&effects.record_to(&new.path)));
    assert_eq!(new.records()[0]["run"]["replayOf"], old.records()[0]["run"]["id"]);
    assert_eq!(new.records()[2]["meta"], json!({"class": "mutate", "durMs": 0, "mocked": true}));
}

#[test]
fn a_recording_that_fails_leaves_the_old_trace() {
    let tape = Tape::of(remind);
    let before = tape.text();
    failure_of(|| tape.record(|_| panic!("the test fails")));
    let effects = Effects::new().record_to(&tape.path);
    remind(&effects);
    assert_mentions(&fault_of(&effects), &["nobody expected", "nothing was written"]);
    let message = failure_of(|| {
        let effects = Effects::record(&tape.path, echo);
        let of_the_test = effects.clone();
        failure_of(move || panic!("{of_the_test:?} is dropped before the program's handle"));
    });
    assert_mentions(&message, &["the recording was never finished"]);
    assert_eq!(tape.text(), before);
}

#[test]
fn volatile_members_stay_out_of_keys_and_do_not_rewrite_a_trace() {
    let program = |effects: &Effects, id: u32, path: &str| {
        effects.volatile("request_id").volatile("nonce");
        swallow(
            effects,
            "http.get",
            json!({"url": format!("{path}?nonce={id}"), "meta": {"request_id": id}}),
        );
    };
    let tape = Tape::of(|effects| program(effects, 1, "/a"));
    let before = tape.text();
    tape.replay(|effects| program(effects, 2, "/a"));
    tape.record(|effects| program(effects, 3, "/a"));
    assert_eq!(tape.text(), before);
    assert_mentions(&tape.divergence(|effects| program(effects, 1, "/b")), &["at: /url"]);
}

#[test]
fn a_rule_after_the_first_call_is_refused() {
    let effects = Effects::new().on_any(echo);
    remind(&effects);
    assert_mentions(
        &failure_of(|| effects.volatile("to")),
        &["`volatile` comes after the run's first call"],
    );
}

#[test]
fn any_values_replay_as_they_were_recorded() {
    fn value(random: &mut fastrand::Rng, depth: u8) -> Value {
        let text = |random: &mut fastrand::Rng| {
            String::from_iter((0..4).map(|_| random.char(..'\u{2100}')))
        };
        match random.u8(..5 + depth.min(1) * 2) {
            0 => json!(random.bool().then_some(true)),
            1 => json!(random.i64(..)),
            2 => json!(random.u64(..)),
            3 => json!(f64::from_bits(random.u64(..))),
            4 => json!(text(random)),
            5 => (0..3).map(|_| value(random, depth - 1)).collect(),
            _ => (0..3).map(|_| (text(random), value(random, depth - 1))).collect(),
        }
    }
    let program = |effects: &Effects| {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..500 {
            let input = value(&mut random, 3);
            assert_eq!(effects.call("echo", input.clone()), Ok(input));
        }
    };
    Tape::of(program).replay(program);
}
