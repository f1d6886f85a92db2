//! A small language to run conformance suites against: whole numbers, whose sum must not be
//! negative.

use serde_json::{Value, json};
use specmill::conformance::Case;

pub fn parse(input: &[u8]) -> Result<Vec<i64>, String> {
    let text = std::str::from_utf8(input).map_err(|_| "Not UTF-8")?;
    let number = |word: &str| word.parse().map_err(|_| format!("Not a number: {word}"));
    text.split_whitespace().map(number).collect()
}

/// All that can be said of an input.
pub fn observe(input: &[u8], query: Option<&str>) -> Value {
    let numbers = match parse(input) {
        Ok(numbers) => numbers,
        Err(error) => {
            return json!({"parse": "error", "errors": [error], "error_types": ["Syntax"]});
        }
    };
    let sum: i64 = numbers.iter().sum();
    let errors = if sum < 0 { vec!["The sum is negative"] } else { vec![] };
    let status = |holds| if holds { "success" } else { "error" };
    json!({
        "parse": "success",
        "validate": status(errors.is_empty()),
        "query": status(query == Some("count")),
        "convert": "success",
        "errors": errors,
        "directives": numbers.len(),
        "accounts": ["Sum"],
        "balance": {"Sum": {"N": sum}},
    })
}

/// A right implementation, unless `SUMS_FAULT` is `<id>:<wrong|decline|panic|exit|abort>`.
pub fn implementation(case: &Case) -> Value {
    let fault = std::env::var("SUMS_FAULT").unwrap_or_default();
    match fault.strip_prefix(case.id()) {
        Some(":wrong") => observe(b"wrong", None),
        Some(":decline") => json!({"skip": "not today"}),
        Some(":panic") => panic!("out of fingers"),
        Some(":exit") => std::process::exit(0),
        Some(":abort") => std::process::abort(),
        _ => observe(case.bytes(), case.query()),
    }
}

/// The whole answer for an input: its sum, or a refusal.
pub fn total(case: &Case) -> Value {
    match parse(case.bytes()) {
        Ok(numbers) => json!({"sum": numbers.iter().sum::<i64>()}),
        Err(_) => json!({"parse": "error"}),
    }
}
