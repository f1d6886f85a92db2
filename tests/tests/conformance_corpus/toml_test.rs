//! The `toml` crate on toml-test: a glob with expected files, and one that must be refused.

use serde_json::{Value, json};
use specmill::conformance::{Case, Suite};
use specmill::conformance_suite;
use specmill_tests::corpus;

conformance_suite!(
    files = "../../shared/corpus/toml-test/valid/**/*.toml",
    expected = "{stem}.json",
    compare = same_document,
    name = valid,
);

conformance_suite!(
    files = "../../shared/corpus/toml-test/invalid/**/*.toml",
    expect = { "parse": "error" },
    name = invalid,
);

fn implementation(case: &Case) -> Value {
    match toml::from_slice(case.bytes()) {
        Ok(table) => tagged(&toml::Value::Table(table)),
        Err(error) => json!({ "parse": "error", "errors": [error.to_string()] }),
    }
}

fn tagged(value: &toml::Value) -> Value {
    let (kind, text) = match value {
        toml::Value::Table(table) => {
            return table.iter().map(|(key, value)| (key, tagged(value))).collect();
        }
        toml::Value::Array(items) => return items.iter().map(tagged).collect(),
        toml::Value::String(text) => ("string", text.clone()),
        toml::Value::Integer(number) => ("integer", number.to_string()),
        toml::Value::Float(number) => ("float", number.to_string()),
        toml::Value::Boolean(flag) => ("bool", flag.to_string()),
        toml::Value::Datetime(moment) => match (moment.date, moment.time, moment.offset) {
            (_, _, Some(_)) => ("datetime", moment.to_string()),
            (Some(_), Some(_), _) => ("datetime-local", moment.to_string()),
            (Some(_), ..) => ("date-local", moment.to_string()),
            _ => ("time-local", moment.to_string()),
        },
    };
    json!({ "type": kind, "value": text })
}

fn same_document(expected: &Value, actual: &Value) -> bool {
    normalised(expected) == normalised(actual)
}

/// The document with one spelling for each float and each time.
fn normalised(value: &Value) -> Value {
    match (value, value["type"].as_str(), value["value"].as_str()) {
        (_, Some("float"), Some(text)) => {
            json!(["float", text.parse::<f64>().unwrap().to_string()])
        }
        (_, Some(kind @ ("datetime" | "datetime-local" | "time-local")), Some(text)) => {
            let mut moment: toml::value::Datetime = text.parse().unwrap();
            let time = moment.time.as_mut().unwrap();
            time.second.get_or_insert(0);
            time.nanosecond.get_or_insert(0);
            json!([kind, moment.to_string()])
        }
        (Value::Object(table), ..) => {
            table.iter().map(|(key, value)| (key, normalised(value))).collect()
        }
        (Value::Array(items), ..) => items.iter().map(normalised).collect(),
        _ => value.clone(),
    }
}

#[test]
fn a_parser_that_repairs_its_input_is_caught() {
    let lenient = |case: &Case| match String::from_utf8_lossy(case.bytes()).parse::<toml::Table>() {
        Ok(_) => json!({ "parse": "success" }),
        Err(_) => json!({ "parse": "error" }),
    };
    let suite = Suite::files(corpus("toml-test/invalid/**/*.toml").to_str().unwrap());
    let report = suite.expect(json!({ "parse": "error" })).run(lenient).unwrap();
    let mut failed = report.results.iter().filter(|result| result.outcome.is_failure());
    assert_eq!(report.results.len(), 492);
    assert!(failed.any(|result| result.id == "encoding/bad-utf8-in-string.toml"));
}

#[test]
fn the_comparison_tells_documents_apart() {
    let suite = Suite::files(corpus("toml-test/valid/float/*.toml").to_str().unwrap());
    let off = |case: &Case| {
        implementation(case)
            .to_string()
            .replace("\"value\":\"", "\"value\":\"1")
            .parse::<Value>()
            .unwrap()
    };
    let report = suite.expected("{stem}.json").compare(same_document).run(off).unwrap();
    assert_eq!(report.summary().failed, report.results.len());
}
