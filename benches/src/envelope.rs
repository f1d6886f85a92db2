//! The strict envelope reader, beside only parsing the same bytes.

use serde_json::{Value, json};
use specmill::envelope;

use crate::frame::{Table, race};

pub fn run(table: &mut Table) {
    let rows = |count| {
        (0..count).map(|id| json!({"id": id, "name": "Ada Lovelace", "tags": ["a", "b"]})).collect()
    };
    for (what, bytes) in [
        ("A small success", success(json!({"written": 42, "outputPath": "result.json"}))),
        ("A success with 1000 rows", success(rows(1000))),
        ("A success with 10000 rows", success(rows(10_000))),
        ("A success with one long text", success(json!("A line of some text. ".repeat(40_000)))),
        ("A success with many lines", success(json!("A \"line\" é.\n".repeat(40_000)))),
        ("A success with many numbers", success((0..100_000).collect())),
        ("A success with many floats", success((0..80_000).map(|n| f64::from(n) / -8.0).collect())),
        (
            "A success with many names",
            success((0..40_000).map(|id| (format!("name{id}"), id)).collect()),
        ),
        ("A failure with 1 diagnostic", failure(1)),
        ("A failure with 64 diagnostics", failure(64)),
    ] {
        let [ours, floor] = race(
            (2_000_000 / bytes.len()).max(9),
            [&mut || assert!(envelope::read::<Value>(&bytes, "app.result/1").is_ok()), &mut || {
                assert!(serde_json::from_slice::<Value>(&bytes).is_ok())
            }],
        );
        table.row(&format!("{what}, {} bytes", bytes.len()), ours).within(
            2.0,
            "`from_slice::<Value>`",
            floor,
        );
    }
}

fn frame(outcome: &str) -> Vec<u8> {
    format!("{{\"protocol\":\"runic.commandline/1\",\"requestId\":\"req-0001\",\"command\":\"export\",{outcome}}}\n").into()
}

fn success(payload: Value) -> Vec<u8> {
    frame(&format!(
        r#""success":true,"exitCode":0,"payloadType":"app.result/1","payload":{payload},"fault":null,"diagnostics":[]"#
    ))
}

fn failure(diagnostics: usize) -> Vec<u8> {
    let message = "The export could not be completed.";
    let fault = json!({"code": "RCLI3001", "message": message, "details": {"reason": "offline"}, "retryable": true});
    let diagnostic = json!({
        "code": "RCLI1005", "kind": "missing-argument", "commandPath": ["export"], "messageKey": "export.missing",
        "message": message, "phase": "parse", "severity": "error", "tokenIndex": 1, "arguments": ["path"],
    });
    let diagnostics = json!(vec![diagnostic; diagnostics]);
    frame(&format!(
        r#""success":false,"exitCode":1,"payloadType":null,"payload":null,"fault":{fault},"diagnostics":{diagnostics}"#
    ))
}
