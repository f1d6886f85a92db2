//! Reads the fields of a spec's objects, with an error at the place of each fault.

use crate::json::{Json, Kind, Member};
use crate::source::{Source, SpecError};
use crate::suggest;

pub(super) type Result<T> = std::result::Result<T, SpecError>;

/// Reads values of one source.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub(super) &'a Source);

impl Fields<'_> {
    pub(super) fn error(self, at: &Json, message: String) -> SpecError {
        self.0.error(at.start, message)
    }

    pub(super) fn must_be(self, value: &Json, name: &str, what: &str) -> SpecError {
        self.error(value, format!("`{name}` must be {what}"))
    }

    pub(super) fn object<'j>(self, value: &'j Json, name: &str) -> Result<&'j [Member]> {
        match value.members() {
            Some(members) => Ok(members),
            None => Err(self.must_be(value, name, "an object")),
        }
    }

    /// Published suites add keys of their own, so only what looks like a slip for one of ours is
    /// refused: a near miss, or one of ours with more or less after it.
    pub(super) fn spelling(self, value: &Json, name: &str, known: &[&str]) -> Result<()> {
        for Member { key, start, .. } in self.object(value, name)? {
            if known.contains(&key.as_str()) {
                continue;
            }
            let mut meant = suggest::nearest(key, known);
            for &word in known {
                let stem = &word[..word.len().min(6)];
                if meant.is_none() && matches!(stem, "expect" | "skip") && key.starts_with(stem) {
                    meant = Some(word);
                }
                if meant.is_none() && key.len() > 3 && word.starts_with(key.as_str()) {
                    meant = Some(word);
                }
            }
            if let Some(meant) = meant {
                let error = self.0.error(*start, format!("unknown key `{key}`"));
                return Err(error.help(format!("did you mean `{meant}`?")));
            }
        }
        Ok(())
    }

    pub(super) fn required<'j>(self, object: &'j Json, key: &str) -> Result<&'j Json> {
        match object.get(key) {
            Some(value) => Ok(value),
            None => Err(self.error(object, format!("this object has no `{key}`; add it"))),
        }
    }

    pub(super) fn string<'j>(self, value: &'j Json, name: &str) -> Result<&'j str> {
        match value.as_str() {
            Some(text) => Ok(text),
            None => Err(self.must_be(value, name, "a string")),
        }
    }

    pub(super) fn required_string<'j>(self, object: &'j Json, key: &str) -> Result<&'j str> {
        self.string(self.required(object, key)?, key)
    }

    pub(super) fn optional_string<'j>(
        self,
        object: &'j Json,
        key: &str,
    ) -> Result<Option<&'j str>> {
        match object.get(key) {
            Some(value) => Ok(Some(self.string(value, key)?)),
            None => Ok(None),
        }
    }

    /// The text of an id, which is a string or a number.
    pub(super) fn id(self, id: &Json) -> Result<String> {
        match &id.kind {
            Kind::String(text) | Kind::Number(text) if !text.trim().is_empty() => Ok(text.clone()),
            _ => {
                Err(self.error(id, "an id must be a number, or a string that is not blank".into()))
            }
        }
    }

    pub(super) fn flag(self, object: &Json, key: &str) -> Result<Option<bool>> {
        match object.get(key) {
            None => Ok(None),
            Some(Json { kind: Kind::Bool(value), .. }) => Ok(Some(*value)),
            Some(other) => Err(self.must_be(other, key, "`true` or `false`")),
        }
    }

    /// A list in which every item is a string that is not blank.
    pub(super) fn strings<'j>(self, value: &'j Json, name: &str) -> Result<&'j [Json]> {
        let Some(items) = value.items() else {
            return Err(self.must_be(value, name, "a list of strings"));
        };
        for item in items {
            if item.as_str().unwrap_or_default().trim().is_empty() {
                return Err(self.must_be(item, name, "a list of strings, none of them blank"));
            }
        }
        Ok(items)
    }
}

/// Turns offsets that only grow into line numbers, in one pass over the text.
#[derive(Default)]
pub(super) struct Lines {
    offset: usize,
    breaks: usize,
}

impl Lines {
    pub(super) fn at(&mut self, source: &Source, offset: usize) -> usize {
        self.breaks += source.text()[self.offset..offset].matches('\n').count();
        self.offset = offset;
        self.breaks + 1
    }
}

/// Takes the items of an array, so that each can be freed as soon as it has been read.
pub(super) fn take_items(array: &mut Json) -> Vec<Json> {
    if let Kind::Array(items) = &mut array.kind { std::mem::take(items) } else { Vec::new() }
}
