//! Wrong programs fail each check, for the right reason.

use std::time::Duration;

use specmill::screen::Key;
use specmill_tests::{SEES_WAITING, assert_mentions, failure_of, sh};

use crate::prompt;

fn steps_fail(
    program: &specmill::Program,
    steps: impl FnOnce(&mut specmill::screen::Screen),
) -> String {
    failure_of(|| {
        steps(program.screen().timeout(Duration::from_secs(if SEES_WAITING { 600 } else { 2 })))
    })
}

#[test]
fn the_screen_from_before_a_key_does_not_pass() {
    let message = steps_fail(&prompt("dialoguer", "select"), |screen| {
        screen
            .wait_for("> red")
            .press(Key::Down)
            .assert_screen(["Colour:", "> red", "  green", "  blue"]);
    });
    assert_mentions(&message, &["the screen differs", "> green"]);
}

#[test]
fn text_that_cannot_come_fails_with_the_screen() {
    let message = steps_fail(&prompt("inquire", "select"), |screen| {
        screen.wait_for("purple");
    });
    assert_mentions(&message, &["does not show the text", "purple", "| > red"]);
    assert_mentions(
        &message,
        &[if SEES_WAITING { "is waiting for more input" } else { "timed out" }],
    );
}

#[test]
fn a_program_that_asks_again_has_not_succeeded() {
    let message = steps_fail(&sh("read a; printf 'Sure? '; read b"), |screen| {
        screen.press(Key::Enter).succeeds();
    });
    assert_mentions(
        &message,
        &[if SEES_WAITING { "is waiting for more input" } else { "timed out" }, "| Sure?"],
    );
}

#[test]
fn a_key_after_the_end_fails() {
    let message = steps_fail(&sh("echo bye"), |screen| {
        screen.succeeds().press(Key::Enter);
    });
    assert_mentions(&message, &["did not read the key Enter: it exited with status 0", "| bye"]);
}

#[test]
fn a_crash_is_not_a_refusal() {
    let message = steps_fail(&sh("read a; kill -SEGV $$"), |screen| {
        screen.press(Key::Enter).fails();
    });
    assert_mentions(&message, &["SIGSEGV", "a crash is not a refusal"]);
}

#[test]
fn a_crash_fails_a_test_that_never_asks_how_the_program_ended() {
    let message = steps_fail(&sh("read a; kill -SEGV $$"), |screen| {
        screen.press(Key::Enter);
    });
    assert_mentions(&message, &["was killed by SIGSEGV"]);
}

#[test]
fn a_password_that_is_echoed_is_seen() {
    assert_eq!(
        sh("printf 'Password: '; read a").screen().wait_for("Password").type_text("hunter2").text(),
        "Password: hunter2\n"
    );
}

#[test]
fn endless_drawing_meets_the_deadline() {
    let message = failure_of(|| {
        sh("yes").screen().timeout(Duration::from_millis(200)).wait_for("n");
    });
    assert_mentions(&message, &["timed out"]);
}

#[test]
fn impossible_keys_and_sizes_are_named() {
    let message = steps_fail(&sh("read a"), |screen| {
        screen.press(Key::F(13));
    });
    assert_mentions(&message, &["no key F(13)"]);
    assert_mentions(&failure_of(|| sh("true").size(0, 24).screen()), &["cannot be 0 by 24"]);
}

#[test]
#[cfg(all(target_os = "linux", not(specmill_portable)))]
fn the_echo_of_a_key_does_not_let_old_text_pass() {
    let slow = "i=0; while [ $i -lt 2000 ]; do i=$((i+1)); done";
    let program = sh(&format!(r"echo old; read a; {slow}; printf '\033[2Jnew'; read b"));
    let message = steps_fail(&program, |screen| {
        screen.wait_for("old").press(Key::Enter).wait_for("old");
    });
    assert_mentions(&message, &["does not show the text", "new"]);
}
