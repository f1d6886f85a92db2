//! The three manifests of PTA Standards.

use serde_json::{Value, json};
use specmill::conformance::{Adapter, Case, Suite};
use specmill::{Program, conformance_suite};
use specmill_tests::corpus;

fn beancount() -> Adapter {
    let python = Program::new("../target/ci/beancount/bin/python");
    Adapter::new(python.arg("../examples/beancount/adapter.py"))
}

conformance_suite!(
    "../../shared/corpus/pta/beancount/v3/manifest.json",
    implementation = beancount(),
    known_failures = "../examples/beancount/known-failures.txt",
    name = beancount,
);

conformance_suite!(
    "../../shared/corpus/pta/ledger/v1/manifest.json",
    check = ["parse=ledger -f {path} balance", "validate=ledger -f {path} balance"],
    known_failures = "tests/conformance_corpus/ledger-known-failures.txt",
    name = ledger,
);

fn suite(name: &str) -> Suite {
    Suite::manifest(corpus(&format!("pta/{name}/manifest.json")).to_str().unwrap())
}

#[test]
fn beancount_gets_the_verdicts_of_the_python_runner() {
    let verdicts = std::fs::read_to_string(corpus("pta/beancount-3.2.3-verdicts.json")).unwrap();
    let report = suite("beancount/v3").run(beancount()).unwrap();
    let ours: Value = report.results.iter().map(|result| (&result.id, result.status())).collect();
    assert_eq!(ours, verdicts.parse::<Value>().unwrap());
    let summary = report.summary();
    assert_eq!((summary.passed, summary.failed, report.level().unwrap().number), (268, 6, 3));
}

#[test]
fn a_converter_that_only_says_success_fails_every_case_that_asks_for_more() {
    let report = suite("cross-format").run(|_: &Case| json!({"convert": "success"})).unwrap();
    let summary = report.summary();
    assert_eq!((summary.total, summary.skipped, summary.failed), (67, 2, 20));
}
