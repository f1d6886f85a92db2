//! A fault fails the run even if the test's own thread never drops the last handle.
#![cfg(unix)]

use std::thread;

use serde_json::json;
use specmill::effects::Effects;
use specmill_tests::own_test;

use crate::swallow;

#[test]
#[ignore = "run by the other tests"]
fn subject() {
    let effects = Effects::new();
    let fault = std::env::var("FAULT").unwrap_or_default();
    if fault.contains("stray") {
        swallow(&effects, "stray", json!({}));
    }
    if fault.contains("thread") {
        let _ = thread::spawn(move || drop(effects)).join();
    } else {
        let cycle = effects.clone();
        effects.on("outer", move |_, input| cycle.call("inner", input.clone()));
    }
}

#[test]
fn a_handle_that_is_leaked_or_dropped_elsewhere_hides_no_fault() {
    for fate in ["leaked", "thread"] {
        let test = own_test("unreported::subject");
        test.run().env("FAULT", fate).succeeds();
        let output = test.run().env("FAULT", format!("{fate} stray")).exits(101);
        output
            .assert_stderr_contains("nobody expected the effect `stray`")
            .assert_stderr_contains(file!());
    }
}
