//! The one JSON scanner. It checks RFC 8259 and notes where each value is, and copies nothing.
//!
//! The tree of [`Json`](super::Json) is built from its tape. Envelopes and traces read the tape in
//! place, since they only look at most values. Loops index bytes by hand, since macros and tests
//! run this code unoptimised.

use std::borrow::Cow;

/// How many values and keys a text may hold. In memory, each takes many times the bytes of its text.
const MAX_NODES: usize = 16_000_000;

/// The type of a JSON value.
#[derive(Clone, Copy)]
pub(crate) enum Type {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

/// A value or a key.
pub(super) struct Node {
    pub(super) of_type: Type,
    escaped: bool,
    pub(super) start: usize,
    pub(super) end: usize,
    /// The index of the first node that is not inside this one.
    pub(super) next: usize,
}

/// Why a text is not JSON.
pub(crate) struct Malformed {
    pub(crate) offset: usize,
    pub(crate) cause: String,
    /// Whether the text stops before its value does.
    #[cfg_attr(not(any(feature = "effects", test)), expect(dead_code))]
    pub(crate) ends_early: bool,
}

/// One JSON value. The nodes are in the order of the text, with each key before its value.
pub(crate) struct Tape<'a> {
    pub(super) text: &'a str,
    pub(super) nodes: Vec<Node>,
    /// Where white space first stands between tokens.
    pub(crate) first_space: Option<usize>,
}

impl<'a> Tape<'a> {
    /// Reads a text with at most `levels` of nesting. A lone surrogate is an error.
    pub(crate) fn parse(text: &'a str, levels: usize) -> Result<Self, Malformed> {
        Self::parse_within(text, levels, MAX_NODES)
    }

    fn parse_within(text: &'a str, levels: usize, most: usize) -> Result<Self, Malformed> {
        let tape = Self { text, nodes: Vec::with_capacity(64), first_space: None };
        let (bytes, length) = (text.as_bytes(), text.len());
        let mut scanner =
            Scanner { tape, bytes, length, at: 0, count: 0, most, levels, fault: None };
        if scanner.value(0) {
            scanner.peek();
            if scanner.at < length {
                scanner.expected("the end of the JSON");
            }
        }
        match scanner.fault {
            None => Ok(scanner.tape),
            Some(fault) => Err(fault),
        }
    }
}

/// Each step gives false once it has set `fault`: unoptimised, a `?` costs two calls.
struct Scanner<'a> {
    tape: Tape<'a>,
    bytes: &'a [u8],
    length: usize,
    at: usize,
    count: usize,
    most: usize,
    levels: usize,
    fault: Option<Malformed>,
}

impl Scanner<'_> {
    /// The byte under the cursor, or 0 past the end.
    fn byte(&self) -> u8 {
        if self.at < self.length { self.bytes[self.at] } else { 0 }
    }

    /// As [`Self::byte`], after passing white space.
    fn peek(&mut self) -> u8 {
        while self.at < self.length {
            match self.bytes[self.at] {
                b' ' | b'\n' | b'\r' | b'\t' => {
                    self.tape.first_space.get_or_insert(self.at);
                    self.at += 1;
                }
                byte => return byte,
            }
        }
        0
    }

    fn refuse(&mut self, offset: usize, cause: &str) -> bool {
        let ends_early = self.at >= self.length;
        self.fault = Some(Malformed { offset, cause: cause.to_owned(), ends_early });
        false
    }

    fn expected(&mut self, what: &str) -> bool {
        let cause = match self.tape.text[self.at..].chars().next() {
            Some(found) => format!("expected {what}, found `{found}`"),
            None => format!("expected {what}, but the text ends"),
        };
        self.refuse(self.at, &cause)
    }

    fn push(&mut self, of_type: Type, start: usize, escaped: bool) -> bool {
        self.count += 1;
        self.tape.nodes.push(Node { of_type, escaped, start, end: self.at, next: self.count });
        self.count <= self.most
            || self.refuse(
                start,
                &format!("the JSON has more than the limit of {} values and keys", self.most),
            )
    }

    fn value(&mut self, depth: usize) -> bool {
        match self.peek() {
            b'"' => self.string(),
            b'{' | b'[' if depth == self.levels => {
                self.refuse(self.at, &format!("the JSON nests past the limit of {depth} levels"))
            }
            b'{' => self.container(Type::Object, b'}', depth + 1),
            b'[' => self.container(Type::Array, b']', depth + 1),
            b'-' | b'0'..=b'9' => self.number(),
            b't' => self.word(b"true", Type::Boolean),
            b'f' => self.word(b"false", Type::Boolean),
            _ => self.word(b"null", Type::Null),
        }
    }

    fn container(&mut self, of_type: Type, close: u8, depth: usize) -> bool {
        let index = self.count;
        if !self.push(of_type, self.at, false) {
            return false;
        }
        self.at += 1;
        let mut next = self.peek();
        while next != close {
            if (close == b'}' && !self.key(next)) || !self.value(depth) {
                return false;
            }
            next = self.peek();
            if next == b',' {
                let comma = self.at;
                self.at += 1;
                next = self.peek();
                if next == close {
                    return self
                        .refuse(comma, "JSON allows no comma after the last entry; remove it");
                }
            } else if next != close {
                return self.expected(&format!("`,` or `{}`", char::from(close)));
            }
        }
        self.at += 1;
        let node = &mut self.tape.nodes[index];
        (node.end, node.next) = (self.at, self.count);
        true
    }

    /// A key, whose first byte is `first`, and its colon.
    fn key(&mut self, first: u8) -> bool {
        if first != b'"' {
            return self.expected("a key in double quotes");
        }
        let has_colon = self.string() && (self.peek() == b':' || self.expected("`:`"));
        self.at += 1;
        has_colon
    }

    fn word(&mut self, word: &[u8], of_type: Type) -> bool {
        let (start, end) = (self.at, self.at + word.len());
        while self.at < end && self.at < self.length && self.bytes[self.at] == word[self.at - start]
        {
            self.at += 1;
        }
        if self.at == end {
            return self.push(of_type, start, false);
        }
        if self.at < self.length {
            self.at = start;
        }
        self.expected("a JSON value")
    }

    fn number(&mut self) -> bool {
        let start = self.at;
        self.at += (self.byte() == b'-') as usize;
        if self.byte() == b'0' {
            self.at += 1;
        } else if !self.digits() {
            return false;
        }
        if self.byte() == b'.' {
            self.at += 1;
            if !self.digits() {
                return false;
            }
        }
        if let b'e' | b'E' = self.byte() {
            self.at += 1;
            self.at += matches!(self.byte(), b'+' | b'-') as usize;
            if !self.digits() {
                return false;
            }
        }
        self.push(Type::Number, start, false)
    }

    fn digits(&mut self) -> bool {
        let start = self.at;
        while let b'0'..=b'9' = self.byte() {
            self.at += 1;
        }
        self.at > start || self.expected("a digit")
    }

    fn string(&mut self) -> bool {
        let (bytes, length, start) = (self.bytes, self.length, self.at);
        let (mut at, mut escaped) = (start + 1, false);
        while at < length {
            match bytes[at] {
                b'"' => {
                    self.at = at + 1;
                    return self.push(Type::String, start, escaped);
                }
                b'\\' => match escape(bytes, at) {
                    Some((_, next)) => (at, escaped) = (next, true),
                    None if !bytes[at..].contains(&b'"') => at = length,
                    None if code_unit(bytes, at).is_some() => {
                        return self.refuse(
                            at + 1,
                            "this is half of a surrogate pair, and so no character",
                        );
                    }
                    None => {
                        return self.refuse(
                            at + 1,
                            "this is not an escape of JSON; write a backslash as `\\\\`",
                        );
                    }
                },
                b' '.. => at += 1,
                b'\n' => break,
                _ => return self.refuse(at, "a control character must be escaped in JSON"),
            }
        }
        self.at = at;
        self.refuse(start, "this string does not end on its line; add `\"`")
    }
}

impl Node {
    /// The text of a string, whose tape is of `text`.
    pub(super) fn unescaped<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let inside = &text[self.start + 1..self.end - 1];
        if !self.escaped {
            return Cow::Borrowed(inside);
        }
        let (bytes, length) = (inside.as_bytes(), inside.len());
        let (mut text, mut copied, mut at) = (String::with_capacity(length), 0, 0);
        while at < length {
            if bytes[at] == b'\\'
                && let Some((character, next)) = escape(bytes, at)
            {
                text.push_str(&inside[copied..at]);
                text.push(character);
                (copied, at) = (next, next);
            } else {
                at += 1;
            }
        }
        text.push_str(&inside[copied..]);
        Cow::Owned(text)
    }
}

/// The character that the backslash at `at` stands for, and where its escape ends.
fn escape(bytes: &[u8], at: usize) -> Option<(char, usize)> {
    let character = match *bytes.get(at + 1)? {
        byte @ (b'"' | b'\\' | b'/') => byte as char,
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let high = code_unit(bytes, at)?;
            if let Some(character) = char::from_u32(high.into()) {
                return Some((character, at + 6));
            }
            let pair = [high, code_unit(bytes, at + 6)?];
            return Some((char::decode_utf16(pair).next()?.ok()?, at + 12));
        }
    };
    Some((character, at + 2))
}

fn code_unit(bytes: &[u8], at: usize) -> Option<u16> {
    let [b'\\', b'u', digits @ ..] = bytes.get(at..at + 6)? else { return None };
    let mut unit = 0;
    for &digit in digits {
        unit = unit * 16 + (digit as char).to_digit(16)? as u16;
    }
    Some(unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_cut_anywhere_ends_early() {
        let text = r#"{"a":[1.5e3,true,"\ud83d\ude00\n"]}"#;
        for end in 0..text.len() {
            assert!(Tape::parse(&text[..end], 9).err().unwrap().ends_early, "{end}");
        }
        assert!(!Tape::parse("[1}", 9).err().unwrap().ends_early);
    }

    #[test]
    fn values_past_the_limit_are_refused() {
        assert!(Tape::parse_within("[1, 2]", 9, 3).is_ok());
        assert!(
            Tape::parse_within("[1, 2]", 9, 2)
                .err()
                .unwrap()
                .cause
                .contains("the limit of 2 values")
        );
    }
}
