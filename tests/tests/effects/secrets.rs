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
        json!({"SSHKey": secret, "appkey": secret}),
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
    let tape = Tape::of(|effects| {
        swallow(effects, "send", json!({}));
        effects.finish_with(&json!({}));
    });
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

#[test]
fn a_secret_need_not_be_text() {
    let bytes = Vec::from_iter((0..32_u8).map(|n| n.wrapping_mul(37)));
    for (name, secret, mask) in [
        ("api_key", json!(73_914_265), json!(0)),
        ("signing_key", json!(bytes), json!(vec![0; 32])),
        ("key", json!(bytes), json!(vec![0; 32])),
        ("url", json!("/x?app_key=739142650012"), json!("/x?app_key=***")),
    ] {
        let program = |effects: &Effects| swallow(effects, "send", json!({name: secret}));
        let tape = Tape::of(program);
        assert_eq!(tape.records()[1]["input"][name], mask);
        tape.replay(program);
    }
}

#[test]
fn a_number_that_is_hidden_by_value_still_replays() {
    let program = |effects: &Effects, code: u32| {
        swallow(effects, "login", json!({"passcode": 739_142}));
        swallow(effects, "confirm", json!({"code": code}));
    };
    let tape = Tape::of(|effects| program(effects, 739_142));
    assert!(!tape.text().contains("739142"));
    tape.replay(|effects| program(effects, 739_142));
    program(&Effects::replay_unordered(&tape.path), 739_142);
    assert_mentions(&tape.divergence(|effects| program(effects, 739_143)), &["at: /code"]);
}

#[test]
fn the_value_of_an_object_that_is_asked_for_as_a_secret_is_one() {
    let tape = Tape::of(|effects| {
        effects.returns("*", json!({"value": SECRET, "owner": "ada"}));
        swallow(effects, "auth.get_token", json!({}));
    });
    assert_eq!(tape.records()[1]["output"], json!({"value": "***", "owner": "ada"}));
}

#[test]
fn a_failure_hides_a_secret_that_is_named_only_later_or_in_the_arguments() {
    let stray = |effects: &Effects| swallow(effects, "get", json!(format!("/bot/{SECRET}")));
    let effects = Effects::new().returns("login", ());
    stray(&effects);
    swallow(&effects, "login", json!({"token": SECRET}));
    assert_clean(&fault_of(&effects));

    let effects = Effects::new().program("bot@v1", json!({"token": SECRET}));
    stray(&effects);
    assert_clean(&fault_of(&effects));
}

#[test]
fn the_secrets_in_another_hosts_trace_reach_no_message_and_no_new_trace() {
    let long = SECRET.repeat(40);
    let tape = Tape::of(|effects| {
        swallow(&effects.returns("greet", "CODE"), "greet", json!({}));
        swallow(effects, "get", json!("/session/CODE"));
        swallow(&effects.returns("login", json!({"token": "x"})), "login", json!({}));
    });
    let foreign = tape.text().replace("specmill", "other").replace("***", "CODE");
    std::fs::write(&tape.path, foreign.replace("CODE", &long)).unwrap();

    for call in [None, Some("get"), Some("other")] {
        let mock = Effects::mock(Mock::new().from(&tape.path).use_all());
        for effects in [Effects::replay(&tape.path), mock] {
            let code = effects.call("greet", json!({})).unwrap();
            call.into_iter().for_each(|name| swallow(&effects, name, code.clone()));
            assert_clean(&fault_of(&effects));
            assert_clean(&effects.trace());
        }
    }
}

#[test]
fn a_value_that_the_trace_shows_is_not_the_secret_that_it_hides() {
    let program = |effects: &Effects, member: &str| {
        effects.returns("login", json!({"token": SECRET, "user": "user-12345"}));
        let session = effects.call("login", json!({})).unwrap();
        swallow(effects, "get", json!(format!("/session/{}", session[member].as_str().unwrap())));
    };
    let tape = Tape::of(|effects| program(effects, "token"));
    assert_mentions(&tape.divergence(|effects| program(effects, "user")), &["/session/user-12345"]);
    let unordered = || program(&Effects::replay_unordered(&tape.path), "user");
    assert_mentions(&failure_of(unordered), &["/session/user-12345"]);
}

#[test]
fn a_secret_uuid_comes_back_as_a_uuid() {
    const UUID: &str = "0f8fad5b-d9cb-469f-a165-70867728950e";
    let program = |effects: &Effects| {
        effects.returns("login", json!({"key": UUID}));
        let key = effects.call("login", json!({})).unwrap()["key"].take();
        let key = key.as_str().unwrap();
        assert_eq!(Vec::from_iter(key.split('-').map(str::len)), [8, 4, 4, 4, 12]);
        swallow(effects, "get", json!({"key": key, "path": format!("/session/{key}")}));
    };
    let tape = Tape::of(program);
    assert!(!tape.text().contains(UUID));
    tape.replay(program);
    program(&Effects::replay_unordered(&tape.path));
}
