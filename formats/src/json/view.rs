//! Reads the values of a tape in place. Nothing is copied until it is asked for.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::{Map, Number, Value};

use super::tape::{Node, Tape, Type};

impl Tape<'_> {
    pub(crate) fn root(&self) -> View<'_> {
        View { text: self.text, nodes: &self.nodes, index: 0 }
    }
}

/// A value on a tape.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    text: &'a str,
    nodes: &'a [Node],
    index: usize,
}

impl<'a> View<'a> {
    pub(crate) fn of_type(self) -> Type {
        self.nodes[self.index].of_type
    }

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
        if self.is(Type::String) { Some(self.nodes[self.index].unescaped(self.text)) } else { None }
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
        match self.of_type() {
            Type::Null => Value::Null,
            Type::Boolean => Value::Bool(self.text() == "true"),
            Type::Number => number(self.text()),
            Type::String => Value::String(self.nodes[self.index].unescaped(self.text).into_owned()),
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

/// An integer if it fits 64 bits, or else the nearest float. One that no float holds stays text.
fn number(text: &str) -> Value {
    if let Ok(integer) = text.parse::<u64>() {
        return integer.into();
    }
    match text.parse::<i64>() {
        Ok(integer) if integer != 0 => integer.into(),
        _ => {
            text.parse().ok().and_then(Number::from_f64).map_or_else(|| text.into(), Value::Number)
        }
    }
}

pub(crate) struct Items<'a> {
    at: View<'a>,
    end: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = View<'a>;

    fn next(&mut self) -> Option<View<'a>> {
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
    type Item = (Cow<'a, str>, View<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        match (self.0.next(), self.0.next()) {
            (Some(name), Some(value)) => Some((name.nodes[name.index].unescaped(name.text), value)),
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
}
