//! The parser beside the parses that were recorded from Python's iospec.
#![cfg(feature = "corpus")]

use serde_json::{Value, json};
use specmill::iospec::{self, Case};
use specmill_tests::corpus;

fn as_recorded(case: &Case) -> Value {
    let mut recorded = json!({ "kind": case.kind.as_str(), "atoms": case.to_json()["data"] });
    if case.is_error() {
        recorded["message"] = case.message.as_str().into();
    }
    recorded
}

#[test]
fn every_source_parses_as_recorded_and_survives_printing() {
    let lines = std::fs::read_to_string(corpus("iospec/parses.jsonl")).unwrap();
    let mut disagreements = Vec::new();
    for line in lines.lines() {
        let recorded: Value = line.parse().unwrap();
        let source = recorded["source"].as_str().unwrap();
        let ours = match iospec::parse(source) {
            Ok(spec) => {
                assert_eq!(iospec::parse(&spec.source()).as_ref(), Ok(&spec));
                json!({ "source": source, "cases": Vec::from_iter(spec.cases.iter().map(as_recorded)) })
            }
            Err(_) => json!({ "source": source, "error": true }),
        };
        if ours != recorded {
            disagreements.push(format!("recorded {recorded}\n    ours {ours}"));
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    assert_eq!(lines.lines().count(), 51);
}
