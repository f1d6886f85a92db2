//! The prompts of dialoguer and inquire, unchanged.

use specmill::Program;
use specmill::screen::Key;

use crate::prompt;

#[test]
fn dialoguer_select() {
    Program::cargo_bin("prompts")
        .args(["dialoguer", "select"])
        .screen()
        .assert_screen(["Colour:", "> red", "  green", "  blue"])
        .press(Key::Down)
        .assert_screen(["Colour:", "  red", "> green", "  blue"])
        .press(Key::Enter)
        .succeeds()
        .assert_screen(["Colour: green", "answer: green"]);
}

#[test]
fn inquire_select_filters_as_one_types() {
    prompt("inquire", "select")
        .screen()
        .assert_screen(["? Colour", "> red", "  green", "  blue", "[[..] to move[..]]"])
        .type_text("bl")
        .assert_screen(["? Colour bl", "> blue", "..."])
        .press(Key::Enter)
        .succeeds()
        .assert_screen(["> Colour blue", "answer: blue"]);
}

#[test]
fn multi_selects() {
    for library in ["dialoguer", "inquire"] {
        let mut screen = prompt(library, "multi-select").screen();
        screen.press(Key::Space).press(Key::Up).press(Key::Space);
        screen.assert_screen(["[..]Colours[..]", "  [x] red", "  [ ] green", "> [x] blue", "..."]);
        screen.press(Key::Enter).succeeds().wait_for("answer: red+blue");
    }
}

#[test]
fn confirmations() {
    let mut screen = prompt("dialoguer", "confirm").screen();
    screen
        .wait_for("Delete? [y/n] ")
        .type_text("y")
        .succeeds()
        .assert_screen(["Delete? yes", "answer: true"]);
    let mut screen = prompt("inquire", "confirm").screen();
    screen.type_text("maybe\n").wait_for("Invalid answer");
    for _ in "maybe".chars() {
        screen.press(Key::Backspace);
    }
    screen.type_text("n\n").succeeds().assert_screen(["> Delete? No", "answer: false"]);
}

#[test]
fn text_is_edited_with_the_arrow_keys() {
    for library in ["dialoguer", "inquire"] {
        let mut screen = prompt(library, "text").screen();
        screen.type_text("Zë").press(Key::Left).type_text("o\n").succeeds();
        screen.assert_screen(["[..]Name[..] Zoë", "answer: Zoë"]);
    }
}

#[test]
fn passwords_are_not_shown() {
    for library in ["dialoguer", "inquire"] {
        let mut screen = prompt(library, "password").screen();
        screen.wait_for("Password").type_text("hunter2");
        assert!(!screen.text().contains("hunter"), "{library}");
        screen.press(Key::Enter).succeeds().wait_for("answer: 7");
        assert!(!screen.text().contains("hunter"), "{library}");
    }
}

#[test]
fn ctrl_c_is_a_signal_for_dialoguer_and_an_error_for_inquire() {
    for kind in ["select", "multi-select", "confirm", "password"] {
        prompt("dialoguer", kind).screen().press(Key::Ctrl('c')).dies_of("SIGINT");
        prompt("inquire", kind).screen().press(Key::Ctrl('c')).exits(1).wait_for("interrupted");
    }
}

#[test]
fn the_end_of_input_cancels_inquire() {
    for kind in ["select", "multi-select", "confirm", "password"] {
        prompt("inquire", kind).screen().press(Key::Ctrl('d')).fails().wait_for("canceled");
    }
}

#[test]
fn dialoguer_asks_on_after_the_end_of_input() {
    for (kind, answer) in
        [("select", "\n"), ("multi-select", "\n"), ("confirm", "n"), ("password", "x\n")]
    {
        let mut screen = prompt("dialoguer", kind).screen();
        screen.press(Key::Ctrl('d'));
        assert!(!screen.text().contains("answer:"), "{kind}");
        screen.type_text(answer).succeeds().wait_for("answer:");
    }
}
