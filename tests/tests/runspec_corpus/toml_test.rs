//! The TOML of a spec, against the toml-test suite.

use serde_json::{Value, json};
use specmill::conformance::Case;
use specmill::conformance_suite;
use specmill::runspec::ParseHarness;

/// Few of these documents are runspecs, so only a fault in the TOML itself counts.
fn implementation(case: &Case) -> Value {
    let error = ParseHarness::try_from_path(case.path()).err();
    let message = error.as_ref().map_or("", |error| error.message());
    let is_refused =
        ["invalid TOML", "not UTF-8", "CR alone"].iter().any(|it| message.contains(it));
    json!({ "parse": if is_refused { "error" } else { "success" }, "errors": [message] })
}

conformance_suite!(
    files = "../../shared/corpus/toml-test/valid/**/*.toml",
    expect = { "parse": "success" },
    name = valid,
);

conformance_suite!(
    files = "../../shared/corpus/toml-test/invalid/**/*.toml",
    expect = { "parse": "error" },
    name = invalid,
);
