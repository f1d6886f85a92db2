//! JSON as it was written: with its places, its order of keys and every digit of its numbers.
//! `serde_json::Value` keeps none of these without features that would change the program under
//! test.

mod decimal;
mod difference;
mod parse;
pub(crate) mod tape;
#[cfg(any(feature = "effects", feature = "envelope"))]
pub(crate) mod view;

use std::fmt::{self, Write};

use serde_json::Value;

pub use decimal::Decimal;
pub use difference::{Difference, difference};
pub use parse::MAX_DEPTH;

/// A JSON value. It displays as compact JSON, or indented with `{:#}`.
#[derive(Clone)]
pub struct Json {
    /// The byte offset at which the value starts in its text; 0 if it was built in code.
    pub start: usize,
    /// The byte offset just past the value.
    pub end: usize,
    /// The value itself.
    pub kind: Kind,
}

/// What a [`Json`] holds.
#[derive(Clone)]
pub enum Kind {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, as it was spelt.
    Number(String),
    /// A string.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object, whose keys are distinct.
    Object(Vec<Member>),
}

/// A key of an object, and its value.
#[derive(Clone)]
pub struct Member {
    /// The key.
    pub key: String,
    /// The byte offset of the key.
    pub start: usize,
    /// The value.
    pub value: Json,
}

impl Json {
    /// A value that is in no text.
    pub fn new(kind: Kind) -> Self {
        Self { start: 0, end: 0, kind }
    }

    /// A string.
    pub fn string(text: &str) -> Self {
        Self::new(Kind::String(text.to_owned()))
    }

    /// A whole number.
    pub fn count(count: usize) -> Self {
        Self::new(Kind::Number(count.to_string()))
    }

    /// An array.
    pub fn array(items: Vec<Self>) -> Self {
        Self::new(Kind::Array(items))
    }

    /// An object with no keys yet.
    pub fn object() -> Self {
        Self::new(Kind::Object(Vec::new()))
    }

    /// Adds a key that this object does not have.
    #[must_use]
    pub fn with(mut self, key: &str, value: Self) -> Self {
        if let Kind::Object(members) = &mut self.kind {
            members.push(Member { key: key.to_owned(), start: 0, value });
        }
        self
    }

    /// The value of a key, if this is an object that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        for member in self.members()? {
            if member.key == key {
                return Some(&member.value);
            }
        }
        None
    }

    /// The value that a JSON pointer such as `/tests/0/id` names.
    pub fn pointer(&self, pointer: &str) -> Option<&Self> {
        let (mut value, mut rest) = (self, pointer);
        while !rest.is_empty() {
            let index = value.follow(&mut rest)?;
            value = value
                .items()
                .map_or_else(|| Some(&value.members()?[index].value), |items| items.get(index))?;
        }
        Some(value)
    }

    /// As [`pointer`](Self::pointer), to change the value.
    pub fn pointer_mut(&mut self, mut pointer: &str) -> Option<&mut Self> {
        if pointer.is_empty() {
            return Some(self);
        }
        let index = self.follow(&mut pointer)?;
        match &mut self.kind {
            Kind::Array(items) => items.get_mut(index)?.pointer_mut(pointer),
            Kind::Object(members) => members[index].value.pointer_mut(pointer),
            _ => None,
        }
    }

    /// Takes the first step off a pointer, and gives the index of the item or member that it names.
    fn follow(&self, pointer: &mut &str) -> Option<usize> {
        let steps = pointer.strip_prefix('/')?;
        let (step, rest) = steps.split_at(steps.find('/').unwrap_or(steps.len()));
        *pointer = rest;
        let Some(members) = self.members() else { return step.parse().ok() };
        let key = step.replace("~1", "/").replace("~0", "~");
        members.iter().position(|member| member.key == key)
    }

    /// The step of a pointer that leads to `key`.
    pub fn step(key: &str) -> String {
        format!("/{}", key.replace('~', "~0").replace('/', "~1"))
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    /// The value, if this is a whole number that fits.
    pub fn as_u64(&self) -> Option<u64> {
        if let Kind::Number(text) = &self.kind { text.parse().ok() } else { None }
    }

    /// The items, if this is an array.
    pub fn items(&self) -> Option<&[Self]> {
        if let Kind::Array(items) = &self.kind { Some(items) } else { None }
    }

    /// The members in their written order, if this is an object.
    pub fn members(&self) -> Option<&[Member]> {
        if let Kind::Object(members) = &self.kind { Some(members) } else { None }
    }

    /// The text of a string, or else the value as JSON.
    pub fn to_text(&self) -> String {
        self.as_str().map_or_else(|| self.to_string(), str::to_owned)
    }

    /// Appends the value: compact, or over several lines from a depth of indentation.
    pub fn write(&self, out: &mut String, depth: Option<usize>) {
        let inner = depth.map(|depth| depth + 1);
        let (close, length) = match &self.kind {
            Kind::Null => return out.push_str("null"),
            Kind::Bool(value) => return out.push_str(if *value { "true" } else { "false" }),
            Kind::Number(text) => return out.push_str(text),
            Kind::String(text) => return write_string(out, text),
            Kind::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    separate(out, index > 0, inner);
                    item.write(out, inner);
                }
                (']', items.len())
            }
            Kind::Object(members) => {
                out.push('{');
                for (index, member) in members.iter().enumerate() {
                    separate(out, index > 0, inner);
                    write_string(out, &member.key);
                    out.push_str(if depth.is_some() { ": " } else { ":" });
                    member.value.write(out, inner);
                }
                ('}', members.len())
            }
        };
        if length > 0 {
            separate(out, false, depth);
        }
        out.push(close);
    }
}

fn separate(out: &mut String, comma: bool, depth: Option<usize>) {
    if comma {
        out.push(',');
    }
    if let Some(depth) = depth {
        let _ = write!(out, "\n{:1$}", "", depth * 2);
    }
}

/// Appends a JSON string. It also escapes what YAML forbids or takes for a line break, and what a
/// terminal would obey, so the same text serves in all three.
pub fn write_string(out: &mut String, text: &str) {
    out.push('"');
    let bytes = text.as_bytes();
    let (mut plain_from, mut at) = (0, 0);
    while at < bytes.len() {
        if !matches!(bytes[at], ..b' ' | b'"' | b'\\' | 0x7f | 0xc2 | 0xe2 | 0xef) {
            at += 1;
            continue;
        }
        out.push_str(&text[plain_from..at]);
        let character = text[at..].chars().next().unwrap_or_default();
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            ..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                let _ = write!(out, "\\u{:04x}", u32::from(character));
            }
            _ => out.push(character),
        }
        at += character.len_utf8();
        plain_from = at;
    }
    out.push_str(&text[plain_from..]);
    out.push('"');
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        Self::new(match value {
            Value::Null => Kind::Null,
            Value::Bool(value) => Kind::Bool(*value),
            Value::Number(number) => Kind::Number(number.to_string()),
            Value::String(text) => Kind::String(text.clone()),
            Value::Array(values) => {
                let mut items = Vec::new();
                for value in values {
                    items.push(value.into());
                }
                Kind::Array(items)
            }
            Value::Object(map) => {
                let mut object = Self::object();
                for (key, value) in map {
                    object = object.with(key, value.into());
                }
                return object;
            }
        })
    }
}

impl From<&Json> for Value {
    /// A number that `Value` cannot hold at all becomes a string of its digits.
    fn from(json: &Json) -> Self {
        match &json.kind {
            Kind::Null => Self::Null,
            Kind::Bool(value) => Self::Bool(*value),
            Kind::Number(text) => text.parse().map_or(Self::String(text.clone()), Self::Number),
            Kind::String(text) => Self::String(text.clone()),
            Kind::Array(items) => {
                let mut values = Vec::new();
                for item in items {
                    values.push(item.into());
                }
                Self::Array(values)
            }
            Kind::Object(members) => {
                let mut map = serde_json::Map::new();
                for member in members {
                    map.insert(member.key.clone(), (&member.value).into());
                }
                Self::Object(map)
            }
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text, f.alternate().then_some(0));
        f.write_str(&text)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
pub(crate) fn json(text: &str) -> Json {
    Json::parse(&crate::source::Source::new("test.json", text)).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_and_digits_survive() {
        let text = r#"{"z":0.10000000000000000000001,"a":[1e400,{},[]]}"#;
        assert_eq!(json(text).to_string(), text);
    }

    #[test]
    fn indents_as_serde_json_does() {
        let value = serde_json::json!({"a": [1, {"b": null}, []], "c": {}});
        assert_eq!(format!("{:#}", Json::from(&value)), format!("{value:#}"));
    }

    #[test]
    fn any_string_is_read_back_by_both_parsers() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let top = ['\u{ff}', '\u{2100}', char::MAX][random.usize(..3)];
            let text: String = (0..8).map(|_| random.char(..=top)).collect();
            let written = Json::string(&text).to_string();
            assert!(!written.contains(char::is_control), "{written:?}");
            assert_eq!(serde_json::from_str::<String>(&written).unwrap(), text);
            assert_eq!(json(&written).as_str(), Some(&*text));
        }
    }

    #[test]
    fn a_pointer_steps_through_keys_and_indexes() {
        let value = json(r#"{"a/b": [0, {"~": 7}]}"#);
        assert_eq!(value.pointer("/a~1b/1/~0").and_then(Json::as_u64), Some(7));
        assert!(value.pointer("/a~1b/2").is_none() && value.pointer("a~1b").is_none());
    }
}
