//! Programs on a pseudo-terminal.

use specmill_tests::transcript::check;
use specmill_tests::{assert_mentions, sh};

use crate::{GREETING, actor};

#[test]
fn every_way_of_waiting() {
    for style in [
        "right",
        "reader-thread",
        "tokio",
        "poll",
        "epoll",
        "discards-type-ahead",
        "prompt-on-stderr",
    ] {
        check(&actor(style).terminal(), GREETING).passes();
    }
}

#[test]
fn a_long_line_arrives_whole() {
    check(&actor("counts").terminal(), &format!("Name: <{}>\n20000 bytes", "é".repeat(10_000)))
        .passes();
}

#[test]
fn editing_characters_in_a_line_stay_text() {
    check(&actor("counts").terminal(), "Name: <a\x7f\x15\x04\x03\x13b>\n7 bytes").passes();
}

#[test]
fn a_program_that_prompts_only_on_a_terminal() {
    let program = sh(r#"[ -t 0 ] && printf 'Name: '; read name; echo "Hello, $name!""#);
    assert_mentions(&check(&program, GREETING).fails(), &["prompt unprinted", "`terminal`"]);
    check(&program.terminal(), GREETING).passes();
}

#[test]
fn a_password_read_from_the_controlling_terminal() {
    let script = r#"exec </dev/tty; stty -echo; printf 'Password: '; read word; stty echo; echo; echo "${#word}""#;
    check(&sh(script).terminal(), "Password: <hunter2>\n7").passes();
}

#[test]
fn colours_are_not_text() {
    check(&sh(r"printf '\033[1;31mred\033[m\n'").terminal(), "red").passes();
}

#[test]
fn the_end_of_input() {
    check(&actor("reads-to-the-end").terminal(), "Name: <Ada>\nHello, Ada!\n@eof\n0 more").passes();
    sh("wc -c").terminal().run().stdin("ab\ncd").succeeds().assert_stdout("[..]5\n");
}

#[test]
fn faults_are_named_as_on_pipes() {
    for (fault, cause) in [
        ("unflushed", "prompt unprinted"),
        ("reads-again", "waiting for more input"),
        ("never-reads", "unread"),
        ("wrong-answer", "actual: Hello, !"),
        ("wrong-prompt", "actual: Who:"),
    ] {
        assert_mentions(&check(&actor(fault).terminal(), GREETING).fails(), &[cause]);
    }
}

#[test]
fn an_answer_that_repeats_the_input_is_not_taken_for_its_echo() {
    check(&sh("read x; echo $x").terminal(), "<same>\nsame").passes();
    assert_mentions(&check(&sh("read x").terminal(), "<same>\nsame").fails(), &["not complete"]);
}
