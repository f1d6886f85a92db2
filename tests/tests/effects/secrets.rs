use serde_json::{Value, json};
use specmill::effects::{Answer, EffectError, Effects, Mock, key};
use specmill_tests::{assert_mentions, failure_of};

use crate::{Tape, echo, fault_of, swallow};

const SECRET: &str = "s3cr3t-Value";

/// Each way in which a secret is known to cross a boundary.
fn carriers(secret: &str) -> Vec<Value> {
    vec![
        json!({"headers": {"Authorization": format!("Bearer {secret}")}}),
        json!({"headers": [["proxy-authorization", secret]]}),
        json!({"headers": [{"name": "Cookie", "value": format!("sid={secret}")}]}),
        json!({"headers": {"set-cookie": [format!("sid={secret}; Path=/")]}}),
        json!({"a": [{"accessToken": secret}]}),
        json!({"X-Api-Key": secret}),
        json!({"key": secret}),
        json!({"client_secret": secret}),
        json!({"PASSWORD": secret}),
        json!({"credentials": {"user": "ada", "value": secret}}),
        json!({"url": format!("https://ada:{secret}@a.test/x")}),
        json!({"url": format!("postgres://{secret}@a.test/x")}),
        json!(format!("https://a.test/x?page=1&api_key={secret}")),
        json!(format!("https://a.test/x#access_token={secret}&state=1")),
        json!({"body": json!({"token": secret}).to_string()}),
        json!({"body": format!("user=ada&password={secret}")}),
        json!({"body": format!("token={secret}").into_bytes()}),
        json!({"argv": ["curl", "--password", secret]}),
        json!({"padding": "x".repeat(70_000), "token": secret}),
    ]
}

#[track_caller]
fn assert_clean(text: &str) {
    let as_numbers = json!(SECRET.as_bytes()).to_string();
    let leaks = text.contains(SECRET) || text.contains(as_numbers.trim_matches(['[', ']']));
    assert!(!leaks, "{}", &text[..text.floor_char_boundary(2000)]);
}

#[test]
fn no_secret_reaches_a_trace_or_key_and_the_trace_replays_with_another() {
    for (real, other) in carriers(SECRET).into_iter().zip(carriers("an0ther-Secret")) {
        let tape =
            Tape::of(|effects| assert_eq!(effects.call("send", real.clone()), Ok(real.clone())));
        assert_clean(&tape.all_files());
        assert_ne!(tape.records()[1]["key"], key("send", &real));
        tape.replay(|effects| swallow(effects, "send", other.clone()));
        assert_eq!(Tape::of(|effects| swallow(effects, "send", other)).text(), tape.text());
    }
}

#[test]
fn no_secret_reaches_a_failure_message() {
    let tape = Tape::of(|effects| swallow(effects, "send", json!({})));
    for carrier in carriers(SECRET) {
        let mock = Mock::new().answer(Answer::output("send", 1).when(json!([carrier])));
        for effects in [Effects::new(), Effects::replay(&tape.path), Effects::mock(mock)] {
            assert_clean(&format!("{:?}", effects.call("send", carrier.clone())));
            assert_clean(&format!("{:?} {}", effects.calls(), fault_of(&effects)));
        }
        assert_clean(&tape.divergence(|effects| {
            swallow(effects, "send", json!({}));
            effects.finish_with(&carrier);
        }));
    }
}

#[test]
fn errors_spans_arguments_and_results_are_redacted_too() {
    let tape = Tape::of(|effects| {
        let url = format!("https://ada:{SECRET}@a.test");
        effects.program("app@v1", json!({"token": SECRET}));
        effects.fails("get", EffectError::new("http", format!("cannot reach {url}")));
        let error =
            effects.span("login", json!({"password": SECRET}), || effects.call("get", json!({})));
        assert_clean(&format!("{error:?}"));
        effects.finish_with(&url);
    });
    assert_clean(&tape.text());
}

#[test]
fn a_token_from_one_effect_is_hidden_where_it_turns_up_unnamed_and_still_replays() {
    let program = |effects: &Effects, action: &str| {
        effects
            .returns("greet", format!("your code is {SECRET}"))
            .returns("login", json!({"access_token": SECRET}));
        swallow(effects, "greet", json!({}));
        let token = effects.call("login", json!({})).unwrap()["access_token"].take();
        swallow(
            effects,
            "get",
            json!({"path": format!("/session/{}/{action}", token.as_str().unwrap())}),
        );
    };
    let tape = Tape::of(|effects| program(effects, "show"));
    assert_clean(&tape.text());
    tape.replay(|effects| program(effects, "show"));
    program(&Effects::replay_unordered(&tape.path), "show");
    assert_mentions(&tape.divergence(|effects| program(effects, "delete")), &["at: /path"]);
}

#[test]
fn what_is_asked_for_as_a_secret_is_one() {
    let tape = Tape::of(|effects| {
        swallow(&effects.returns("env.get", SECRET), "env.get", json!({"name": "GITHUB_TOKEN"}));
    });
    assert_clean(&tape.text());
}

#[test]
fn redaction_does_not_hide_a_real_change() {
    for (recorded, changed) in [
        (json!({"key": "colour"}), json!({"key": "size"})),
        (json!({"max_tokens": 1000}), json!({"max_tokens": 2000})),
        (json!({"token": SECRET}), json!({})),
        (json!({"token": SECRET}), json!({"token": ""})),
        (json!("https://a:b@one.test"), json!("https://a:b@two.test")),
    ] {
        let tape = Tape::of(|effects| swallow(effects, "send", recorded));
        assert_mentions(
            &tape.divergence(|effects| swallow(effects, "send", changed)),
            &["another input"],
        );
    }
}

#[test]
fn users_add_rules_of_their_own() {
    let tape = Tape::of(|effects| {
        let licence_number = SECRET;
        effects
            .redact("x-signature")
            .reveal("page_token")
            .volatile("request_id")
            .secret(licence_number)
            .rewrite(|_name, value| value["host"] = json!("localhost"));
        let input = json!({
            "X-Signature": "abc", "page_token": "p2", "request_id": 7, "note": format!("is {SECRET}"), "host": "a:81",
        });
        swallow(effects, "send", input);
    });
    let expected =
        json!({"X-Signature": "***", "page_token": "p2", "note": "is [***]", "host": "localhost"});
    assert_eq!(tape.records()[1]["input"], expected);
}

#[test]
fn a_replay_need_not_know_a_declared_secret() {
    let program =
        |effects: &Effects, secret| swallow(effects, "get", json!(format!("/bot{secret}/send")));
    let tape = Tape::of(|effects| program(&effects.secret(SECRET), SECRET));
    assert_clean(&tape.text());
    tape.replay(|effects| program(effects, "a-stand-in"));
}

#[test]
fn a_damaged_trace_is_not_quoted() {
    let tape = Tape::new();
    std::fs::write(&tape.path, format!(r#"{{"token":"{SECRET}""#)).unwrap();
    assert_clean(&failure_of(|| Effects::replay(&tape.path).on_any(echo)));
}
