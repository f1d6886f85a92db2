//! The protocol's test vectors, through both readers.
#![cfg(feature = "corpus")]

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use specmill::envelope;

#[derive(Deserialize)]
#[expect(dead_code, reason = "only its shape matters")]
struct Status {
    state: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its shape matters")]
struct Export {
    written: Option<i64>,
    output_path: Option<String>,
}

fn outcomes<T: DeserializeOwned>(bytes: &[u8], payload_type: &str) -> [&'static str; 2] {
    [envelope::read_lenient::<T>(bytes, payload_type), envelope::read::<T>(bytes, payload_type)]
        .map(|read| read.map_or_else(|error| error.kind().as_str(), |_| "ok"))
}

fn bytes_of(case: &Value) -> Vec<u8> {
    if let Some(encoded) = case["bytes_base64"].as_str() {
        return BASE64_STANDARD.decode(encoded).unwrap();
    }
    let recipe = &case["generate"];
    let [prefix, repeat, suffix] =
        ["prefix", "repeat", "suffix"].map(|part| recipe[part].as_str().unwrap());
    let text =
        format!("{prefix}{}{suffix}", repeat.repeat(recipe["count"].as_u64().unwrap() as usize));
    assert_eq!(recipe["total_bytes"], text.len());
    text.into_bytes()
}

#[test]
fn every_case_gets_its_client_and_strict_outcome() {
    let cases = std::fs::read_to_string(specmill_tests::corpus("envelope/cases.jsonl")).unwrap();
    let (mut wrong, mut seen) = (Vec::new(), BTreeSet::new());
    for line in cases.lines() {
        let case: Value = line.parse().unwrap();
        let (bytes, payload_type) = (bytes_of(&case), case["payload_type"].as_str().unwrap());
        let [client, strict] = match payload_type {
            "sample.status/1" | "sample.optional-status/1" => {
                outcomes::<Option<Status>>(&bytes, payload_type)
            }
            "sample.export-result/1" => outcomes::<Export>(&bytes, payload_type),
            "sample.measurement/1" => outcomes::<BTreeMap<String, f64>>(&bytes, payload_type),
            other => panic!("no Rust type for `{other}`"),
        };
        if case["client"] != client || case["strict"] != strict {
            wrong.push(format!(
                "{}: {client} and {strict}, not {} and {}",
                case["id"], case["client"], case["strict"]
            ));
        }
        seen.insert(strict);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!((cases.lines().count(), seen.len()), (163, 32));
}
