//! Builds the tree of a JSON text, keeping offsets.

use std::collections::HashMap;

use super::tape::{Node, Tape, Type};
use super::{Json, Kind, Member};
use crate::source::{Source, SpecError};

/// How deep arrays and objects may nest.
pub const MAX_DEPTH: usize = 256;

impl Json {
    /// Reads a whole source. A key that an object has twice is an error.
    pub fn parse(source: &Source) -> Result<Self, SpecError> {
        Self::parse_text(source.text()).map_err(|(offset, cause)| source.error(offset, cause))
    }

    /// Reads a text, or gives the offset of a fault and its cause.
    pub fn parse_text(text: &str) -> Result<Self, (usize, String)> {
        let tape = Tape::parse(text, MAX_DEPTH).map_err(|fault| (fault.offset, fault.cause))?;
        let mut twice = None;
        let json = build(text, &tape.nodes, 0, &mut twice);
        twice.map_or(Ok(json), Err)
    }
}

/// The value of a node. The first key that is given twice is left in `twice`.
fn build(text: &str, nodes: &[Node], index: usize, twice: &mut Option<(usize, String)>) -> Json {
    let node = &nodes[index];
    let mut inside = index + 1;
    let kind = match node.of_type {
        Type::Null => Kind::Null,
        Type::Boolean => Kind::Bool(node.end - node.start == "true".len()),
        Type::Number => Kind::Number(text[node.start..node.end].to_owned()),
        Type::String => Kind::String(node.unescaped(text).into_owned()),
        Type::Array => {
            let mut items = Vec::new();
            while inside < node.next {
                items.push(build(text, nodes, inside, twice));
                inside = nodes[inside].next;
            }
            Kind::Array(items)
        }
        Type::Object => {
            let mut members = Vec::new();
            while inside < node.next {
                let (key, start) =
                    (nodes[inside].unescaped(text).into_owned(), nodes[inside].start);
                members.push(Member { key, start, value: build(text, nodes, inside + 1, twice) });
                inside = nodes[inside + 1].next;
            }
            if let Some(Member { key, start, .. }) = repeated(&members) {
                twice.get_or_insert_with(|| {
                    (*start, format!("the key `{key}` is given twice; remove one"))
                });
            }
            Kind::Object(members)
        }
    };
    Json { start: node.start, end: node.end, kind }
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
        assert!(fault(r#"["\udcff"]"#).starts_with("1:4 this is half of a surrogate pair"));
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
