//! Finds secrets in free text: URLs, header lines, forms, command lines, and JSON or `Debug` output
//! that an error message quotes. One pass, which looks back from each delimiter for a name.

use std::ops::Range;

use super::names::{self, Class};
use super::walk::Walk;

/// A name is never longer, which bounds the look back.
const LONGEST_NAME: usize = 80;
/// A number with more digits is taken for a credential.
const LONGEST_COUNT: usize = 8;

/// Where a value is, and what its name says of it.
type Found = (Range<usize>, Class);

impl Walk<'_> {
    /// `text` with its secrets masked, if it has any.
    pub(super) fn free_text(&mut self, text: &str) -> Option<String> {
        let (bytes, length) = (text.as_bytes(), text.len());
        let (mut masked, mut copied) = (String::new(), 0);
        let (mut at, mut word_start) = (0, 0);
        while at < length {
            let found = match bytes[at] {
                b':' if bytes[at..].starts_with(b"://") => self.user_info(text, at + 3),
                b':' | b'=' | b'>' => self.named_value(text, at, at + 1),
                b',' if at > 0 && matches!(bytes[at - 1], b'"' | b'\'') => {
                    self.named_value(text, at, at + 1)
                }
                b'%' if bytes[at..].starts_with(b"%3D") => self.named_value(text, at, at + 3),
                b' ' if at > word_start && matches!(bytes[word_start], b'-' | b'B' | b'b') => {
                    self.next_word(text, &text[word_start..at], at + 1)
                }
                _ => None,
            };
            if matches!(bytes[at], b' ' | b'\n' | b'"' | b'\'') {
                word_start = at + 1;
            }
            at += 1;
            let mut found = found;
            while let Some((range, class)) = found {
                let value = &text[range.clone()];
                // A number that follows a quoted name is JSON, and must stay so.
                let is_number = value.parse::<f64>().is_ok() && !is_quote(bytes[range.start - 1]);
                let in_json = is_number && text[..range.start].trim_end().ends_with("\":");
                let is_count = is_number && (in_json || value.len() <= LONGEST_COUNT);
                if !(is_count && class == Class::SecretText)
                    && let Some(mask) = self.secret(value, class)
                {
                    masked.push_str(&text[copied..range.start]);
                    masked.push_str(if in_json { "0" } else { &mask });
                    copied = range.end;
                }
                // A value that stays may hold secrets of its own. Passing over a long word keeps
                // the search linear.
                if copied == range.end
                    || (value.len() > LONGEST_NAME && !value.contains([' ', '\n']))
                {
                    (at, word_start) = (range.end, range.end);
                }
                found = next_in_list(text, &range).map(|range| (range, class));
            }
        }
        (copied > 0).then(|| masked + &text[copied..])
    }

    /// The `user:password` of a URL whose authority starts at `start`.
    fn user_info(&mut self, text: &str, start: usize) -> Option<Found> {
        let ends = |byte| matches!(byte, b'/' | b'?' | b'#' | b'"' | b'<' | b'>' | ..=b' ');
        let authority = &text[start..until(text, start, ends)];
        let user_info = &authority[..authority.rfind('@').filter(|_| self.secrets)?];
        if let Some((_, password)) = user_info.split_once(':') {
            self.learn(password);
        }
        Some((start..start + user_info.len(), Class::Secret))
    }

    /// The word after `--token` or `Bearer`.
    fn next_word(&mut self, text: &str, word: &str, start: usize) -> Option<Found> {
        let range = quoted(text, start).unwrap_or_else(|| bare(text, start));
        let value = &text[range.clone()];
        let class = match word.strip_prefix("--") {
            Some(flag) if !value.starts_with('-') && !flag.contains('=') => self.classify(flag),
            None if self.secrets
                && word.eq_ignore_ascii_case("bearer")
                && (value == super::MASK || has_digit(value) || names::looks_secret(value)) =>
            {
                Class::Secret
            }
            _ => Class::Plain,
        };
        (class != Class::Plain).then_some((range, class))
    }

    /// The value after the delimiter at `delimiter..after`, if the name before it calls for that.
    fn named_value(&mut self, text: &str, delimiter: usize, after: usize) -> Option<Found> {
        let bytes = text.as_bytes();
        let name = name_before(bytes, delimiter)?;
        let before = if name.start > 0 { bytes[name.start - 1] } else { b'\n' };
        let class = match self.classify(&text[name.clone()]) {
            Class::Plain | Class::Doubtful if self.is_signed_query(before, &text[name.clone()]) => {
                Class::Secret
            }
            Class::Plain => return None,
            class => class,
        };
        let mut start = until(text, after, |byte| byte != b' ');
        let spaced = start > after;
        for wrapper in ["Some(", "String(", "["] {
            start += if text[start..].starts_with(wrapper) { wrapper.len() } else { 0 };
        }
        let lead = text[..name.start].trim_end_matches(['"', '\'', '\\']);
        let range = match (bytes[delimiter], quoted(text, start)) {
            (b'>', _) if before == b'<' => after..until(text, after, |byte| byte == b'<'),
            (b',', Some(range)) if lead.ends_with(['(', '[']) => range,
            (b'>' | b',', _) => return None,
            (_, Some(range)) => range,
            (b'%', _) => {
                let ends = |&at: &usize| ends_bare(bytes[at]) || bytes[at..].starts_with(b"%26");
                start..(start..bytes.len()).find(ends).unwrap_or(bytes.len())
            }
            _ if takes_whole_line(&text[name.clone()])
                && !text[start..].starts_with(super::HOLE_INSIDE) =>
            {
                let ends = |byte| matches!(byte, b'\r' | b'\n' | b'"' | b'\'' | b'\\' | b'&');
                start..until(text, start, ends)
            }
            (b'=', _) if !spaced => bare(text, start),
            // `token: expected a name` is prose, and `token = next()` is code.
            _ => {
                let range = bare(text, start);
                let value = &text[range.clone()];
                let is_setting = lead.trim_end_matches([' ', '\t']).bytes().last().unwrap_or(b'\n')
                    == b'\n'
                    && matches!(bytes.get(range.end), None | Some(b'\r' | b'\n'));
                let is_secret = value.len() > LONGEST_NAME
                    || has_digit(value)
                    || names::looks_secret(value)
                    || value == super::MASK;
                let is_header = bytes[delimiter] == b':' && text[name].contains('-');
                (is_setting || is_header || is_secret).then_some(range)?
            }
        };
        let value = &text[range.clone()];
        let is_constant = matches!(value, "null" | "true" | "false" | "None");
        (!is_constant && !value.starts_with(super::HOLE_INSIDE)).then_some((range, class))
    }

    /// In a query string, these short names are credentials too.
    fn is_signed_query(&self, before: u8, name: &str) -> bool {
        matches!(before, b'?' | b'&')
            && self.secrets
            && (matches!(name, "key" | "sig") || name.to_ascii_lowercase().ends_with("signature"))
            && !self.is_revealed(name)
    }
}

fn is_quote(byte: u8) -> bool {
    byte == b'"' || byte == b'\''
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether the value has blanks of its own, and so runs to the end of the line.
fn takes_whole_line(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with("authorization") || name.ends_with("cookie")
}

fn name_before(bytes: &[u8], delimiter: usize) -> Option<Range<usize>> {
    let floor = delimiter.saturating_sub(LONGEST_NAME);
    let mut end = delimiter;
    while end > floor && matches!(bytes[end - 1], b' ' | b'"' | b'\'' | b'\\' | b']') {
        end -= 1;
    }
    let mut start = end;
    while start > floor
        && matches!(bytes[start - 1], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' | b'%')
    {
        start -= 1;
    }
    (start < end).then_some(start..end)
}

/// The offset of the first byte from `start` on that `ends` accepts, or the end of the text.
fn until(text: &str, start: usize, ends: fn(u8) -> bool) -> usize {
    let (bytes, mut at) = (text.as_bytes(), start);
    while at < bytes.len() && !ends(bytes[at]) {
        at += 1;
    }
    at
}

fn bare(text: &str, start: usize) -> Range<usize> {
    start..until(text, start, ends_bare)
}

fn ends_bare(byte: u8) -> bool {
    byte <= b' ' || b"&;,\"'(){}[]<>\\".contains(&byte)
}

/// The inside of the quotes that open at `start`. They may be escaped, as in JSON within JSON.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let open = until(text, start, |byte| byte != b'\\');
    let quote = bytes.get(open).copied().filter(|&byte| is_quote(byte))?;
    let (mut at, mut backslashes) = (open + 1, 0);
    while at < bytes.len() && bytes[at] != b'\n' {
        // The closing quote is escaped as the opening one is, after any escaped backslashes.
        if bytes[at] == quote && backslashes % (2 * (open - start + 1)) == open - start {
            return Some(open + 1..at - (open - start));
        }
        backslashes = if bytes[at] == b'\\' { backslashes + 1 } else { 0 };
        at += 1;
    }
    Some(open + 1..at)
}

/// The string after `item` in `["a", "b"]`. In an object the next string is a name instead.
fn next_in_list(text: &str, item: &Range<usize>) -> Option<Range<usize>> {
    let rest = text[item.end..].strip_prefix("\",")?.trim_start_matches(' ');
    let next = quoted(text, text.len() - rest.len())?;
    matches!(text.as_bytes().get(next.end + 1), Some(b',' | b']')).then_some(next)
}
