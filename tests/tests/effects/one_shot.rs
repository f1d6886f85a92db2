use std::fs;

use serde_json::{Value, json};
use specmill::effects::{EffectError, Effects, OneShot, RunStatus};
use specmill_tests::assert_mentions;

use crate::{Tape, swallow};

fn remind(effects: &Effects, args: &Value) -> Result<Value, EffectError> {
    effects.call("mail.send", json!({"to": args["to"]}))
}

#[test]
fn a_run_gives_its_result_and_a_trace_that_replays_with_no_secrets() {
    let tape = Tape::new();
    let (traces, secrets_file) = (tape.folder.path(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&secrets_file, "MAIL=open sesame\n").unwrap();
    let result = OneShot::new("remind@v1", traces)
        .args(json!({"to": "ada"}))
        .secrets(&secrets_file)
        .live(|_name, _input, secrets| Ok(json!(format!("sent with {}", secrets.get("MAIL")?))))
        .run(remind);
    assert_eq!(result.status, RunStatus::Ok);

    let (id, millis) = (&result.trace_ref, result.duration_ms);
    let line = format!(
        r#"{{"durationMs":{millis},"error":null,"status":"ok","traceRef":"{id}","value":"sent with [***]"}}"#
    );
    assert_eq!((result.to_string(), result.exit_code()), (line, 0));
    assert_eq!(result.trace_path, traces.join(format!("{id}.jsonl")));
    assert_mentions(&tape.all_files(), &[r#""args":{"to":"ada"}"#, "remind@v1"]);
    assert!(!tape.all_files().contains("sesame"));

    let again = |to| {
        OneShot::new("remind@v1", traces)
            .args(json!({"to": to}))
            .effects(&Effects::replay(&result.trace_path))
            .run(remind)
    };
    assert_eq!(again("ada").value, result.value);
    assert_ne!(again("ada").trace_ref, result.trace_ref);
    assert_eq!(again("bob").error.unwrap().kind(), "DivergenceError");
}

#[test]
fn the_function_never_sees_a_secret() {
    let (tape, secrets) = (Tape::new(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&secrets, "MAIL=open sesame\n").unwrap();
    let result = OneShot::new("app@v1", &tape.folder)
        .secrets(&secrets)
        .live(|_, _, secrets| Ok(json!(secrets.get("MAIL")?)))
        .run(|effects, args| remind(effects, args).map(|sent| sent == "[***]"));
    assert_eq!(result.value, true);
}

#[test]
fn every_way_to_fail_gives_a_result_and_a_trace() {
    type Function = fn(&Effects, &Value) -> Result<u8, EffectError>;
    let careless: Function = |effects, _| {
        swallow(effects, "stray", json!({}));
        Ok(1)
    };
    let cases: [(Function, &str, &str); 4] = [
        (|_, _| Err(EffectError::new("http", "at https://a:hunter2@b")), "error", "http"),
        (|_, _| Err(EffectError::new("interrupted", "by the user")), "interrupted", "interrupted"),
        (|_, _| panic!("a bug"), "error", "Trap"),
        (careless, "error", "unknown_effect"),
    ];
    for (function, status, kind) in cases {
        let tape = Tape::new();
        let result = OneShot::new("app@v1", &tape.folder).run(function);
        let object = result.to_json();
        assert_eq!(
            json!([object["status"], object["error"]["type"], object["value"]]),
            json!([status, kind, null])
        );
        assert_eq!(result.exit_code(), 1);
        assert_mentions(&tape.all_files(), &[kind]);
        assert!(!format!("{result} {}", tape.all_files()).contains("hunter2"));
    }
}

#[test]
fn a_secret_is_hidden_in_errors_arguments_and_encoded_forms() {
    let (tape, secrets) = (Tape::new(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&secrets, r#"{"pin": "sesame/\"x\""}"#).unwrap();
    let result = OneShot::new("app@v1", &tape.folder)
        .args(json!({"to": "sesame/\"x\""}))
        .secrets(&secrets)
        .live(|_, _, secrets| {
            Err(EffectError::new(
                "http",
                format!("{:?} at /sesame%2F%22x%22 {secrets:?}", secrets.get("pin")),
            ))
        })
        .run(remind);
    assert!(!format!("{result} {result:?} {}", tape.all_files()).contains("sesame"));
}

#[test]
fn nothing_runs_without_its_secrets_file() {
    let tape = Tape::new();
    let run = OneShot::new("app@v1", &tape.folder)
        .secrets("no.env")
        .try_run(|_, _| -> Result<(), String> { panic!() });
    assert_mentions(&run.unwrap_err().to_string(), &["there is no file `no.env`"]);
}
