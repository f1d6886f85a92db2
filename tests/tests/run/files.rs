//! Runs in a scratch folder.

use std::fs;
use std::path::Path;

use specmill_tests::{assert_mentions, failure_of, sh};

#[test]
fn files_go_in_and_are_checked_after() {
    let output = sh("mv in/a.txt b.txt; pwd -P").run().file("in/a.txt", "text\n").succeeds();
    output.assert_file("b.txt", "text\n").assert_no_file("in/a.txt").assert_stdout("[CWD]\n");
    sh("cat b.txt").current_dir(output.folder()).run().succeeds().assert_stdout("text\n");
    let folder = output.folder().to_owned();
    drop(output);
    assert!(!folder.exists());
}

#[test]
fn a_failure_keeps_the_folder_and_says_where() {
    let output = sh("echo wrong > a.txt").run().in_scratch_folder().succeeds();
    assert_mentions(&failure_of(|| output.assert_no_file("a.txt")), &["should be absent"]);
    assert_mentions(&failure_of(|| output.assert_file("b.txt", "")), &["`b.txt` is missing"]);
    let message = failure_of(|| output.assert_file("a.txt", "right\n"));
    drop(output);
    let kept = Path::new(message.split_once("the folder is kept at ").unwrap().1);
    assert_eq!(fs::read_to_string(kept.join("a.txt")).unwrap(), "wrong\n");
    fs::remove_dir_all(kept).unwrap();
}

#[test]
fn a_fixture_is_copied_and_a_tree_is_checked_whole() {
    let fixture = tempfile::tempdir().unwrap();
    fs::write(fixture.path().join("a.txt"), "a\n").unwrap();
    sh("true").run().files_from(&fixture).succeeds().assert_tree(&fixture);
    for (script, cause) in
        [("echo b > a.txt", "`a.txt` differs"), ("touch stray", "should not hold `stray`")]
    {
        let output = sh(script).run().files_from(&fixture).succeeds();
        assert_mentions(&failure_of(|| output.assert_tree(&fixture)), &[cause]);
        fs::remove_dir_all(output.folder()).unwrap();
    }
    assert_eq!(fs::read_to_string(fixture.path().join("a.txt")).unwrap(), "a\n");
}

#[test]
fn set_up_gets_the_folder() {
    let run =
        sh("cat made").run().set_up(|folder| fs::write(folder.join("made"), "by hand").unwrap());
    run.succeeds().assert_stdout("by hand");
}

#[test]
fn a_name_cannot_leave_the_folder() {
    assert_mentions(
        &failure_of(|| sh("true").run().file("../out", "").succeeds()),
        &["leaves the scratch folder"],
    );
}

#[test]
fn the_inherited_pwd_does_not_lead_out_of_the_folder() {
    let printenv = specmill::Program::new("printenv").arg("PWD");
    printenv.run().in_scratch_folder().succeeds().assert_stdout("[CWD]\n");
    printenv.run().env("PWD", "own").in_scratch_folder().succeeds().assert_stdout("own\n");
}
