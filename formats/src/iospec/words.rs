//! The words and strings of `@` lines. Double quotes hold a JSON string, so any text fits on one
//! line; single quotes hold text as it is.

use super::lines::{Mistake, Result};
use crate::json::{Json, Kind, write_string};

/// Takes the JSON string at the start of `text`.
pub(super) fn take_string<'a>(text: &mut &'a str) -> Result<'a, String> {
    let bytes = text.as_bytes();
    if bytes.first() != Some(&b'"') {
        return Err(Mistake::new(text, "expected a string in double quotes", ""));
    }
    let mut end = 1;
    while end < bytes.len() && bytes[end] != b'"' {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    let Some((quoted, rest)) = text.split_at_checked(end + 1) else {
        return Err(Mistake::new(text, "this string is not closed", "end it with `\"`"));
    };
    *text = rest;
    match Json::parse_text(quoted) {
        Ok(Json { kind: Kind::String(string), .. }) => Ok(string),
        Ok(_) => Ok(String::new()),
        Err((offset, message)) => {
            let help = "double quotes hold a JSON string, in which a backslash is `\\\\`";
            Err(Mistake::new(&quoted[quoted.floor_char_boundary(offset)..], &message, help))
        }
    }
}

/// Reads a text that is one JSON string.
pub(super) fn whole_string(text: &str) -> Result<'_, String> {
    let mut rest = text.trim_ascii();
    let string = take_string(&mut rest)?;
    if rest.is_empty() {
        Ok(string)
    } else {
        Err(Mistake::new(rest, "nothing may follow the string", ""))
    }
}

/// Takes one word, and the blanks after it.
pub(super) fn take_word<'a>(text: &mut &'a str) -> Result<'a, String> {
    let mut word = String::new();
    loop {
        let mut end = 0;
        while end < text.len() && !matches!(text.as_bytes()[end], b' ' | b'\t' | b'"' | b'\'') {
            end += 1;
        }
        let (plain, rest) = text.split_at(end);
        word.push_str(plain);
        *text = rest;
        match rest.as_bytes() {
            [b'"', ..] => word += &take_string(text)?,
            [b'\'', ..] => {
                let Some((quoted, after)) = rest[1..].split_once('\'') else {
                    let help = "end it with `'`, or put the word in double quotes";
                    return Err(Mistake::new(rest, "this quote is not closed", help));
                };
                word.push_str(quoted);
                *text = after;
            }
            _ => {
                *text = rest.trim_ascii_start();
                return Ok(word);
            }
        }
    }
}

pub(super) fn split(mut text: &str) -> Result<'_, Vec<String>> {
    let mut words = Vec::new();
    while !text.is_empty() {
        words.push(take_word(&mut text)?);
    }
    Ok(words)
}

/// Appends a space and a word, in quotes if it needs them.
pub(super) fn write(out: &mut String, word: &str) {
    out.push(' ');
    if word.is_empty() || word.contains(|c: char| matches!(c, '\0'..=' ' | '"' | '\'')) {
        write_string(out, word);
    } else {
        out.push_str(word);
    }
}
