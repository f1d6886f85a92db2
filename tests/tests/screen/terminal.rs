//! What the emulated terminal shows, sends and answers.

use std::io::{BufRead, Write};

use specmill::Program;
use specmill::screen::Key;
use specmill_tests::sh;

#[test]
fn the_screen_is_what_is_left_after_erasing_and_moving() {
    let mut screen =
        sh(r"printf 'wrong\r\033[Kone\n\n\033[7m 二 two \033[m\033[1;5Hend'; read x").screen();
    screen.assert_screen(["one end", "", " 二 two"]);
    assert_eq!((screen.highlighted().as_str(), screen.cursor()), ("二 two", Some((0, 7))));
}

#[test]
fn the_size_is_the_programs_and_long_lines_wrap() {
    let mut screen = sh("stty size; echo 0123456789abc").size(10, 5).screen();
    screen.succeeds().assert_screen(["5 10", "0123456789", "abc"]).wait_for("89ab");
}

#[test]
fn a_question_about_the_cursor_is_answered() {
    let script =
        r"stty raw -echo; printf '\033[3;7H\033[6n'; dd bs=1 count=6 2>/dev/null | tr -d '\033'";
    sh(script).screen().succeeds().assert_screen(["", "", "      [3;7R"]);
}

#[test]
fn cursor_keys_take_the_form_that_the_program_asked_for() {
    for (request, sent) in [("", "[A"), (r"\033[?1h", "OA")] {
        let script = format!(
            r"stty raw -echo; printf '{request}'; dd bs=1 count=3 2>/dev/null | tr -d '\033'"
        );
        sh(&script).screen().press(Key::Up).succeeds().assert_screen([sent]);
    }
}

#[test]
fn text_that_comes_late_is_waited_for() {
    sh("echo working; sleep 0.4; echo done; read x").screen().assert_screen(["working", "done"]);
}

#[test]
fn a_function_has_a_screen_too() {
    let program = Program::function(|console| {
        for line in console.stdin().lines() {
            writeln!(console.stdout(), "\x1b[1m{}\x1b[m", line.unwrap()).unwrap();
        }
        0
    });
    program.screen().type_text("a\nb\n").press(Key::Ctrl('d')).succeeds().assert_screen(["a", "b"]);
}

#[test]
fn text_that_is_erased_in_the_same_write_is_seen() {
    sh(r"read a; printf 'Loading\r\033[KSaving\r\033[KDone'")
        .screen()
        .press(Key::Enter)
        .wait_for("Loading")
        .wait_for("Saving")
        .succeeds()
        .assert_screen(["", "Done"]);
}
