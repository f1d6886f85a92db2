//! Globs of spec files, and the files that are added under them after the build.

use std::fs;

use specmill::{Output, iospec};

use crate::these_tests;

iospec!(bin = "notes", file = "tests/iospec/specs/cmd/*");

/// Runs the test for new files in a package that has only this one under the glob.
fn with_new_file(name: &str, text: &str, status: i32) -> Output {
    let package = tempfile::tempdir().unwrap();
    let folder = package.path().join("tests/iospec/specs/cmd");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), text).unwrap();
    let tests = these_tests().env("CARGO_MANIFEST_DIR", package.path());
    tests.run().arg("globs::new_files").exits(status)
}

#[test]
fn each_file_has_a_module_and_prose_has_none() {
    let listed = these_tests().run().args(["--list", "globs::"]).succeeds();
    listed.assert_stdout_contains("globs::say::says_a_word: test");
    listed.assert_stdout_contains("globs::twice::notes_say_hi_hi: test");
    assert!(!listed.stdout().contains("globs::about"));
}

#[test]
fn a_file_added_since_the_build_is_run() {
    with_new_file("new.io", "@args say a\na\n", 0).assert_stdout_contains("1 passed");
    with_new_file("new.io", "@args say a\na\n\n@args say a\nb\n", 101)
        .assert_stdout_contains("the output differs")
        .assert_stdout_contains("cmd/new.io` was added since the last build");
    with_new_file("new.trycmd", "```console\n$ notes say a\nb\n```\n", 101)
        .assert_stdout_contains("the output differs");
}
