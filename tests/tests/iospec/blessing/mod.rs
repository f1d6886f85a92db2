//! Blesses a copy of `stale.rs` and `stale.io`, which must become `fresh.rs` and `fresh.io`. Those
//! are compiled here too, and so shown to pass.

mod fresh;
mod stale;

use std::fs;
use std::path::PathBuf;

use specmill::Program;
use tempfile::TempDir;

use crate::these_tests;

const STALE: [&str; 2] = [include_str!("stale.rs"), include_str!("stale.io")];
const FRESH: [&str; 2] = [include_str!("fresh.rs"), include_str!("fresh.io")];

/// A workspace that holds only the two stale files.
struct Copy(TempDir);

impl Copy {
    fn saved_as(save: impl Fn(&str) -> String) -> Self {
        let copy = Self(tempfile::tempdir().unwrap());
        for (path, text) in copy.paths().iter().zip(STALE) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, save(text)).unwrap();
        }
        copy
    }

    fn paths(&self) -> [PathBuf; 2] {
        let folder = self.0.path().join("tests/tests/iospec/blessing");
        [folder.join("stale.rs"), folder.join("stale.io")]
    }

    fn texts(&self) -> [String; 2] {
        self.paths().map(|path| fs::read_to_string(path).unwrap())
    }

    fn in_copy(&self, program: Program) -> Program {
        program.env("CARGO_MANIFEST_DIR", self.0.path().join("tests")).env("SPECMILL", "bless")
    }

    fn blessing(&self) -> Program {
        self.in_copy(these_tests()).arg("--ignored")
    }

    #[track_caller]
    fn assert_is_fresh(&self, save: impl Fn(&str) -> String) {
        for (blessed, fresh) in self.texts().iter().zip(FRESH) {
            let lines =
                blessed.split_inclusive('\n').filter(|line| !line.contains("is blessed in a copy"));
            let blessed = lines.collect::<String>().replace("stale.io", "fresh.io");
            assert!(blessed == save(fresh), "{blessed}");
        }
    }
}

#[test]
fn many_threads_bless_one_file_and_keep_how_it_was_saved() {
    let saves: [fn(&str) -> String; 3] = [
        str::to_owned,
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.trim_end().to_owned(),
    ];
    for save in saves {
        let copy = Copy::saved_as(save);
        copy.blessing().run().args(["::stale::", "--test-threads=16"]).succeeds();
        copy.assert_is_fresh(save);
    }
}

#[test]
fn a_process_for_each_case_blesses_one_file() {
    let copy = Copy::saved_as(str::to_owned);
    let listed = copy.blessing().run().args(["::stale::", "--list"]).succeeds();
    std::thread::scope(|scope| {
        for name in listed.stdout().lines().filter_map(|line| line.strip_suffix(": test")) {
            let blessing = copy.blessing();
            scope.spawn(move || drop(blessing.run().args(["--exact", name]).succeeds()));
        }
    });
    copy.assert_is_fresh(str::to_owned);
}

#[test]
fn nothing_is_written_unless_that_is_asked_for() {
    let copy = Copy::saved_as(str::to_owned);
    let checking = copy.blessing().env_remove("SPECMILL").env("TMPDIR", copy.0.path());
    checking.run().arg("::stale::").exits(101).assert_stdout_contains("0 passed; 12 failed");
    assert_eq!(copy.texts(), STALE);
}

#[test]
fn a_case_that_was_edited_since_the_build_is_left_alone() {
    let edited = |text: &str| text.replace("Hi, ", "Howdy, ");
    let copy = Copy::saved_as(edited);
    let output = copy.blessing().run().arg("::stale::").exits(101);
    output
        .assert_stdout_contains("does not hold it as it was compiled")
        .assert_stdout_contains("10 passed; 2 failed");
    assert!(copy.texts().iter().all(|text| text.contains("Howdy, ")));
}

/// A limit on the size of files stops the write halfway: with an error, as a full disk does, if
/// its signal is ignored, and else by killing the process.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file_whole() {
    let copy = Copy::saved_as(str::to_owned);
    let limited = |trap: &str| {
        let script =
            format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" --ignored stale::on_one_line");
        copy.in_copy(Program::new("sh").arg("-c").arg(script).arg(std::env::current_exe().unwrap()))
    };
    limited("trap '' XFSZ;").run().exits(101).assert_stdout_contains("the file is as it was");
    limited("").run().dies_of("SIGXFSZ");
    assert_eq!(copy.texts(), STALE);

    copy.blessing().run().arg("::stale::").succeeds();
    copy.assert_is_fresh(str::to_owned);
    assert_eq!(fs::read_dir(copy.paths()[0].parent().unwrap()).unwrap().count(), 2);
}
