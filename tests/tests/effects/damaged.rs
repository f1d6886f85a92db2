//! Traces as editors, checkouts and crashes leave them.

use std::fs;

use serde_json::json;
use specmill::effects::Effects;
use specmill_tests::{assert_mentions, failure_of};

use crate::{Tape, swallow};

fn program(effects: &Effects) {
    for text in ["Привет\r\n", "世界 "] {
        assert_eq!(effects.call("say", json!({"text": text})), Ok(json!({"text": text})));
    }
}

fn edited(edit: impl FnOnce(String) -> String) -> Tape {
    let tape = Tape::of(program);
    fs::write(&tape.path, edit(tape.text())).unwrap();
    tape
}

#[track_caller]
fn refusal(edit: impl FnOnce(String) -> String) -> String {
    let tape = edited(edit);
    failure_of(|| Effects::replay(&tape.path))
}

#[test]
fn a_trace_replays_however_it_was_saved_and_is_not_rewritten() {
    let edits: [fn(String) -> String; 5] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().to_owned(),
        |text| text.replace('\n', " \t\n"),
        |text| format!("\n{}", text.replace('\n', "\n\n")),
    ];
    for edit in edits {
        let tape = edited(edit);
        let saved = tape.text();
        tape.replay(program);
        tape.record(program);
        assert_eq!(tape.text(), saved);
    }
}

#[test]
fn a_trace_cut_at_any_byte_is_an_error_at_its_line() {
    let tape = Tape::of(|effects| swallow(effects, "é", json!(1)));
    let whole = fs::read(&tape.path).unwrap();
    for end in (0..whole.len() - 1).step_by(7).chain(whole.iter().position(|&byte| byte == b'\n')) {
        fs::write(&tape.path, &whole[..end]).unwrap();
        let line = whole[..end].trim_ascii_end().split(|&byte| byte == b'\n').count();
        assert_mentions(
            &failure_of(|| Effects::replay(&tape.path)),
            &[&format!("run.jsonl:{line}")],
        );
    }
}

#[test]
fn each_kind_of_damage_names_its_cause() {
    let pretty = |text: String| {
        text.lines()
            .map(|line| format!("{:#}\n", line.parse::<serde_json::Value>().unwrap()))
            .collect()
    };
    assert_mentions(&refusal(pretty), &["reformatted", "run.jsonl:1"]);
    assert_mentions(
        &refusal(|text| text.replace(r#""seq":2"#, r#""seq": 2"#)),
        &["reformatted", "run.jsonl:3"],
    );
    assert_mentions(
        &refusal(|text| text.replace(r#""schema":2"#, r#""schema":1"#)),
        &["must be 2, not 1"],
    );
    assert_mentions(
        &refusal(|text| text.split_once('\n').unwrap().1.to_owned()),
        &["must be its header"],
    );
    assert_mentions(
        &refusal(|text| text.replacen('\n', "\n<<<<<<< HEAD\n", 1)),
        &["not a JSON record", "run.jsonl:2"],
    );
    assert_mentions(
        &refusal(|text| text.replacen(r#""key":"#, r#""kee":"#, 1)),
        &["`key`", "run.jsonl:2"],
    );
    assert_mentions(&refusal(|text| text + &"[".repeat(1 << 20)), &["limit of", "run.jsonl:5"]);
    assert_mentions(
        &failure_of(|| Effects::replay("nowhere.jsonl")),
        &["there is no file `nowhere.jsonl`"],
    );
}

#[test]
fn a_trace_in_another_encoding_is_named() {
    let tape = Tape::of(program);
    let utf16 = format!("\u{feff}{}", tape.text())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    fs::write(&tape.path, utf16).unwrap();
    assert_mentions(&failure_of(|| Effects::replay(&tape.path)), &["not UTF-8"]);
}

#[test]
fn records_of_unknown_kinds_are_skipped() {
    edited(|text| text.replacen('\n', "\n{\"kind\":\"note\"}\n", 1)).replay(program);
}

#[test]
fn an_edited_input_does_not_move_its_key() {
    let tape = edited(|text| text.replace("世界", "world"));
    let message = tape.divergence(|effects| {
        swallow(effects, "say", json!({"text": "Привет\r\n"}));
        swallow(effects, "say", json!({"text": "world "}));
    });
    assert_mentions(&message, &["the key decides"]);
}
