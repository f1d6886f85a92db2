//! Finds where two JSON values first differ.

use std::collections::HashMap;

use serde_json::Value;

use super::{Decimal, Json, Kind, Member};
use crate::failure::Failure;

/// The first place at which two values differ.
#[derive(Debug)]
pub struct Difference {
    /// A JSON pointer such as `/rows/2/name`; empty if the values differ as wholes.
    pub path: String,
    /// What was expected there, or `None` if nothing was.
    pub expected: Option<Json>,
    /// What is there, or `None` if nothing is.
    pub actual: Option<Json>,
}

/// As [`Json::difference`], for values of serde_json.
pub fn difference(expected: &Value, actual: &Value) -> Option<Difference> {
    if expected == actual { None } else { Json::from(expected).difference(&actual.into()) }
}

impl Json {
    /// Where `actual` first differs from this. The order of keys does not matter, and numbers
    /// compare by exact value, so `1.0` equals `1`.
    pub fn difference(&self, actual: &Self) -> Option<Difference> {
        let same = match (&self.kind, &actual.kind) {
            (Kind::Array(left), Kind::Array(right)) => {
                for index in 0..left.len().max(right.len()) {
                    if let Some(found) = between(left.get(index), right.get(index)) {
                        return Some(found.under(&index.to_string()));
                    }
                }
                true
            }
            (Kind::Object(left), Kind::Object(right)) => return between_objects(left, right),
            (Kind::Null, Kind::Null) => true,
            (Kind::Bool(left), Kind::Bool(right)) => left == right,
            (Kind::String(left), Kind::String(right)) => left == right,
            (Kind::Number(left), Kind::Number(right)) => {
                left == right
                    || Decimal::parse(left).is_some_and(|left| Some(left) == Decimal::parse(right))
            }
            _ => false,
        };
        if same { None } else { Some(Difference::of(Some(self), Some(actual))) }
    }
}

fn between(expected: Option<&Json>, actual: Option<&Json>) -> Option<Difference> {
    match (expected, actual) {
        (Some(expected), Some(actual)) => expected.difference(actual),
        _ => Some(Difference::of(expected, actual)),
    }
}

fn between_objects(expected: &[Member], actual: &[Member]) -> Option<Difference> {
    let mut unmatched: HashMap<&str, usize> = HashMap::with_capacity(actual.len());
    for (index, member) in actual.iter().enumerate() {
        unmatched.insert(&member.key, index);
    }
    for member in expected {
        let other = unmatched.remove(member.key.as_str()).map(|index| &actual[index].value);
        if let Some(found) = between(Some(&member.value), other) {
            return Some(found.under(&member.key));
        }
    }
    for member in actual {
        if unmatched.contains_key(member.key.as_str()) {
            return Some(Difference::of(None, Some(&member.value)).under(&member.key));
        }
    }
    None
}

impl Difference {
    fn of(expected: Option<&Json>, actual: Option<&Json>) -> Self {
        Self { path: String::new(), expected: expected.cloned(), actual: actual.cloned() }
    }

    /// The same difference, seen from the object that holds the values under `key`.
    #[must_use]
    pub fn under(mut self, key: &str) -> Self {
        self.path = Json::step(key) + &self.path;
        self
    }

    /// Adds the path and both sides to a failure. Texts of several lines are shown as a diff.
    #[must_use]
    pub fn explain(&self, mut failure: Failure) -> Failure {
        if !self.path.is_empty() {
            failure = failure.field("at", &self.path);
        }
        let (expected, actual) = (self.expected.as_ref(), self.actual.as_ref());
        match (expected.and_then(Json::as_str), actual.and_then(Json::as_str)) {
            (Some(left), Some(right)) if left.contains('\n') || right.contains('\n') => {
                failure.difference(left, right)
            }
            _ => {
                let shown = |side: Option<&Json>| side.map_or(String::new(), Json::to_string);
                failure.difference(&shown(expected), &shown(actual))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::json;
    use super::*;

    fn found(expected: &str, actual: &str) -> Option<String> {
        let found = json(expected).difference(&json(actual))?;
        Some(format!("{} {:?} {:?}", found.path, found.expected, found.actual))
    }

    #[test]
    fn order_of_keys_and_spelling_of_numbers_do_not_matter() {
        assert_eq!(found(r#"{"a":1,"b":[2.50]}"#, r#"{"b":[25e-1],"a":1.0}"#), None);
    }

    #[test]
    fn each_kind_of_difference_has_its_path() {
        assert_eq!(
            found(r#"{"a/b":[1,2]}"#, r#"{"a/b":[1,3]}"#).unwrap(),
            "/a~1b/1 Some(2) Some(3)"
        );
        assert_eq!(found("[1,2]", "[1]").unwrap(), "/1 Some(2) None");
        assert_eq!(found("{}", r#"{"x":null}"#).unwrap(), "/x None Some(null)");
        assert_eq!(found("1", "\"1\"").unwrap(), " Some(1) Some(\"1\")");
        assert!(found("18446744073709551617", "18446744073709551616").is_some());
    }

    #[test]
    fn a_failure_shows_the_path_and_both_sides() {
        let found = difference(&serde_json::json!({"n": [7]}), &serde_json::json!({"n": []}));
        let failure = found.unwrap().explain(Failure::new("differs"));
        assert_eq!(
            failure.to_string(),
            "differs\n      at: /n/0\nexpected: 7\n  actual: (nothing)"
        );
    }
}
