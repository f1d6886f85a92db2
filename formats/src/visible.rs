//! Users' text, made safe for a terminal, with what is invisible drawn.

use std::fmt::Write;

/// The characters of a line that a message shows.
const WIDTH: usize = 100;

/// One line in which control and invisible characters are escapes.
pub fn inline(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        push(&mut shown, character);
    }
    shown
}

/// As [`inline`], but line breaks stay.
pub fn prose(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => shown.push('\n'),
            _ => push(&mut shown, character),
        }
    }
    shown
}

/// As [`inline`], cut to a screen's width, and with blanks at the end drawn as `·`.
pub fn line(text: &str) -> String {
    around(text, 0).0
}

/// As [`line()`], keeping the character at index `focus` in view. Also gives its column, from 0.
pub fn around(text: &str, focus: usize) -> (String, usize) {
    let skip = if focus < WIDTH * 4 / 5 { 0 } else { focus - WIDTH / 2 };
    let blanks_from = text.trim_end_matches(' ').len();
    let mut shown = String::from(if skip > 0 { "…" } else { "" });
    let mut column = None;
    for (index, (offset, character)) in text.char_indices().enumerate().skip(skip) {
        if index == skip + WIDTH {
            shown.push('…');
            break;
        }
        if index == focus {
            column = Some(shown.chars().count());
        }
        push(&mut shown, if offset >= blanks_from { '·' } else { character });
    }
    let column = column.unwrap_or_else(|| shown.chars().count());
    (shown, column)
}

/// Bytes as text, with `\xNN` for those that are not UTF-8.
pub fn bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

fn push(shown: &mut String, character: char) {
    match character {
        ' '..='~' => shown.push(character),
        '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
        _ if is_invisible(character) => shown.extend(character.escape_unicode()),
        _ => shown.push(character),
    }
}

pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control()
        || character.is_whitespace()
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            | '\u{e0000}'..='\u{e007f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_characters_are_drawn() {
        assert_eq!(line("a\tb\u{a0}\x1b[0m\r  "), "a\\tb\\u{a0}\\u{1b}[0m\\r··");
    }

    #[test]
    fn a_long_line_is_cut_around_the_focus() {
        let text = format!("{}X{}", "a".repeat(5000), "b".repeat(5000));
        let (shown, column) = around(&text, 5000);
        assert_eq!(shown.chars().nth(column), Some('X'));
        assert_eq!(shown.chars().count(), WIDTH + 2);
    }

    #[test]
    fn bytes_that_are_not_text_are_escapes() {
        assert_eq!(bytes(b"caf\xe9!"), "caf\\xe9!");
    }
}
