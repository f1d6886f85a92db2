//! `SPECMILL=bless`, on a copy of the package.

use specmill_tests::assert_mentions;

use crate::folder::Folder;
use crate::under_a_runner::{FIXTURES, printed, tests};

#[test]
fn expected_files_are_written_only_when_blessing() {
    let package = Folder::package();
    let path = |name| format!("{FIXTURES}/valid/{name}");
    package.write(&path("small.json"), "{\r\n\"sum\": 4}").write(&path("new.sums"), "5 6");
    printed(tests(&package, "valid::"), 101);
    assert_eq!(package.read(&path("small.json")), "{\r\n\"sum\": 4}");

    printed(tests(&package, "valid::").env("SPECMILL", "bless"), 0);
    assert_eq!(package.read(&path("small.json")), "{\r\n  \"sum\": 3\r\n}\r\n");
    assert_eq!(package.read(&path("new.json")), "{\n  \"sum\": 11\n}\n");
    assert_eq!(package.read(&path("deep/two words.json")), "{ \"sum\": 42 }\n");
    printed(tests(&package, "valid::"), 0);
}

#[test]
fn an_expected_file_that_is_not_json_is_replaced() {
    let (package, expected) = (Folder::package(), format!("{FIXTURES}/valid/small.json"));
    printed(tests(package.write(&expected, "<<<<<<<"), "valid::").env("SPECMILL", "bless"), 0);
    assert_eq!(package.read(&expected), "{\n  \"sum\": 3\n}\n");
}

#[test]
fn a_serial_glob_can_be_blessed() {
    let (package, expected) = (Folder::package(), format!("{FIXTURES}/valid/small.json"));
    printed(tests(package.write(&expected, "0"), "serial_files::").env("SPECMILL", "bless"), 0);
    assert_mentions(&package.read(&expected), &["3"]);
}

#[test]
fn a_case_that_fails_or_is_declined_joins_the_list_below_its_comments() {
    let package = Folder::package();
    for fault in ["negative:wrong", "count:decline"] {
        printed(
            tests(&package, "listed::").envs([("SPECMILL", "bless"), ("SUMS_FAULT", fault)]),
            0,
        );
    }
    let expected = "# Nothing fails yet.\n\n\
        count  # the implementation declined this case: not today\n\
        negative  # `parse` is \"error\", not \"success\"\n";
    assert_eq!(package.read(&format!("{FIXTURES}/none-known.txt")), expected);
}

#[test]
fn a_manifests_expectations_are_never_blessed() {
    let blessed =
        tests(&Folder::new(), "bql::").envs([("SPECMILL", "bless"), ("SUMS_FAULT", "count:wrong")]);
    assert_mentions(&printed(blessed, 101), &["did not report `query`"]);
}
