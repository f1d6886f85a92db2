//! TOML as a tree that keeps declaration order and the place of every value.

use std::sync::OnceLock;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::secrets;
use crate::source::{Place, Source, SpecError};

/// A position in one of a spec's files.
#[derive(Clone, Copy, Default)]
pub struct At {
    file: usize,
    offset: usize,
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
        match DeTable::parse(self.sources[file].text()) {
            Ok(table) => Ok(entries(table.into_inner(), file).0),
            Err(error) => {
                let offset = error.span().map_or(0, |span| span.start);
                Err(self.error(At { file, offset }, format!("invalid TOML: {}", error.message())))
            }
        }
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

/// A table's entries in the order in which they first appear, and the offset of the first.
fn entries(table: DeTable<'_>, file: usize) -> (Vec<Item>, usize) {
    let mut items = Vec::with_capacity(table.len());
    let mut order = Vec::with_capacity(table.len());
    for (key, value) in table {
        let offset = key.span().start;
        // `[a.b.c]` declares `b` even if `[a.b]`, which its key points at, comes later.
        let (data, inner) = data(value, key.get_ref(), file);
        order.push((offset.min(inner) as u64) << 32 | items.len() as u64);
        items.push(Some(Item {
            key: key.into_inner().into_owned(),
            at: At { file, offset },
            data,
        }));
    }
    order.sort_unstable();
    let mut sorted = Vec::with_capacity(items.len());
    for rank in &order {
        if let Some(item) = items[*rank as u32 as usize].take() {
            sorted.push(item);
        }
    }
    (sorted, order.first().map_or(usize::MAX, |rank| (rank >> 32) as usize))
}

fn data(value: Spanned<DeValue<'_>>, key: &str, file: usize) -> (Data, usize) {
    let data = match value.into_inner() {
        DeValue::Table(table) => {
            let (entries, first) = entries(table, file);
            return (Data::Table(entries), first);
        }
        DeValue::Array(values) => {
            let mut items = Vec::new();
            for value in values {
                let at = At { file, offset: value.span().start };
                items.push(Item { key: key.to_owned(), at, data: data(value, key, file).0 });
            }
            Data::List(items)
        }
        DeValue::String(text) => Data::Text(text.into_owned()),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => Data::Integer(number),
            Err(_) => Data::Other,
        },
        DeValue::Float(number) => number.as_str().parse().map_or(Data::Other, Data::Float),
        DeValue::Boolean(value) => Data::Bool(value),
        DeValue::Datetime(_) => Data::Other,
    };
    (data, usize::MAX)
}
