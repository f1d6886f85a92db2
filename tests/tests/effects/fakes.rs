use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use serde_json::{Value, json};
use specmill::effects::{EffectError, Effects};
use specmill_tests::{assert_mentions, failure_of};

use crate::{echo, fault_of, swallow};

#[test]
fn handlers_answer_and_calls_can_be_inspected() {
    let effects = Effects::new()
        .returns("time.now", 1_700_000_000)
        .on("http.*", |_name, input| Ok(json!({"status": 200, "url": input["url"]})))
        .fails("fs.write", EffectError::new("disk_full", "no space left"));

    assert_eq!(effects.call("time.now", json!({})), Ok(json!(1_700_000_000)));
    assert_eq!(effects.call("fs.write", json!({})).unwrap_err().kind(), "disk_full");

    effects.call("http.get", json!({"url": "/a"})).unwrap();
    assert_eq!(effects.calls_to("http.*")[0].input()["url"], "/a");
    effects.finish();

    let calls = effects.calls();
    assert_eq!(
        Vec::from_iter(calls.iter().map(|call| call.name())),
        ["time.now", "fs.write", "http.get"]
    );
    assert_eq!(calls[2].reply(), Some(&Ok(json!({"status": 200, "url": "/a"}))));
}

#[test]
fn the_most_specific_handler_answers_and_then_the_latest() {
    let effects = Effects::new();
    for (glob, mark) in
        [("a.b", "old"), ("a.b", "name"), ("a.b*", "long"), ("a.*", "short"), ("*", "all")]
    {
        effects.returns(glob, mark);
    }
    for (name, mark) in [("a.b", "name"), ("a.bc", "long"), ("a.c", "short"), ("b", "all")] {
        assert_eq!(effects.call(name, json!({})), Ok(json!(mark)));
    }
}

#[test]
fn an_unexpected_effect_fails_the_test_though_the_program_carries_on() {
    let message = failure_of(|| {
        let effects = Effects::new().returns("time.now", 1);
        assert_eq!(
            effects.call("fs.remove", json!({"path": "a"})).unwrap_err().kind(),
            "unknown_effect"
        );
        swallow(&effects, "fs.remove", json!({"path": "b"}));
        effects.call("time.now", json!({})).unwrap();
    });
    assert_mentions(
        &message,
        &["`fs.remove`", r#"{"path":"a"}"#, "`time.now`", "1 more fault", file!()],
    );
}

#[test]
fn a_denial_can_be_caught_and_runs_no_handler() {
    let effects = Effects::new().on_any(|name, _| Ok(json!(name))).on("fs.*", |_, _| panic!());
    effects.allow(["time.*"]).allow(["log"]);
    assert_eq!(effects.call("fs.write", json!({})).unwrap_err().kind(), "capability_denied");
    assert!(effects.call("time.now", json!({})).is_ok() && effects.call("log", json!({})).is_ok());
    let nothing = Effects::new().on_any(echo).allow([""; 0]);
    assert_eq!(nothing.call("log", json!({})).unwrap_err().kind(), "capability_denied");
}

#[test]
fn an_assertion_in_a_handler_is_rethrown_and_cannot_be_swallowed() {
    let effects = Effects::new().on("mail.send", |_, input| {
        assert_eq!(input["to"], "ada", "wrong address");
        Ok(Value::Null)
    });
    assert_mentions(
        &failure_of(|| effects.call("mail.send", json!({"to": "bob"}))),
        &["wrong address"],
    );
    assert_mentions(&fault_of(&effects), &["the handler of `mail.send` panicked", "wrong address"]);
}

#[test]
fn handlers_of_many_threads_run_at_once() {
    let together = std::sync::Barrier::new(8);
    let effects = Effects::new().on_any(move |name, input| {
        together.wait();
        echo(name, input)
    });
    let workers = Vec::from_iter((0..8).map(|n| {
        let effects = effects.clone();
        thread::spawn(move || assert_eq!(effects.call("work", json!(n)), Ok(json!(n))))
    }));
    workers.into_iter().for_each(|worker| worker.join().unwrap());
    assert_eq!(effects.calls().len(), 8);
}

#[test]
fn a_fault_on_another_thread_fails_this_run_and_no_other() {
    let (faulty, sound) = (Effects::new(), Effects::new());
    thread::scope(|scope| drop(scope.spawn(|| swallow(&faulty, "stray", json!({})))));
    sound.finish();
    assert_mentions(&fault_of(&faulty), &["`stray`"]);
}

#[test]
fn a_worker_that_panics_with_a_handle_does_not_hide_a_fault() {
    let message = failure_of(|| {
        let effects = Effects::new();
        let worker = effects.clone();
        let _ =
            catch_unwind(AssertUnwindSafe(move || { worker }.call("stray", json!({})).unwrap()));
    });
    assert_mentions(&message, &["nobody expected the effect `stray`"]);
}

#[test]
fn a_call_after_the_end_is_a_fault() {
    let effects = Effects::new().on_any(echo);
    effects.finish();
    assert_eq!(effects.call("late", json!({})).unwrap_err().kind(), "run_finished");
    assert_mentions(&fault_of(&effects), &["`late` was called after the run had finished"]);
}

#[test]
fn a_value_past_the_nesting_limit_is_refused() {
    let nested = |levels| (0..levels).fold(json!(1), |inner, _| json!([inner]));
    let tape = crate::Tape::of(|effects| swallow(effects, "deep", nested(120)));
    tape.replay(|effects| assert_eq!(effects.call("deep", nested(120)), Ok(nested(120))));
    let effects = Effects::new().on_any(echo);
    swallow(&effects, "deep", nested(121));
    assert_mentions(&fault_of(&effects), &["limit of 120 levels"]);
}
