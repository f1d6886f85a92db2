//! Matches a replay's values against recorded ones in which secrets were hidden by value.

use serde_json::Value;

use super::{HOLE, MASK, Redactor, UUID_MASK, text_of};
use crate::effects::canonical;
use crate::effects::wildcard::fillings;

/// What a replay gives the program for a secret, also as a URL would spell it.
const MASKS: &[&str] = &[MASK, UUID_MASK, HOLE, "%2A%2A%2A", "%5B***%5D", "%5B%2A%2A%2A%5D"];

impl Redactor {
    /// Whether `actual` is `recorded` with a secret in each hole. It looks at every part, and learns
    /// what fills the holes, so that a message about a mismatch hides those too. `trace` is the text
    /// that `recorded` comes from.
    pub(crate) fn fills_holes(&mut self, recorded: &Value, actual: &Value, trace: &str) -> bool {
        if let (Some(recorded), Some(actual)) = (text_of(recorded), text_of(actual))
            && recorded.contains(HOLE)
        {
            return self.fills_text(&recorded, &actual, trace);
        }
        match (recorded, actual) {
            (Value::Array(recorded), Value::Array(actual)) => {
                let mut fits = recorded.len() == actual.len();
                for (item, other) in recorded.iter().zip(actual) {
                    fits &= self.fills_holes(item, other, trace);
                }
                fits
            }
            (Value::Object(recorded), Value::Object(actual)) => {
                let mut renamed = actual.iter().filter(|(name, _)| !recorded.contains_key(*name));
                let mut fits = recorded.len() == actual.len();
                for (name, value) in recorded {
                    let other = actual.get(name).or_else(|| {
                        let (other_name, other) = renamed.next()?;
                        self.fills_text(name, other_name, trace).then_some(other)
                    });
                    fits &= other.is_some_and(|other| self.fills_holes(value, other, trace));
                }
                fits
            }
            // The hole of a number is 0.
            (_, Value::Number(number)) if self.learnt.contains(&number.to_string()) => {
                recorded == 0 || recorded == actual
            }
            _ => canonical::text(recorded) == canonical::text(actual),
        }
    }

    /// A hole takes a mask, a known secret, or one distinct word. It never takes more of a path or
    /// query, nor a word that the trace shows, since the secret was hidden everywhere.
    pub(crate) fn fills_text(&mut self, recorded: &str, actual: &str, trace: &str) -> bool {
        let Some(fillings) = fillings(recorded, HOLE, actual) else { return false };
        fillings.into_iter().all(|filling| {
            if MASKS.contains(&filling) || self.learnt.contains(filling) {
                return true;
            }
            let is_word = recorded == HOLE || !filling.contains([' ', '\n', '/', '?', '&', '"']);
            if is_word && !shows(trace, filling) {
                self.walk(true, false).learn(filling);
            }
            self.learnt.contains(filling)
        })
    }
}

/// Whether `word` stands in `text` on its own, and not by chance inside a hash.
fn shows(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + word.len()..].starts_with(char::is_alphanumeric)
    })
}
