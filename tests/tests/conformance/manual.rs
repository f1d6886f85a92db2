//! The first example of the manual.

use specmill_tests::sums;

use serde_json::{Value, json};
use specmill::conformance::Case;
use specmill::conformance_suite;

fn implementation(case: &Case) -> Value {
    match sums::parse(case.bytes()) {
        Ok(numbers) => json!({ "parse": "success", "directives": numbers.len() }),
        Err(error) => json!({ "parse": "error", "errors": [error] }),
    }
}

conformance_suite!("tests/conformance/fixtures/suite/manifest.json", level = 1);
