//! TOML as a tree that keeps declaration order and the place of every value.

use std::sync::OnceLock;

use super::{secrets, tables};
use crate::source::{Place, Source, SpecError};

/// A position in one of a spec's files.
#[derive(Clone, Copy, Default)]
pub struct At {
    pub(super) file: usize,
    pub(super) offset: usize,
}

/// A value, with the key that it has in its table or that its list has.
#[derive(Clone)]
pub(super) struct Item {
    pub(super) key: String,
    pub(super) at: At,
    pub(super) data: Data,
}

#[derive(Clone)]
pub(super) enum Data {
    Text(String),
    Integer(i64),
    Float(f64),
    Bool(bool),
    List(Vec<Item>),
    Table(Vec<Item>),
    /// A date, a time, or a number too large to hold.
    Other,
}

impl Item {
    /// The entries of a table; none for any other value.
    pub(super) fn entries(&self) -> &[Item] {
        match &self.data {
            Data::Table(entries) => entries,
            _ => &[],
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Item> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// The text under a key that is only shown, so that any other value can be passed over.
    pub(super) fn prose(&self, key: &str) -> String {
        match self.get(key) {
            Some(Item { data: Data::Text(text), .. }) => text.clone(),
            _ => String::new(),
        }
    }

    /// The items of a list, or the value as a list of one.
    pub(super) fn items(&self) -> &[Item] {
        match &self.data {
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

/// The files of one spec.
#[derive(Default)]
pub(super) struct Files {
    /// The root first.
    pub(super) sources: Vec<Source>,
    /// Their texts with defaults masked, or none if they have no password. Only a fault or a failed
    /// check asks for these, and no file is added after either.
    masked: OnceLock<Vec<String>>,
}

impl Files {
    /// Adds a file and gives its top-level entries.
    pub(super) fn parse(&mut self, source: Source) -> Result<Vec<Item>, SpecError> {
        let file = self.sources.len();
        self.sources.push(source);
        tables::parse(self.sources[file].text(), file).map_err(|(offset, message)| {
            self.error(At { file, offset }, format!("invalid TOML: {message}"))
        })
    }

    pub(super) fn name(&self, at: At) -> &str {
        self.sources[at.file].name()
    }

    pub(super) fn place(&self, at: At) -> Place {
        let mut place = self.sources[at.file].place(at.offset);
        let masked = self.masked.get_or_init(|| {
            let texts = self.sources.iter().map(Source::text);
            match texts.clone().any(secrets::are_declared_in) {
                true => texts.map(secrets::mask_defaults).collect(),
                false => Vec::new(),
            }
        });
        if let Some(masked) = masked.get(at.file) {
            masked.split('\n').nth(place.line - 1).unwrap_or_default().clone_into(&mut place.text);
        }
        place
    }

    pub(super) fn error(&self, at: At, message: String) -> SpecError {
        SpecError::new(message).at(self.place(at))
    }

    pub(super) fn expected(&self, item: &Item, what: &str) -> SpecError {
        self.error(item.at, format!("`{}` must be {what}", item.key))
    }

    pub(super) fn text<'a>(&self, item: &'a Item) -> Result<&'a str, SpecError> {
        match &item.data {
            Data::Text(text) => Ok(text),
            _ => Err(self.expected(item, "a string")),
        }
    }

    /// A list of strings, or one string.
    pub(super) fn texts(&self, item: &Item) -> Result<Vec<String>, SpecError> {
        let mut texts = Vec::new();
        for item in item.items() {
            match &item.data {
                Data::Text(text) => texts.push(text.clone()),
                _ => return Err(self.expected(item, "a list of strings").help("put it in quotes")),
            }
        }
        Ok(texts)
    }

    pub(super) fn boolean(&self, item: &Item) -> Result<bool, SpecError> {
        match item.data {
            Data::Bool(value) => Ok(value),
            _ => Err(self.expected(item, "`true` or `false`")),
        }
    }

    pub(super) fn integer(&self, item: &Item) -> Result<i64, SpecError> {
        match item.data {
            Data::Integer(value) => Ok(value),
            _ => Err(self.expected(item, "a whole number")),
        }
    }

    pub(super) fn table<'a>(&self, item: &'a Item) -> Result<&'a [Item], SpecError> {
        match &item.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(self.expected(item, "a table")),
        }
    }
}
