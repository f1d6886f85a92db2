//! Reads envelopes from bytes and from runs.

mod payloads;
mod runs;

use serde::Deserialize;
use serde_json::{Value, json};
use specmill::envelope::{self, ErrorKind, Phase, Severity};
use specmill_tests::{assert_mentions, failure_of};

#[derive(Debug, PartialEq, Deserialize)]
struct Greeting {
    text: String,
}

fn success() -> Value {
    json!({
        "protocol": "runic.commandline/1", "requestId": "r-1", "command": "greet", "success": true, "exitCode": 0,
        "payloadType": "hello.greeting/1", "payload": {"text": "Hello, Ada!"}, "fault": null, "diagnostics": [],
    })
}

fn failure() -> Value {
    let fault = json!({
        "code": "NAME_TAKEN", "message": "That name is taken.", "details": {"name": "Ada"}, "retryable": false,
        "data": {"type": "hello.suggestions/1", "payload": ["Ada2"]},
    });
    let diagnostic = json!({
        "code": "RCLI8001", "kind": "name-taken", "commandPath": ["greet"], "messageKey": "name.taken",
        "message": "Имя занято.", "phase": "execution", "severity": "error", "tokenIndex": 1, "arguments": ["Ada"],
    });
    let mut envelope = success();
    for (member, value) in [
        ("success", json!(false)),
        ("exitCode", json!(2)),
        ("payloadType", Value::Null),
        ("payload", Value::Null),
        ("fault", fault),
        ("diagnostics", json!([diagnostic])),
    ] {
        envelope[member] = value;
    }
    envelope
}

fn line(envelope: &Value) -> String {
    format!("{envelope}\n")
}

#[track_caller]
fn error_of(stdout: impl AsRef<[u8]>) -> envelope::Error {
    envelope::read::<Greeting>(stdout, "hello.greeting/1").unwrap_err()
}

#[test]
fn a_success_has_a_typed_payload() -> Result<(), envelope::Error> {
    let stdout = line(&success());
    let response = specmill::envelope::read::<Greeting>(stdout, "hello.greeting/1")?;
    assert_eq!(response.payload().text, "Hello, Ada!");
    assert_mentions(&failure_of(|| response.fault()), &["`greet` succeeded"]);
    Ok(())
}

#[test]
fn a_failure_has_its_fault_data_and_diagnostics() -> Result<(), envelope::Error> {
    let response = envelope::read::<Greeting>(line(&failure()), "hello.greeting/1")?;
    assert_eq!(response.fault().code, "NAME_TAKEN");
    assert_eq!(response.fault().data_as::<Vec<String>>("hello.suggestions/1")?, ["Ada2"]);
    assert_eq!(response.diagnostics[0].kind, "name-taken");

    let diagnostic = &response.diagnostics[0];
    assert_eq!(
        (diagnostic.phase, diagnostic.severity, diagnostic.token_index),
        (Phase::Execution, Severity::Error, Some(1))
    );
    assert_eq!(response.fault().details["name"], "Ada");
    assert_eq!(response.fault().data_as::<Value>("other/1").unwrap_err().path(), "fault.data.type");
    assert_eq!(
        response.fault().data_as::<u8>("hello.suggestions/1").unwrap_err().kind(),
        "payload-shape-mismatch"
    );
    assert_mentions(
        &failure_of(|| response.payload()),
        &["exit code 2", "NAME_TAKEN", "Имя занято."],
    );
    Ok(())
}

#[test]
fn an_error_gives_its_kind_and_the_path_of_the_member() {
    let cases = [
        (success(), "/payload/text", json!(7), "payload-shape-mismatch", "payload.text"),
        (success(), "/payload/text", json!([]), "payload-shape-mismatch", "payload.text"),
        (success(), "/payload", json!({}), "payload-shape-mismatch", "payload"),
        (
            success(),
            "/payloadType",
            json!("hello.greeting/2"),
            "unsupported-payload-type",
            "payloadType",
        ),
        (success(), "/exitCode", json!(1.5), "invalid-envelope", "exitCode"),
        (failure(), "/exitCode", json!(0), "outcome-invariant", "exitCode"),
        (
            failure(),
            "/fault/details/name",
            json!("/home/ada"),
            "unsafe-fault-content",
            "fault.details.name",
        ),
        (
            failure(),
            "/fault/data",
            json!({"type": "a/1"}),
            "missing-required-field",
            "fault.data.payload",
        ),
        (
            failure(),
            "/diagnostics/0/arguments/0",
            json!("\x1b"),
            "unsafe-diagnostic-content",
            "diagnostics[0].arguments[0]",
        ),
    ];
    for (mut envelope, pointer, value, kind, path) in cases {
        *envelope.pointer_mut(pointer).unwrap() = value;
        let error = error_of(line(&envelope));
        assert_eq!((error.kind().as_str(), error.path()), (kind, path), "{error}");
        assert!(error.to_string().starts_with(&format!("{kind}: `{path}` ")), "{error}");
    }
}

#[test]
fn only_the_strict_reader_refuses_an_unknown_member() {
    let mut envelope = failure();
    envelope["fault"]["helpUrl"] = json!("x");
    let error = error_of(line(&envelope));
    assert_eq!((error.kind(), error.path()), (ErrorKind::UnknownMember, "fault.helpUrl"));
    assert_mentions(error.message(), &["did you mean `helpUri`?"]);
    assert!(envelope::read_lenient::<Greeting>(line(&envelope), "hello.greeting/1").is_ok());
}

#[test]
fn a_repeated_name_is_found_in_an_object_of_any_size() {
    for others in [0, 15, 16, 17, 500] {
        let members: String = (0..others).map(|n| format!(r#""m{n}":0,"#)).collect();
        let stdout = line(&success())
            .replace(r#"{"text":"#, &format!(r#"{{"t\u0065xt":"",{members}"text":"#));
        let error = error_of(stdout);
        assert_eq!((error.kind(), error.path()), (ErrorKind::DuplicateProperty, "payload.text"));
    }
}

#[test]
fn output_as_editors_and_shells_save_it_is_refused_with_the_cause() {
    let clean = line(&success());
    for (stdout, kind, cause) in [
        (clean.replace('\n', "\r\n"), "invalid-framing", "CR LF"),
        (clean.replace('\n', " \n"), "invalid-framing", "white space"),
        (clean.trim_end().to_owned(), "invalid-framing", "does not end with LF"),
        (format!("\u{feff}{clean}"), "utf8-bom", "byte-order mark"),
        (format!("Loading…\n{clean}"), "stdout-contamination", "Loading…"),
        (format!("{clean}\x1b[1mDone\n"), "multiple-json-values", "\\u{1b}[1mDone"),
        (String::new(), "missing-envelope", "nothing was printed"),
    ] {
        assert_mentions(&error_of(stdout).to_string(), &[kind, cause]);
    }
}

#[test]
fn the_limits_are_exact() {
    let with = |extra: &str| {
        line(&success()).replace(r#"{"text":"#, &format!(r#"{{"extra":{extra},"text":"#))
    };
    let sized = |bytes: usize| with(&format!("\"{}\"", "x".repeat(bytes - with("\"\"").len())));
    let nested = |levels: usize| with(&("[".repeat(levels - 2) + &"]".repeat(levels - 2)));
    for stdout in [sized(1 << 20), nested(32)] {
        assert!(envelope::read::<Greeting>(stdout, "hello.greeting/1").is_ok());
    }
    assert_eq!(error_of(sized((1 << 20) + 1)).kind(), "framed-byte-limit");
    assert_eq!(error_of(nested(33)).kind(), "json-depth-limit");
    assert_eq!(error_of(nested(400_000)).kind(), "json-depth-limit");
}

#[test]
fn the_framing_alone_takes_any_value_on_one_line() {
    assert_eq!(envelope::parse_frame("[1, \"é\"]\n"), Ok(json!([1, "é"])));
    assert_eq!(envelope::parse_frame("7\n"), Ok(json!(7)));
    for stdout in ["7", " 7\n", "[\n]\n", "7\n\n", "7 8\n"] {
        assert!(envelope::parse_frame(stdout).is_err(), "{stdout:?}");
    }
}

#[test]
fn a_huge_number_is_the_nearest_float_or_else_keeps_its_text() {
    assert_eq!(envelope::parse_frame("[4e999]\n"), Ok(json!(["4e999"])));
    let frame = envelope::parse_frame("444444444444444444444444444\n").unwrap();
    assert_eq!(frame.as_f64(), Some(4.444_444_444_444_444e26));
}

#[test]
fn damaged_bytes_never_panic_and_pass_only_as_json() {
    let mut random = fastrand::Rng::with_seed(1);
    for clean in [line(&success()), line(&failure())] {
        for _ in 0..3000 {
            let mut bytes = clean.clone().into_bytes();
            let at = random.usize(..bytes.len());
            bytes[at] = *random.choice(b"{}[]\",:\\ 0ex\n\xc3\xff").unwrap();
            if envelope::read::<Greeting>(&bytes, "hello.greeting/1").is_ok() {
                serde_json::from_slice::<Value>(&bytes).unwrap();
            }
        }
    }
}
