//! Reads strict JSON, keeping offsets.

use std::collections::HashMap;

use super::{Json, Kind, Member};
use crate::source::{Source, SpecError};

/// How deep arrays and objects may nest.
pub const MAX_DEPTH: usize = 256;

/// How many values a text may hold. In memory, each takes many times the bytes of its text.
const MAX_VALUES: usize = 16_000_000;

/// The offset of a fault, and its cause.
type Fault = (usize, String);

impl Json {
    /// Reads a whole source. A key that an object has twice is an error.
    pub fn parse(source: &Source) -> Result<Self, SpecError> {
        Self::parse_text(source.text()).map_err(|(offset, cause)| source.error(offset, cause))
    }

    /// Reads a text, or gives the offset of the first fault and its cause.
    pub fn parse_text(text: &str) -> Result<Self, (usize, String)> {
        let mut reader = Reader { text, bytes: text.as_bytes(), at: 0, values: 0 };
        let value = reader.value(0)?;
        reader.skip_blanks();
        if reader.at < text.len() { Err(reader.expected("the end of the JSON")) } else { Ok(value) }
    }
}

/// Loops here index bytes by hand, since macros and tests run this code unoptimised.
struct Reader<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
    values: usize,
}

impl Reader<'_> {
    fn value(&mut self, depth: usize) -> Result<Json, Fault> {
        let first = self.skip_blanks();
        let start = self.at;
        self.values += 1;
        let kind = match first {
            _ if self.values > MAX_VALUES => {
                return Err((
                    start,
                    format!("the JSON has more than the limit of {MAX_VALUES} values"),
                ));
            }
            b'"' => Kind::String(self.string()?),
            b'[' | b'{' if depth == MAX_DEPTH => {
                return Err((
                    start,
                    format!("the JSON nests past the limit of {MAX_DEPTH} levels"),
                ));
            }
            b'[' => self.array(depth + 1)?,
            b'{' => self.object(depth + 1)?,
            b'-' | b'0'..=b'9' => self.number()?,
            _ if self.word("true") => Kind::Bool(true),
            _ if self.word("false") => Kind::Bool(false),
            _ if self.word("null") => Kind::Null,
            _ => return Err(self.expected("a JSON value")),
        };
        Ok(Json { start, end: self.at, kind })
    }

    fn array(&mut self, depth: usize) -> Result<Kind, Fault> {
        let mut items = Vec::new();
        while self.another(items.is_empty(), b']')? {
            items.push(self.value(depth)?);
        }
        Ok(Kind::Array(items))
    }

    fn object(&mut self, depth: usize) -> Result<Kind, Fault> {
        let mut members = Vec::new();
        while self.another(members.is_empty(), b'}')? {
            let start = self.at;
            if self.peek() != b'"' {
                return Err(self.expected("a key in double quotes"));
            }
            let key = self.string()?;
            if self.skip_blanks() != b':' {
                return Err(self.expected("`:`"));
            }
            self.at += 1;
            members.push(Member { key, start, value: self.value(depth)? });
        }
        match repeated(&members) {
            Some(Member { key, start, .. }) => {
                Err((*start, format!("the key `{key}` is given twice; remove one")))
            }
            None => Ok(Kind::Object(members)),
        }
    }

    /// Steps over the opening bracket or a comma to the next entry, or else over `close`.
    fn another(&mut self, first: bool, close: u8) -> Result<bool, Fault> {
        self.at += usize::from(first);
        let next = self.skip_blanks();
        if next == close {
            self.at += 1;
            return Ok(false);
        }
        if !first {
            if next != b',' {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
            let comma = self.at;
            self.at += 1;
            if self.skip_blanks() == close {
                return Err((comma, "JSON allows no comma after the last entry; remove it".into()));
            }
        }
        Ok(true)
    }

    fn string(&mut self) -> Result<String, Fault> {
        let (bytes, start) = (self.bytes, self.at);
        let (mut at, mut escaped) = (start + 1, false);
        while at < bytes.len() && bytes[at] != b'"' {
            match bytes[at] {
                b'\\' => (at, escaped) = (at + 2, true),
                b'\n' => break,
                ..b' ' => return Err((at, "a control character must be escaped in JSON".into())),
                _ => at += 1,
            }
        }
        if at >= bytes.len() || bytes[at] != b'"' {
            return Err((start, "this string does not end on its line; add `\"`".into()));
        }
        self.at = at + 1;
        if !escaped {
            return Ok(self.text[start + 1..at].to_owned());
        }
        serde_json::from_str(&self.text[start..=at]).map_err(|error| {
            let cause = "this is not an escape of JSON; write a backslash as `\\\\`";
            (start + error.column().saturating_sub(1), cause.into())
        })
    }

    fn number(&mut self) -> Result<Kind, Fault> {
        let start = self.at;
        self.word("-");
        if !self.word("0") {
            self.digits()?;
        }
        if self.word(".") {
            self.digits()?;
        }
        if matches!(self.peek(), b'e' | b'E') {
            self.at += 1;
            self.at += usize::from(matches!(self.peek(), b'+' | b'-'));
            self.digits()?;
        }
        Ok(Kind::Number(self.text[start..self.at].to_owned()))
    }

    fn digits(&mut self) -> Result<(), Fault> {
        let start = self.at;
        while self.peek().is_ascii_digit() {
            self.at += 1;
        }
        if self.at > start { Ok(()) } else { Err(self.expected("a digit")) }
    }

    fn word(&mut self, word: &str) -> bool {
        let found = self.bytes[self.at..].starts_with(word.as_bytes());
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// The next byte, or 0 at the end.
    fn peek(&self) -> u8 {
        if self.at < self.bytes.len() { self.bytes[self.at] } else { 0 }
    }

    /// Gives the first byte that is not blank.
    fn skip_blanks(&mut self) -> u8 {
        loop {
            match self.peek() {
                b' ' | b'\n' | b'\t' | b'\r' => self.at += 1,
                byte => return byte,
            }
        }
    }

    fn expected(&self, what: &str) -> Fault {
        let cause = match self.text[self.at..].chars().next() {
            Some(found) => format!("expected {what}, found `{found}`"),
            None => format!("expected {what}, but the text ends"),
        };
        (self.at, cause)
    }
}

/// The first member whose key an earlier one has.
fn repeated(members: &[Member]) -> Option<&Member> {
    let mut seen: HashMap<&str, usize> = HashMap::new();
    let few = members.len() <= 16;
    for (index, member) in members.iter().enumerate() {
        if !few && seen.insert(&member.key, index).is_some() {
            return Some(member);
        }
        let mut earlier = if few { index } else { 0 };
        while earlier > 0 {
            earlier -= 1;
            if members[earlier].key == member.key {
                return Some(member);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn fault(text: &str) -> String {
        let error = Json::parse(&Source::new("a", text)).unwrap_err();
        let place = error.place().unwrap();
        format!("{}:{} {}", place.line, place.column, error.message())
    }

    #[test]
    fn faults_have_a_place_and_a_cause() {
        assert_eq!(fault("[1,\n 2,]"), "2:3 JSON allows no comma after the last entry; remove it");
        assert_eq!(fault("{\"a\": 1 \"b\"}"), "1:9 expected `,` or `}`, found `\"`");
        assert_eq!(fault("{\"a\":1,\"a\":2}"), "1:8 the key `a` is given twice; remove one");
        assert_eq!(fault("[\"é\n\"]"), "1:2 this string does not end on its line; add `\"`");
        assert_eq!(fault(""), "1:1 expected a JSON value, but the text ends");
        assert!(fault(r#"["a\d"]"#).starts_with("1:5 this is not an escape"));
    }

    #[test]
    fn a_key_repeated_in_a_large_object_is_found() {
        let keys: String = (0..50).map(|key| format!("\"{key}\":0,")).collect();
        assert!(fault(&format!("{{{keys}\"7\":1}}")).contains("the key `7` is given twice"));
    }

    #[test]
    fn nesting_past_the_limit_is_refused() {
        assert!(fault(&"[".repeat(1_000_000)).ends_with("the limit of 256 levels"));
    }

    #[test]
    fn values_past_the_limit_are_refused() {
        let text = "[1, 2]";
        let read = |values| Reader { text, bytes: text.as_bytes(), at: 0, values }.value(0);
        assert!(read(MAX_VALUES - 3).is_ok());
        assert!(read(MAX_VALUES - 2).unwrap_err().1.ends_with("the limit of 16000000 values"));
    }

    #[test]
    fn accepts_what_serde_json_accepts_and_nothing_else() {
        let pieces = [
            "[", "]", "{", "}", ",", ":", "\"", "\"k\":", "\\", "\\u00e9", "\\ud800", "é", "0",
            "1", "-", ".", "e", "+", " ", "\n", "\t", "true", "null", "\0",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for _ in 0..40_000 {
            let text: String =
                (0..random.usize(1..5)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            for text in [format!("[{text}]"), format!("{{{text}}}"), text] {
                let ours = Json::parse_text(&text).ok().map(|json| Value::from(&json));
                assert_eq!(ours, serde_json::from_str(&text).ok(), "{text:?}");
                accepted += usize::from(ours.is_some());
            }
        }
        assert!(accepted > 1000);
    }
}
