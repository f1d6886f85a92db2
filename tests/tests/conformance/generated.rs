//! Each form of the macro, on a right implementation, under strict lints.
#![deny(warnings, clippy::pedantic)]

use serde_json::{Value, json};
use specmill::conformance::{Adapter, Case};
use specmill::{Program, conformance_suite};
use specmill_tests::sums::{self, implementation};

conformance_suite!("tests/conformance/fixtures/suite/manifest.json");

conformance_suite!(
    "tests/conformance/fixtures/suite/manifest.json",
    implementation = Adapter::new(Program::cargo_bin("sums")),
    level = 3,
    name = adapter,
);

conformance_suite!(
    "tests/conformance/fixtures/suite/manifest.json",
    bin = "sums",
    check = [
        "parse=sums parse {path}",
        "validate=sums validate {path}",
        "query=sums query {path} {query}",
        "directives=sums directives",
    ],
    known_failures = "tests/conformance/fixtures/known.txt",
    name = commands,
);

conformance_suite!(
    "tests/conformance/fixtures/suite/manifest.json",
    bin = "sums",
    suite = "syntax-valid",
    tags = ["files"],
    timeout_ms = 30_000,
    name = filtered,
);

conformance_suite!(
    files = "tests/conformance/fixtures/valid/**/*.sums",
    expected = "{stem}.json",
    implementation = sums::total,
    name = valid,
);

conformance_suite!(
    files = "tests/conformance/fixtures/invalid/*.sums",
    expect = { "parse": "error", "error_count": 1 },
    name = invalid,
);

conformance_suite!(
    cases = "tests/conformance/fixtures/examples.json",
    id = "/example",
    input = "/text",
    expected = "/loud",
    group = "/section",
    implementation = |case| case.text().to_uppercase(),
    name = examples,
);

fn same_letters(expected: &Value, actual: &Value) -> bool {
    expected.as_str() == actual.as_str().map(str::to_uppercase).as_deref()
}

conformance_suite!(
    cases = "tests/conformance/fixtures/examples.json",
    id = "/example",
    input = "/text",
    expected = "/loud",
    implementation = |case| case.text().to_owned(),
    compare = same_letters,
    name = compared,
);

/// Any id names a test, which runs that case and no other.
mod names {
    use specmill as renamed;

    fn implementation(case: &super::Case) -> String {
        case.id().to_owned()
    }

    renamed::conformance_suite!(
        cases = "tests/conformance/fixtures/names.json",
        id = "/id",
        input = "/id",
        expected = "/id",
        crate = renamed,
    );
}

/// A module or a test of the suite does not hide what an option names.
mod hiding {
    use specmill::conformance::Implementation;

    mod syntax {
        pub(super) use ::specmill_tests::sums::implementation as observe;
    }

    fn a_b(case: &super::Case) -> String {
        case.id().to_owned()
    }

    specmill::conformance_suite!(
        "tests/conformance/fixtures/suite/manifest.json",
        implementation = syntax::observe,
        level = 1,
    );

    specmill::conformance_suite!(
        cases = "tests/conformance/fixtures/names.json",
        id = "/id",
        input = "/id",
        expected = "/id",
        implementation = Implementation::function(a_b),
    );

    specmill::conformance_suite!(
        "tests/conformance/fixtures/suite/manifest.json",
        implementation = specmill_tests::sums::implementation,
        suite = "bql",
        name = specmill_tests,
    );
}

/// Fails if another case, in any process, is in the folder that `SUMS_ALONE` names.
fn alone(case: &Case) -> Value {
    if let Some(marker) = std::env::var_os("SUMS_ALONE") {
        if std::fs::create_dir(&marker).is_err() {
            return json!({"parse": "crowded"});
        }
        std::thread::sleep(std::time::Duration::from_millis(30));
        std::fs::remove_dir(marker).unwrap();
    }
    implementation(case)
}

conformance_suite!(
    "tests/conformance/fixtures/suite/manifest.json",
    implementation = alone,
    parallel = false,
    name = serial,
);

conformance_suite!(
    files = "tests/conformance/fixtures/valid/*.sums",
    expected = "{stem}.json",
    implementation = sums::total,
    parallel = false,
    name = serial_files,
);

conformance_suite!(
    "tests/conformance/fixtures/suite/manifest.json",
    known_failures = "tests/conformance/fixtures/none-known.txt",
    name = listed,
);

/// Generated code does not depend on what names mean in the user's module.
#[no_implicit_prelude]
#[expect(dead_code, non_camel_case_types, non_upper_case_globals, unused_imports)]
mod shadowed {
    use ::core::prelude::v1::derive as test;

    struct str;
    const id: () = ();

    /// An answer may borrow from its case.
    fn implementation(case: &super::Case) -> &::core::primitive::str {
        case.text()
    }

    ::specmill::conformance_suite!(
        cases = "tests/conformance/fixtures/examples.json",
        id = "/example",
        input = "/text",
        expected = "/text",
    );
}
