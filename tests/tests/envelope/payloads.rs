//! How a payload becomes a Rust value.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use specmill::envelope;

use crate::{Greeting, failure, line, success};

fn read_as<T: DeserializeOwned>(payload_type: &str, payload: &str) -> Result<T, envelope::Error> {
    let stdout = line(&success())
        .replace("hello.greeting/1", payload_type)
        .replace(r#"{"text":"Hello, Ada!"}"#, payload);
    envelope::read(stdout, payload_type).map(|response| response.outcome.unwrap())
}

#[track_caller]
fn assert_misfit<T: DeserializeOwned + Debug>(payload: &str, path: &str) {
    let error = read_as::<T>("a/1", payload).unwrap_err();
    assert_eq!((error.kind().as_str(), error.path()), ("payload-shape-mismatch", path), "{error}");
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
enum Shape {
    Point,
    Circle(u8),
    Line(u8, u8),
    Box { width: u8 },
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Id(i64);

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "type")]
enum Event {
    Said { text: String },
}

#[derive(Debug, PartialEq, Deserialize)]
struct Everything {
    shapes: Vec<Shape>,
    by_id: BTreeMap<Id, Option<bool>>,
    by_shape: BTreeMap<Shape, ()>,
    numbers: (u128, i8, f32, f64, char),
    event: Event,
    absent: Option<Greeting>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

#[test]
fn a_payload_decodes_as_serde_json_decodes_it() {
    let payload = r#"{"shapes":["Point",{"Circle":1},{"Line":[1,2]},{"Box":{"width":3}}],
        "by_id":{"-1":null,"2":true},"by_shape":{"Point":null},"event":{"text":"\n","type":"Said"},
        "numbers":[340282366920938463463374607431768211455,-8,0.1,3,"é"],"more":[-1,1.5,{}]}"#;
    let expected: Everything = serde_json::from_str(payload).unwrap();
    assert_eq!(read_as("a/1", payload), Ok(expected));
}

#[test]
fn a_float_is_exact_whatever_features_serde_json_has() {
    assert_eq!(read_as("a/1", "[0.9452706955539223,-2]"), Ok([0.9452706955539223, -2.0]));
    assert_misfit::<f64>("1e999", "payload");
}

#[test]
fn an_array_is_not_a_struct_at_any_depth() {
    assert_misfit::<Greeting>(r#"["Hi"]"#, "payload");
    assert_misfit::<Vec<Option<Greeting>>>(r#"[null,["Hi"]]"#, "payload[1]");
    assert_misfit::<Shape>(r#"{"Box":[3]}"#, "payload.Box");

    let response = envelope::read::<Value>(line(&failure()), "a/1").unwrap();
    assert!(response.fault().data_as::<Greeting>("hello.suggestions/1").is_err());
    let error = response.fault().data_as::<Vec<u8>>("hello.suggestions/1").unwrap_err();
    assert_eq!(error.path(), "fault.data.payload[0]");
}

#[test]
fn nothing_is_left_over_or_cut_to_fit() {
    assert_misfit::<(u8, u8)>("[1,2,3]", "payload");
    assert_misfit::<Shape>(r#"{"Circle":1,"Point":null}"#, "payload");
    assert_misfit::<BTreeMap<u8, u8>>(r#"{"1 2":3}"#, "payload");
    assert_misfit::<()>(r#"{"a":1}"#, "payload");
    for number in ["256", "-1", "1.0", "\"1\"", "null"] {
        assert_misfit::<Vec<u8>>(&format!("[0,{number}]"), "payload[1]");
    }
}

#[test]
fn the_built_in_types_have_their_shapes() {
    assert_eq!(read_as("runic.unit/1", "{}"), Ok(()));
    assert_eq!(read_as("runic.text/1", "\"Hi\""), Ok(json!("Hi")));
    for payload_type in ["runic.unit/1", "runic.text/1"] {
        let error = read_as::<Value>(payload_type, "null").unwrap_err();
        assert_eq!(error.kind(), "payload-shape-mismatch");
    }
}
