use serde_json::json;

use super::*;

fn masked(text: &str) -> String {
    Redactor::default().mask_text(text)
}

#[test]
fn each_form_of_text_loses_its_secret_alone() {
    for (text, expected) in [
        ("https://ada:p@ss@a.test/x?q=1", "https://***@a.test/x?q=1"),
        ("GET /x?key=abc&page=2&access_token=def#top", "GET /x?key=***&page=2&access_token=***"),
        ("/o?X-Amz-Signature=abc&v=1", "/o?X-Amz-Signature=***&v=1"),
        ("?next=%2Fx%3Ftoken%3Dabc%26a%3D1", "?next=%2Fx%3Ftoken%3D***%26a%3D1"),
        ("Host: a\r\nAuthorization: Basic abc\r\nA: b", "Host: a\r\nAuthorization: ***\r\nA: b"),
        ("curl -H 'Cookie: a=b; c=d' x", "curl -H 'Cookie: ***' x"),
        ("curl -H 'X-Api-Key: abc' x", "curl -H 'X-Api-Key: ***' x"),
        ("db:\n  password: swordfish\n", "db:\n  password: ***\n"),
        (
            "app --api-key abc --verbose --password=é x",
            "app --api-key *** --verbose --password=*** x",
        ),
        ("rejected Bearer abc123 here", "rejected Bearer *** here"),
        (r#"401: {"token": "a\"b", "n": 1}"#, r#"401: {"token": "***", "n": 1}"#),
        (r#"got "{\"secret\":\"abc\"}" back"#, r#"got "{\"secret\":\"***\"}" back"#),
        (r#"data: {"password":123456}"#, r#"data: {"password":0}"#),
        (r#"bad {"api_keys":["a","b"],"c":"d"}"#, r#"bad {"api_keys":["***","***"],"c":"d"}"#),
        (r#"Login { password: Some("abc") }"#, r#"Login { password: Some("***") }"#),
        (
            r#"sent [("x-api-key", "abc"), ("a", "b")]"#,
            r#"sent [("x-api-key", "***"), ("a", "b")]"#,
        ),
        ("<user>a</user><password>b c</password>", "<user>a</user><password>***</password>"),
        (r#"{"b": 1, "a": "{\"token\": \"x\"}"}"#, r#"{"a":"{\"token\":\"***\"}","b":1}"#),
    ] {
        assert_eq!(masked(text), expected);
        assert_eq!(masked(expected), expected, "masking twice");
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    for text in [
        "unexpected token: expected a name",
        "let token = lexer.next();",
        "the bearer of news, at ada@a.test: https://a.test/@ada",
        "max_tokens=100&total_tokens=7&sort_key=name",
        r#"{ "b": 1.50, "key": "mode" }"#,
        "key=value",
    ] {
        assert_eq!(masked(text), text);
    }
}

#[test]
fn masks_keep_types_and_descriptions() {
    let value = json!({
        "auth": {"type": "basic", "user": "ada"},
        "password": 123456, "has_password": true, "next_token": "", "prompt_tokens": 4096,
        "headers": [["Authorization", "x"], {"name": "Cookie", "value": "y"}, ["Accept", "z"]],
        "Set-Cookie": "sid=abc; Path=/",
        "argv": ["app", "--token", "t", "file"],
        "body": b"token=abc",
        "credential": {"ref": "notes.token", "header": "Authorization", "prefix": "Bearer "},
    });
    let expected = json!({
        "auth": {"type": "basic", "user": "***"},
        "password": 0, "has_password": true, "next_token": "", "prompt_tokens": 4096,
        "headers": [["Authorization", "***"], {"name": "Cookie", "value": "***"}, ["Accept", "z"]],
        "Set-Cookie": "sid=***; Path=/",
        "argv": ["app", "--token", "***", "file"],
        "body": b"token=***",
        "credential": value["credential"],
    });
    assert_eq!(Redactor::default().mask_input("x", &value), expected);
}

#[test]
fn a_hole_takes_a_secret_but_no_more_of_a_path() {
    let fits = |actual| Redactor::default().fills_text("/session/[***]", actual, "");
    assert!(fits("/session/***") && fits("/session/other-token"));
    assert!(!fits("/session/other-token/delete") && !fits("/session/") && !fits("/session/null"));
}

#[test]
fn any_text_can_be_masked() {
    let pieces = [
        "token", "key", "cookie", "--", "Bearer", "=", ":", "://", "@", " ", "\"", "'", "\\", ",",
        "[", "]", "(", "<", ">", "%3D", "?", "é", "1", "\n", "Some(", "[***]",
    ];
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..20_000 {
        let text: String =
            (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text = format!("{text}\npassword=hunter2");
        assert!(!masked(&text).contains("hunter2"), "{text:?}");
    }
}
