//! A harness that finds its cases when it runs, as Cargo and nextest drive it.

use specmill::Program;
use specmill_tests::assert_mentions;

use crate::folder::Folder;
use crate::under_a_runner::{FIXTURES, in_package, printed};

fn harness(package: &Folder) -> Program {
    in_package(package, Program::cargo_bin("sums").env("SUMS_HARNESS", "1"))
}

fn as_nextest(package: &Folder, test: &str) -> Program {
    harness(package).env("NEXTEST_RUN_ID", package.path("")).args(["--exact", test, "--nocapture"])
}

#[test]
fn cases_are_found_when_it_runs() {
    let package = Folder::package();
    assert_mentions(&printed(harness(&package), 0), &["9 passed; 0 failed; 1 ignored"]);
    package.write(&format!("{FIXTURES}/valid/new.sums"), "1");
    assert_mentions(&printed(harness(&package), 101), &["valid::new.sums", "no expected file"]);
}

#[test]
fn a_declined_case_is_skipped_where_the_runner_can_show_that() {
    let (package, decline) =
        (Folder::package(), |tests: Program| tests.env("SUMS_FAULT", "count:decline"));
    assert_mentions(
        &printed(decline(harness(&package)), 0),
        &["not today", "8 passed; 0 failed; 2 ignored"],
    );
    assert_mentions(&printed(decline(as_nextest(&package, "bql::count")), 101), &["declined"]);
}

#[test]
fn each_listed_test_runs_alone_under_its_name() {
    let package = Folder::package();
    let list = printed(harness(&package).args(["--list", "--format", "terse"]), 0);
    let names: Vec<&str> = list.lines().filter_map(|line| line.strip_suffix(": test")).collect();
    assert_eq!(names.len(), 10);
    for name in names.into_iter().filter(|name| !name.ends_with("not-written")) {
        assert_mentions(&printed(as_nextest(&package, name), 0), &["1 passed"]);
    }
    let wrong = as_nextest(&package, "validation::negative").env("SUMS_FAULT", "negative:wrong");
    assert_mentions(&printed(wrong, 101), &["validation/tests.json:3"]);
}

#[test]
fn a_case_that_moves_or_goes_during_a_run_is_not_green() {
    let (package, file) = (Folder::package(), format!("{FIXTURES}/suite/bql/tests.json"));
    printed(as_nextest(&package, "bql::count"), 0);
    package.write(&file, package.read(&file).replace("\"success\"", "\"error\""));
    assert_mentions(&printed(as_nextest(&package, "bql::count"), 101), &["not \"error\""]);
    package.write(&file, "{\"tests\": []}");
    assert_mentions(&printed(as_nextest(&package, "bql::count"), 101), &["no longer in the suite"]);
}

#[test]
fn a_faulty_suite_fails_the_run() {
    assert_mentions(&printed(harness(&Folder::new()), 101), &["there is no file"]);
}
