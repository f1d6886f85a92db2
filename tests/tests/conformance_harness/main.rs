//! A suite that is found when the test runs.

use specmill_tests::sums::implementation;

specmill::conformance_suite!("tests/conformance/fixtures/suite/manifest.json", harness = true);
