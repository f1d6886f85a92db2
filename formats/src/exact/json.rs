//! JSON in which each string is a pattern.

use std::collections::HashMap;

use super::Placeholders;
use super::fold::fold;
use super::pattern::Pattern;
use crate::json::{Json, Kind};

/// Turns each string of `actual` into a pattern: the expected one, where that matches.
pub(super) fn fold_strings(
    expected: Option<&Json>,
    actual: &mut Json,
    placeholders: &Placeholders,
) {
    match &mut actual.kind {
        Kind::String(text) => {
            let pattern = expected.and_then(Json::as_str).unwrap_or_default();
            if pattern == text && !pattern.contains('[') && !pattern.contains('\\') {
                return;
            }
            *text = if Pattern::parse(pattern, placeholders).matches(text) {
                pattern.to_owned()
            } else {
                fold(pattern, text, placeholders)
            };
        }
        Kind::Array(items) => {
            let expected = expected.and_then(Json::items).unwrap_or_default();
            for (index, item) in items.iter_mut().enumerate() {
                fold_strings(expected.get(index), item, placeholders);
            }
        }
        Kind::Object(members) => {
            let expected = expected.and_then(Json::members).unwrap_or_default();
            let mut indexes: HashMap<&str, usize> = HashMap::new();
            for (index, member) in members.iter_mut().enumerate() {
                let same_place = expected.get(index).filter(|other| other.key == member.key);
                if same_place.is_none() && indexes.is_empty() {
                    for (index, other) in expected.iter().enumerate() {
                        indexes.insert(&other.key, index);
                    }
                }
                let other = same_place.or_else(|| expected.get(*indexes.get(member.key.as_str())?));
                fold_strings(other.map(|other| &other.value), &mut member.value, placeholders);
            }
        }
        Kind::Null | Kind::Bool(_) | Kind::Number(_) => {}
    }
}
