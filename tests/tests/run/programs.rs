//! How a program is found, built and started.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use specmill::Program;
use specmill_tests::{assert_mentions, failure_of, sh};

#[test]
fn a_process_starts_in_the_package_root_with_our_environment() {
    let script = sh(r#"ls Cargo.toml; echo "$CARGO_PKG_NAME""#);
    script.run().succeeds().assert_stdout("Cargo.toml\nspecmill-tests\n");
    sh("ls lib.rs").current_dir("src").run().succeeds();
}

#[test]
fn variables_are_set_removed_and_cleared() {
    let show = Program::new("/bin/sh")
        .args(["-c", r#"echo "${CARGO_PKG_NAME-unset} ${A-unset}""#])
        .env("A", "é =");
    show.clone().env_remove("CARGO_PKG_NAME").run().succeeds().assert_stdout("unset é =\n");
    show.clone().env("CARGO_PKG_NAME", "").run().succeeds().assert_stdout(" é =\n");
    show.env_clear().run().succeeds().assert_stdout("unset unset\n");
}

#[test]
fn arguments_stay_text() {
    let echo = Program::parse(r"printf '%s|' 'a b'").unwrap();
    echo.run().args(["$HOME", "*", "", "; x"]).succeeds().assert_stdout("a b|$HOME|*||; x|");
    assert_mentions(&Program::parse("a 'b").unwrap_err().to_string(), &["unclosed quote"]);
    assert_mentions(
        &failure_of(|| echo.run().arg("a\0b").succeeds()).to_lowercase(),
        &["nul byte"],
    );
}

#[test]
fn a_failure_does_not_show_the_environment() {
    assert!(
        !failure_of(|| sh("exit 1").env("TOKEN", "hunter2").run().succeeds()).contains("hunter2")
    );
}

#[test]
fn what_cannot_start_fails_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("script");
    fs::write(&script, "#!/bin/sh\r\n").unwrap();
    let cause = |program: Program| program.run().try_output().unwrap_err().to_string();
    assert_mentions(&cause(Program::new(&script)), &["cannot start", "ermission denied"]);
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    assert_mentions(&cause(Program::new(&script)), &["ends in CRLF"]);
    assert_mentions(
        &cause(Program::new("no-such-program")),
        &["there is no program `no-such-program` in `PATH`"],
    );
    assert_mentions(&cause(sh("true").current_dir("nowhere")), &["there is no folder", "nowhere"]);
    assert_mentions(&cause(Program::cargo_bin("actr")), &["`actr`", "`actor`"]);
}

#[test]
fn a_build_step_runs_once_and_its_failure_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let program =
        sh("cat log").current_dir(&folder).build(sh("echo built >> log").current_dir(&folder));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| program.run().succeeds().assert_stdout("built\n").code());
        }
    });
    let broken = sh("true").build(sh("echo 'line 3: oops' >&2; exit 1"));
    assert_mentions(
        &failure_of(|| broken.run().succeeds()),
        &["the build step exited with status 1", "line 3: oops"],
    );
}
