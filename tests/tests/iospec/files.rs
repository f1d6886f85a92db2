//! Scratch folders, and what is checked in them.

use std::fs;
use std::path::PathBuf;

use specmill::iospec::{self, Runner, Verdict};
use specmill_tests::assert_mentions;

use crate::{judged, notes};

const TWO_NOTES: &str = "tests/iospec/fixtures/two_notes";

/// The failure of a case, and what `notes.txt` holds in the folder that it kept.
fn failure(spec: &str) -> (String, String) {
    let failure = judged(spec).outcome.failure().expect("a failure").to_string();
    let folder = PathBuf::from(failure.split_once("the folder is kept at ").unwrap().1);
    let kept = fs::read_to_string(folder.join("notes.txt")).unwrap_or_default();
    fs::remove_dir_all(folder).unwrap();
    (failure, kept)
}

#[test]
fn each_wrong_file_is_named_at_its_line() {
    for (expectation, cause) in [
        ("@file_after notes.txt \"milk\\n\"", "`notes.txt` differs"),
        ("@file_after notes.txt absent", "`notes.txt` should be absent"),
        ("@file_after other.txt \"\"", "`other.txt` is missing"),
        ("@file_after notes.txt/", "`notes.txt/` is missing"),
        ("@no_other_files", "should not hold `notes.txt`"),
        ("@files_after tests/iospec/fixtures/three_notes", "`notes.txt` differs"),
        ("@files_after tests/iospec/fixtures/misspelt", "cannot read"),
        ("@file_after notes.txt file misspelt.txt", "there is no file `misspelt.txt`"),
    ] {
        let (failure, _) = failure(&format!("@args add jam\n@files {TWO_NOTES}\n{expectation}"));
        assert_mentions(&failure, &[cause, "<iospec>:3"]);
    }
}

#[test]
fn a_whole_tree_holds_nothing_else() {
    let (failure, _) =
        failure(&format!("@args say\n@files {TWO_NOTES}\n@file a/b\n@files_after {TWO_NOTES}"));
    assert_mentions(&failure, &["should not hold `a/`, `a/b`"]);
}

#[test]
fn a_failure_keeps_its_folder_and_the_fixture_is_not_written_to() {
    let (failure, kept) =
        failure(&format!("@files {TWO_NOTES}\n@step\n@args add jam\n@step\n@args list\nwrong"));
    assert_mentions(&failure, &["step 2 of 2: list"]);
    assert_eq!(kept, "milk\neggs\njam\n");
    assert!(!fs::read_to_string(format!("{TWO_NOTES}/notes.txt")).unwrap().contains("jam"));
}

#[test]
fn a_case_that_passes_leaves_nothing() {
    let witness = tempfile::tempdir().unwrap();
    let program = specmill::Program::function({
        let witness = witness.path().join("folder");
        move |console| {
            fs::write(&witness, console.current_dir().to_str().unwrap()).unwrap();
            0
        }
    });
    Runner::new(program).assert(&iospec::parse("@file a\n@file_after a").unwrap());
    let folder = fs::read_to_string(witness.path().join("folder")).unwrap();
    assert!(folder.contains("specmill-") && !fs::exists(folder).unwrap());
}

#[test]
fn a_reference_takes_every_step_in_a_folder_of_its_own() {
    let spec =
        iospec::parse("@file notes.txt\n@step\n@args add a\n@step\n@args list\n@input").unwrap();
    let judgement = Runner::new(notes()).reference(notes()).check(&spec.cases[0]);
    assert_eq!(judgement.verdict, Some(Verdict::Ok), "{judgement:?}");
}
