//! The text of a Rust string literal, and a literal for a text.

use rustc_literal_escaper::{unescape_byte_str, unescape_str};

use super::super::lines::INDENT;
use crate::visible;

/// The text of a string literal, given its source. One that opens with a line break loses that, the
/// indentation that its lines share, and the blanks before its closing quote.
pub fn text_of(literal: &str) -> Option<String> {
    let value = value_of(literal)?;
    Some(match block_in(literal, &value) {
        Some(block) => dedent(block),
        None => value,
    })
}

/// The value of a string literal as Rust has it, given source that Rust has accepted.
pub fn value_of(literal: &str) -> Option<String> {
    let (inside, is_raw) = inside(literal)?;
    if is_raw {
        return Some(inside.to_owned());
    }
    let mut value = String::with_capacity(inside.len());
    unescape_str(inside, |_, character| character.map_or((), |it| value.push(it)));
    Some(value)
}

/// The same for a byte string literal.
pub fn bytes_of(literal: &str) -> Option<Vec<u8>> {
    let (inside, is_raw) = inside(literal.strip_prefix('b')?)?;
    if is_raw {
        return Some(inside.into());
    }
    let mut bytes = Vec::with_capacity(inside.len());
    unescape_byte_str(inside, |_, byte| byte.map_or((), |it| bytes.push(it)));
    Some(bytes)
}

/// What is between the quotes, and whether the literal is raw.
fn inside(literal: &str) -> Option<(&str, bool)> {
    let raw = literal.strip_prefix('r');
    let quoted = raw.map_or(literal, |rest| rest.trim_matches('#'));
    Some((quoted.strip_prefix('"')?.strip_suffix('"')?, raw.is_some()))
}

/// The lines after the opening break, if the source itself breaks its line there.
fn block_in<'a>(literal: &str, value: &'a str) -> Option<&'a str> {
    let opens_block = literal.split_once('"')?.1.trim_start_matches(is_blank).starts_with('\n');
    Some(value.split_once('\n').filter(|_| opens_block)?.1)
}

fn is_blank(character: char) -> bool {
    character == ' ' || character == '\t'
}

pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(is_blank).len()]
}

fn shared_indentation(block: &str) -> Option<&str> {
    let mut shared: Option<&str> = None;
    for line in block.split('\n') {
        let own = indentation(line);
        if own != line {
            let length =
                crate::failure::common_bytes(shared.unwrap_or(own).as_bytes(), own.as_bytes());
            shared = Some(&own[..length]);
        }
    }
    shared
}

fn dedent(block: &str) -> String {
    let shared = shared_indentation(block);
    let mut text = String::with_capacity(block.len());
    for line in block.split_inclusive('\n') {
        if indentation(line) != line {
            let blank = line.trim_start_matches(is_blank);
            text += shared.and_then(|shared| line.strip_prefix(shared)).unwrap_or(blank);
        }
    }
    text
}

/// A literal whose text is `text`, in the style of the `old` one, on a line that is indented by
/// `margin`.
pub(super) fn literal_for(text: &str, old: &str, margin: &str) -> String {
    let old_value = value_of(old).unwrap_or_default();
    let old_block = block_in(old, &old_value);
    let raw = old.starts_with('r') || text.contains(['"', '\\']);
    if old_block.is_some() || text.trim_end_matches('\n').contains('\n') {
        let deeper = format!("{margin}{}", if margin.contains('\t') { "\t" } else { INDENT });
        let indent = old_block.and_then(shared_indentation).unwrap_or(&deeper);
        let mut block = String::from("\n");
        for line in text.split_inclusive('\n') {
            block.extend([if line == "\n" { "" } else { indent }, line]);
        }
        if text.ends_with('\n') {
            let last = old_block.and_then(|block| block.rsplit('\n').next());
            block += last.filter(|last| indentation(last) == *last).unwrap_or(margin);
        }
        let literal = quote(&block, raw, old, true);
        // A text whose lines are all indented cannot be written so.
        if text_of(&literal).as_deref() == Some(text) {
            return literal;
        }
    }
    quote(text, raw, old, false)
}

fn quote(value: &str, raw: bool, old: &str, breaks_stay: bool) -> String {
    let stays = |c: char| {
        (matches!(c, '\n' | '\t') && breaks_stay) || c == ' ' || !visible::is_invisible(c)
    };
    if raw && value.chars().all(stays) {
        let mut hashes = "#".repeat(old.find('"').unwrap_or(0).saturating_sub(1));
        while value.contains(&format!("\"{hashes}")) {
            hashes.push('#');
        }
        if hashes.len() < 10 {
            return format!("r{hashes}\"{value}\"{hashes}");
        }
    }
    let mut literal = String::from('"');
    for character in value.chars() {
        if stays(character) && !matches!(character, '"' | '\\') {
            literal.push(character);
        } else {
            literal.extend(character.escape_default());
        }
    }
    literal + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_literal_that_opens_with_a_real_break_is_dedented() {
        assert_eq!(text_of("\"  \n    a\n\n      b\n  \"").unwrap(), "a\n\n  b\n");
        assert_eq!(text_of("r#\"\n\t\\n\"\"#").unwrap(), "\\n\"");
        assert_eq!(text_of(r#""\n  a\n""#).unwrap(), "\n  a\n");
    }

    #[test]
    fn values_are_those_that_rust_gives() {
        assert_eq!(value_of("\"\\u{e9}\\x41\\\n\n  b\"").unwrap(), "éAb");
        assert_eq!(value_of(r###"r##"#\n"#"##"###).unwrap(), "#\\n\"#");
        assert_eq!(bytes_of(r#"b"\xff\0""#).unwrap(), [255, 0]);
        assert_eq!(bytes_of(r#"br"\0""#).unwrap(), b"\\0");
        for other in ["b\"a\"", "c\"a\"", "'a'", "\"a\"suffix", "r#type", "1"] {
            assert_eq!(value_of(other), None, "{other}");
        }
    }

    #[test]
    fn a_new_literal_keeps_the_old_layout() {
        assert_eq!(literal_for("a\nb\n", "\"\n      x\n  \"", ""), "\"\n      a\n      b\n  \"");
        assert_eq!(literal_for("say \"a\"", "r##\"x\"##", ""), "r##\"say \"a\"\"##");
        assert_eq!(literal_for("a\n", "\"x\"", ""), r#""a\n""#);
    }

    #[test]
    fn any_text_survives() {
        let mut random = fastrand::Rng::with_seed(5);
        let parts = ["a", " ", "\t", "\n", "\r", "\"", "#", "\\", "\u{202e}", "é"];
        for _ in 0..5_000 {
            let text: String =
                (0..random.usize(..8)).map(|_| random.choice(parts).unwrap()).collect();
            let old = random.choice(["\"\"", "r\"x\"", "\"\n    x\n\"", "r#\"\n\tx\"#"]).unwrap();
            let literal = literal_for(&text, old, "  ");
            assert_eq!(text_of(&literal), Some(text), "{literal}");
            assert!(!literal.contains(['\r', '\u{202e}']));
        }
    }
}
