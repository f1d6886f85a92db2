use std::thread;

use serde_json::{Value, json};
use specmill::effects::{Answer, EffectError, Effects, Mock};
use specmill_tests::{assert_mentions, failure_of};

use crate::{Tape, fault_of, swallow};

fn recorded() -> Tape {
    Tape::of(|effects| {
        effects.returns("*", "recorded");
        swallow(effects, "http.get", json!({"url": "/jobs/1"}));
        swallow(effects, "http.get", json!({"url": "/jobs/2"}));
    })
}

fn with_live(mock: Mock) -> Effects {
    Effects::mock(mock).returns("*", "live")
}

fn get(effects: &Effects, job: u8) -> Value {
    effects
        .call("http.get", json!({"url": format!("/jobs/{job}")}))
        .unwrap_or_else(|error| error.kind().into())
}

#[test]
fn inline_answers_come_before_recorded_ones_and_exact_ones_before_those_for_any_input() {
    let tape = recorded();
    let trace = &tape.path;
    let mock = Mock::new()
        .from(trace)
        .answer(Answer::output("http.get", "queued").when(json!({"url": "/jobs/1"})))
        .answer(Answer::error("http.get", EffectError::new("http", "refused")).repeat())
        .only("http.*");
    let effects = Effects::mock(mock).returns("time.now", 1_700_000_000);
    assert_eq!(
        [2, 1, 1, 1, 3].map(|job| get(&effects, job)),
        ["recorded", "queued", "recorded", "http", "http"]
    );
    assert_eq!(effects.call("time.now", json!({})), Ok(json!(1_700_000_000)));
}

#[test]
fn a_call_with_no_answer_fails_the_test_and_does_not_run_live() {
    let tape = recorded();
    let effects = with_live(Mock::new().from(&tape.path));
    assert_eq!([1, 1].map(|job| get(&effects, job)), ["recorded", "mock_unmatched"]);
    assert_mentions(&fault_of(&effects), &["mock_unmatched", "run.jsonl:3", "/jobs/2", "/jobs/1"]);
}

#[test]
fn it_runs_live_only_if_that_was_asked_for_and_there_is_a_handler() {
    for mock in [
        Mock::new().unmatched_live(),
        Mock::new().only("fs.*"),
        Mock::new().only("*").except("http.*"),
    ] {
        assert_eq!(get(&with_live(mock.clone()), 1), "live");
        let without_handler = Effects::mock(mock);
        get(&without_handler, 1);
        assert_mentions(&fault_of(&without_handler), &["`http.get`"]);
    }
}

#[test]
fn filters_look_at_enclosing_spans() {
    let effects =
        with_live(Mock::new().answer(Answer::output("http.get", "inline").repeat()).only("jobs.*"));
    let inside = effects.span("jobs.wait", json!({}), || Ok::<_, String>(get(&effects, 1)));
    assert_eq!([inside.unwrap(), get(&effects, 1)], ["inline", "live"]);
}

#[test]
fn a_span_can_bring_its_own_mock() {
    let effects = Effects::new().returns("*", "live");
    let spec = json!({"records": [{"effect": "http.get", "output": "inline"}], "only": ["http.*", "typo"]});
    let inside =
        effects.span("preview", json!({"mock": spec}), || Ok::<_, String>(get(&effects, 1)));
    assert_eq!([inside.unwrap(), get(&effects, 1)], ["inline", "live"]);
    assert_mentions(&effects.trace(), &[r#""mockFilter":{"except":0,"only":1},"mocked":1"#]);
}

#[test]
fn left_over_answers_count_only_on_request() {
    let tape = recorded();
    Effects::mock(Mock::new().from(&tape.path)).finish();
    assert_mentions(
        &fault_of(&Effects::mock(Mock::new().from(&tape.path).use_all())),
        &["2 unused records"],
    );
}

#[test]
fn concurrent_calls_replay_in_any_order_but_must_all_be_made() {
    let program = |effects: &Effects, threads: u8| {
        thread::scope(|scope| {
            for job in 0..threads {
                scope.spawn(move || assert_eq!(get(effects, job)["url"], format!("/jobs/{job}")));
            }
        });
    };
    let tape = Tape::of(|effects| program(effects, 16));
    program(&Effects::mock(Mock::new().from(&tape.path)), 16);
    program(&Effects::replay_unordered(&tape.path), 16);
    assert_mentions(
        &failure_of(|| program(&Effects::replay_unordered(&tape.path), 15)),
        &["1 unused record"],
    );
}

#[test]
fn a_spec_finds_runs_by_id() {
    let tape = recorded();
    let id = tape.records()[0]["run"]["id"].clone();
    let mock = Mock::from_spec(id, tape.folder.path()).answer(Answer::output("http.get", "inline"));
    let effects = Effects::mock(mock);
    assert_eq!([1, 1].map(|job| get(&effects, job)), ["recorded", "inline"]);
}

#[test]
fn a_faulty_spec_fails_before_anything_runs() {
    for (spec, cause) in [
        (json!({"form": []}), "did you mean `from`?"),
        (json!("run_missing"), "there is no run `run_missing`"),
        (json!("../x"), "not the id of a run"),
        (json!(7), "must be an object"),
        (json!({"unmatched": "skip"}), "`fail` or `live`"),
        (json!({"only": [1]}), "list of strings"),
        (json!({"records": [{"effect": "a"}]}), "either an `output` or an `error`"),
        (
            json!({"records": [{"effect": "a", "output": 1, "error": {}}]}),
            "either an `output` or an `error`",
        ),
    ] {
        assert_mentions(
            &failure_of(|| Effects::mock(Mock::from_spec(spec, "tests"))),
            &["mock_spec", cause],
        );
    }
}

#[test]
fn in_any_order_a_denied_call_must_still_have_its_record() {
    let program = |effects: &Effects, attempts: usize| {
        effects.allow(["time.*"]);
        (0..attempts).for_each(|_| swallow(effects, "fs.remove", json!({})));
    };
    let tape = Tape::of(|effects| program(effects, 1));
    program(&Effects::replay_unordered(&tape.path), 1);
    let message = failure_of(|| program(&Effects::replay_unordered(&tape.path), 2));
    assert_mentions(&message, &["no answer for this call of `fs.remove`"]);
}

#[test]
fn in_any_order_what_a_handler_called_is_no_answer_for_the_program() {
    let program = |effects: &Effects, reads: usize| {
        swallow(effects, "mail.send", json!({}));
        (0..reads).for_each(|_| swallow(effects, "time.now", json!({})));
    };
    let tape = Tape::of(|effects| {
        let host = effects.clone();
        program(&effects.on("mail.send", move |_, _| host.call("time.now", json!({}))), 1);
    });
    program(&Effects::replay_unordered(&tape.path), 1);
    let message = failure_of(|| program(&Effects::replay_unordered(&tape.path), 2));
    assert_mentions(&message, &["no answer for this call of `time.now`"]);
}
