//! JSON text as a flat list of byte ranges.
//!
//! Envelopes and traces need each value's text as it was written, repeated names, and numbers that
//! read the same whichever features of serde_json a build turns on. They only look at most values,
//! and the tree of [`crate::json`] can cost as much as all the rest of reading them, so nothing is
//! copied here until it is asked for. The loops are plain, since tests run them unoptimised.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::{Map, Number, Value};

/// The type of a JSON value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

#[derive(Clone, Copy)]
struct Node {
    of_type: Type,
    escaped: bool,
    start: usize,
    end: usize,
    /// The index of the first node that is not inside this one.
    next: usize,
}

/// Why a text is not JSON.
pub(crate) struct Malformed {
    pub(crate) offset: usize,
    pub(crate) cause: &'static str,
}

/// The cause given for a text that stops before its value does.
pub(crate) const ENDS_EARLY: &str = "the text ends inside a value";
/// The cause given for a text that is nested past the limit.
pub(crate) const TOO_DEEP: &str = "arrays and objects are nested too deeply";

/// One JSON value. The nodes are in the order of the text, with each name before its value.
pub(crate) struct Tape<'a> {
    text: &'a str,
    nodes: Vec<Node>,
    /// Where white space first stands between tokens.
    #[cfg_attr(not(feature = "effects"), expect(dead_code))]
    pub(crate) first_space: Option<usize>,
}

impl<'a> Tape<'a> {
    /// Reads RFC 8259 with at most `levels` of nesting. A lone surrogate is an error.
    pub(crate) fn parse(text: &'a str, levels: usize) -> Result<Self, Malformed> {
        let nodes = Vec::with_capacity(64);
        let mut scanner = Scanner { bytes: text.as_bytes(), at: 0, nodes, first_space: None };
        scanner.value(levels)?;
        scanner.peek();
        if scanner.at < text.len() {
            return Err(scanner.malformed("more follows the value"));
        }
        Ok(Self { text, nodes: scanner.nodes, first_space: scanner.first_space })
    }

    pub(crate) fn root(&self) -> Json<'_> {
        Json { text: self.text, nodes: &self.nodes, index: 0 }
    }
}

struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
    nodes: Vec<Node>,
    first_space: Option<usize>,
}

impl Scanner<'_> {
    /// The byte under the cursor, or 0 past the end.
    fn byte(&self) -> u8 {
        if self.at < self.bytes.len() { self.bytes[self.at] } else { 0 }
    }

    /// As [`Self::byte`], after passing white space.
    fn peek(&mut self) -> u8 {
        loop {
            match self.byte() {
                b' ' | b'\n' | b'\r' | b'\t' => {
                    if self.first_space.is_none() {
                        self.first_space = Some(self.at);
                    }
                    self.at += 1;
                }
                byte => return byte,
            }
        }
    }

    fn malformed(&self, cause: &'static str) -> Malformed {
        match self.at < self.bytes.len() {
            true => Malformed { offset: self.at, cause },
            false => Malformed { offset: self.bytes.len(), cause: ENDS_EARLY },
        }
    }

    fn push(&mut self, of_type: Type, start: usize, escaped: bool) {
        let next = self.nodes.len() + 1;
        self.nodes.push(Node { of_type, escaped, start, end: self.at, next });
    }

    fn value(&mut self, levels: usize) -> Result<(), Malformed> {
        match self.peek() {
            b'"' => self.string(),
            b'{' | b'[' if levels == 0 => Err(self.malformed(TOO_DEEP)),
            b'{' => self.container(Type::Object, b'}', levels - 1),
            b'[' => self.container(Type::Array, b']', levels - 1),
            b'-' | b'0'..=b'9' => self.number(),
            b't' => self.word(b"true", Type::Boolean),
            b'f' => self.word(b"false", Type::Boolean),
            _ => self.word(b"null", Type::Null),
        }
    }

    fn container(&mut self, of_type: Type, close: u8, levels: usize) -> Result<(), Malformed> {
        let index = self.nodes.len();
        self.push(of_type, self.at, false);
        self.at += 1;
        let mut more = self.peek() != close;
        while more {
            if close == b'}' {
                if self.peek() != b'"' {
                    return Err(self.malformed("expected a name in double quotes"));
                }
                self.string()?;
                if self.peek() != b':' {
                    return Err(self.malformed("expected `:`"));
                }
                self.at += 1;
            }
            self.value(levels)?;
            match self.peek() {
                b',' => self.at += 1,
                byte if byte == close => more = false,
                _ => return Err(self.malformed("expected `,` or a closing bracket")),
            }
        }
        self.at += 1;
        let next = self.nodes.len();
        let node = &mut self.nodes[index];
        (node.end, node.next) = (self.at, next);
        Ok(())
    }

    fn word(&mut self, word: &[u8], of_type: Type) -> Result<(), Malformed> {
        let start = self.at;
        while self.at - start < word.len() {
            if self.byte() != word[self.at - start] {
                return Err(self.malformed("expected a value"));
            }
            self.at += 1;
        }
        self.push(of_type, start, false);
        Ok(())
    }

    fn number(&mut self) -> Result<(), Malformed> {
        let start = self.at;
        self.at += usize::from(self.byte() == b'-');
        match self.byte() {
            b'0' => self.at += 1,
            _ => self.digits()?,
        }
        if self.byte() == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if let b'e' | b'E' = self.byte() {
            self.at += 1;
            self.at += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits()?;
        }
        self.push(Type::Number, start, false);
        Ok(())
    }

    fn digits(&mut self) -> Result<(), Malformed> {
        let start = self.at;
        while let b'0'..=b'9' = self.byte() {
            self.at += 1;
        }
        if self.at == start { Err(self.malformed("expected a digit")) } else { Ok(()) }
    }

    fn string(&mut self) -> Result<(), Malformed> {
        let (bytes, start, mut escaped) = (self.bytes, self.at, false);
        let (mut at, length) = (start + 1, bytes.len());
        while at < length {
            match bytes[at] {
                b'"' => {
                    self.at = at + 1;
                    self.push(Type::String, start, escaped);
                    return Ok(());
                }
                b'\\' => match escape(bytes, at) {
                    Some((_, next)) => (at, escaped) = (next, true),
                    None if !bytes[at..].contains(&b'"') => at = length,
                    None => {
                        return Err(Malformed { offset: at, cause: "this escape is not valid" });
                    }
                },
                0..0x20 => break,
                _ => at += 1,
            }
        }
        self.at = at;
        Err(self.malformed("a control character in a string must be escaped"))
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

/// A value on a tape.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    text: &'a str,
    nodes: &'a [Node],
    index: usize,
}

impl<'a> Json<'a> {
    pub(crate) fn is(self, of_type: Type) -> bool {
        self.nodes[self.index].of_type as u8 == of_type as u8
    }

    /// Where the value is in the text.
    pub(crate) fn range(self) -> Range<usize> {
        self.nodes[self.index].start..self.nodes[self.index].end
    }

    /// The value as it was written.
    pub(crate) fn text(self) -> &'a str {
        &self.text[self.range()]
    }

    pub(crate) fn boolean(self) -> Option<bool> {
        self.is(Type::Boolean).then(|| self.text() == "true")
    }

    pub(crate) fn string(self) -> Option<Cow<'a, str>> {
        if self.is(Type::String) { Some(self.unescaped()) } else { None }
    }

    fn unescaped(self) -> Cow<'a, str> {
        let node = &self.nodes[self.index];
        let inside = &self.text[node.start + 1..node.end - 1];
        if !node.escaped {
            return Cow::Borrowed(inside);
        }
        let (bytes, mut text) = (inside.as_bytes(), String::with_capacity(inside.len()));
        let (mut copied, mut at) = (0, 0);
        while at < bytes.len() {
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

    /// The items of an array; or the names and values of an object, by turns.
    pub(crate) fn items(self) -> Items<'a> {
        Items { at: Self { index: self.index + 1, ..self }, end: self.nodes[self.index].next }
    }

    /// The members of an object. Any other value has none.
    pub(crate) fn members(self) -> Members<'a> {
        let mut items = self.items();
        if !self.is(Type::Object) {
            items.end = 0;
        }
        Members(items)
    }

    pub(crate) fn to_value(self) -> Value {
        match self.nodes[self.index].of_type {
            Type::Null => Value::Null,
            Type::Boolean => Value::Bool(self.text() == "true"),
            Type::Number => number(self.text()),
            Type::String => Value::String(self.unescaped().into_owned()),
            Type::Array => Value::Array(self.items().map(Self::to_value).collect()),
            Type::Object => {
                let mut map = Map::new();
                for (name, value) in self.members() {
                    map.insert(name.into_owned(), value.to_value());
                }
                Value::Object(map)
            }
        }
    }
}

/// An integer if it fits 64 bits, or else the nearest float. One that no float holds is null.
fn number(text: &str) -> Value {
    if let Ok(integer) = text.parse::<u64>() {
        return integer.into();
    }
    match text.parse::<i64>() {
        Ok(integer) if integer != 0 => integer.into(),
        _ => text.parse().ok().and_then(Number::from_f64).map_or(Value::Null, Value::Number),
    }
}

pub(crate) struct Items<'a> {
    at: Json<'a>,
    end: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Json<'a>;

    fn next(&mut self) -> Option<Json<'a>> {
        let item = self.at;
        if item.index >= self.end {
            return None;
        }
        self.at.index = item.nodes[item.index].next;
        Some(item)
    }
}

pub(crate) struct Members<'a>(Items<'a>);

impl<'a> Iterator for Members<'a> {
    type Item = (Cow<'a, str>, Json<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        match (self.0.next(), self.0.next()) {
            (Some(name), Some(value)) => Some((name.unescaped(), value)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_serde_json_on_damaged_texts() {
        let sample =
            r#"{"a":[1,-20,0.5,2E+3,true,false,null,{}],"\u00e9\n":"x\ud83d\ude00\/é", "b" :[ ]}"#;
        let alphabet: Vec<char> = "{}[]\",:\\ \n01.-eEudnt".chars().collect();
        let mut random = fastrand::Rng::with_seed(7);
        let mut accepted = 0;
        for _ in 0..5000 {
            let mut characters: Vec<char> = sample.chars().collect();
            let at = random.usize(..characters.len());
            match random.u8(..3) {
                0 => drop(characters.remove(at)),
                1 => characters[at] = alphabet[random.usize(..alphabet.len())],
                _ => characters.truncate(at),
            }
            let text = String::from_iter(characters);
            let ours = Tape::parse(&text, 9).ok().map(|tape| tape.root().to_value());
            let theirs = serde_json::from_str::<Value>(&text).ok();
            assert_eq!(ours.is_some(), theirs.is_some(), "{text}");
            let strings = |value: &Option<Value>| value.as_ref().map(|value| value["é\n"].clone());
            assert_eq!(strings(&ours), strings(&theirs), "{text}");
            accepted += usize::from(ours.is_some());
        }
        assert!(accepted > 100);
    }

    #[test]
    fn a_text_cut_anywhere_ends_early() {
        let text = r#"{"a":[1.5e3,true,"\ud83d\ude00\n"]}"#;
        for end in 0..text.len() {
            assert_eq!(Tape::parse(&text[..end], 9).err().unwrap().cause, ENDS_EARLY, "{end}");
        }
    }

    #[test]
    fn endless_nesting_is_refused() {
        assert_eq!(Tape::parse(&"[".repeat(1 << 20), 128).err().unwrap().cause, TOO_DEEP);
    }
}
