//! Right programs that a hasty engine would fail.

use specmill_tests::greeter::both_ways;
use specmill_tests::transcript::{Check, check};

use crate::{GREETING, actor};

#[test]
fn every_way_of_waiting() {
    for style in ["reader-thread", "prompt-from-a-thread", "tokio", "busy", "sleepy"] {
        check(&actor(style), GREETING).passes();
    }
}

#[test]
fn a_character_split_across_writes() {
    for program in both_ways("split-character") {
        check(&program, "Nämë: <Zoë>\nHello, Zoë!").passes();
    }
}

#[test]
fn megabytes_before_the_read() {
    for program in both_ways("megabytes") {
        check(&program, "0123...789\nName: <Ada>\nHello, Ada!").passes();
    }
    for program in both_ways("noisy") {
        check(&program, GREETING).passes();
    }
}

#[test]
fn a_line_longer_than_a_pipe_holds() {
    for program in both_ways("counts") {
        check(&program, &format!("Name: <{}>\n1000000 bytes", "x".repeat(1_000_000))).passes();
    }
}

#[test]
fn reading_to_the_end_of_input() {
    for program in both_ways("reads-to-the-end") {
        check(&program, "Name: <Ada>\nHello, Ada!\n<b>\n@eof\n1 more").passes();
        Check { stream: true, ..check(&program, "Name: <Ada>\nHello, Ada!\n<b>\n1 more") }.passes();
    }
}

#[cfg(unix)]
mod unix {
    use specmill_tests::sh;

    use super::*;

    #[test]
    fn polling_readers() {
        for style in ["poll", "epoll", "poll-with-a-timer"] {
            check(&actor(style), GREETING).passes();
        }
    }

    #[test]
    fn a_child_does_the_reading() {
        for script in [
            r#"printf 'Name: '; echo "Hello, $(head -n 1)!""#,
            r#"printf 'Name: '; head -n 1 | sed 's/.*/Hello, &!/' | cat"#,
            r#"exec 3<&0 </dev/null; printf 'Name: '; read name <&3; echo "Hello, $name!""#,
        ] {
            check(&sh(script), GREETING).passes();
        }
    }

    #[test]
    fn an_orphan_prints_the_prompt() {
        check(
            &sh(r#"( (sleep 0.1; printf 'Name: ') & ); read name; echo "Hello, $name!""#),
            GREETING,
        )
        .passes();
    }

    #[test]
    fn a_child_prints_the_last_line_after_its_parent_has_ended() {
        check(&sh("(sleep 0.02; echo late) & echo early"), "early\nlate").passes();
    }

    #[test]
    fn a_wildcard_before_a_prompt_that_comes_twice() {
        check(&sh("printf 'a> '; sleep 0.05; printf 'b> '; read x; echo $x"), "...> <1>\n1")
            .passes();
    }

    #[test]
    fn a_long_dialogue() {
        let transcript: String = (0..500).map(|n| format!("> <{n}>\n{n}\n")).collect();
        check(&sh("for n in $(seq 500); do printf '> '; read x; echo $x; done"), &transcript)
            .passes();
    }
}
