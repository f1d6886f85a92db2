//! Reads parsed values into the user's own types.

use std::fmt::Display;

use serde_core::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde_core::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor,
};
use serde_core::forward_to_deserialize_any;

use super::args::{Args, Entry};
use super::error::{Error, ErrorKind};
use super::model::{Kind, same_name};
use super::value::Value;

impl Args {
    /// One arg's value as any type that fits it: `&str`, `u16`, `PathBuf`, `Vec<String>`, an
    /// `Option` of those, an enum of the options. An unset flag is `false`, an unset list empty.
    ///
    /// # Panics
    ///
    /// If no arg in force has the name, or the value does not fit the type.
    #[track_caller]
    pub fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> T {
        let entry = self.entry(name);
        match T::deserialize(Reader::of(entry)) {
            Ok(value) => value,
            Err(error) => panic!("{}", about(entry, &error)),
        }
    }

    /// All values as a struct, whose fields are named as the args are, with `_` for `-`.
    pub fn deserialize<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        T::deserialize(Fields { entries: &self.entries, names: &[] })
    }
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Deserialize, message.to_string(), Vec::new())
    }
}

/// Adds the arg's name. Serde's messages quote the value, so a password's is dropped.
fn about(entry: &Entry, error: &Error) -> Error {
    let why = match (&entry.value, entry.arg.kind) {
        (None, _) => "it is unset, so read it as an `Option`".to_owned(),
        (_, Kind::Password) => "the password does not fit the type".to_owned(),
        _ => error.to_string(),
    };
    let message = format!("cannot read `{}`: {why}", entry.arg.long);
    Error::new(ErrorKind::Deserialize, message, vec![entry.arg.name.clone()])
}

/// The name among `names` that is `name` but for `-` and `_`.
fn spelling<'a>(name: &'a str, names: &[&'a str]) -> Option<&'a str> {
    names.iter().copied().find(|known| same_name(known, name))
}

struct Fields<'a> {
    entries: &'a [Entry],
    /// The fields of the struct being read.
    names: &'static [&'static str],
}

impl<'a> Deserializer<'a> for Fields<'a> {
    type Error = Error;

    // Serde buffers the values for `flatten`, and would later quote a password in its own error.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let entries = self.entries;
        visitor.visit_map(self).map_err(|error| without_passwords(entries, error))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        Self { names, ..self }.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

fn without_passwords(entries: &[Entry], error: Error) -> Error {
    let message = error.to_string();
    for entry in entries {
        for item in entry.value.as_ref().map_or(&[][..], Value::items) {
            if let Value::Secret(secret) = item
                && error.names().is_empty()
                && !secret.expose().is_empty()
                && (message.contains(secret.expose())
                    || message.contains(&format!("{:?}", secret.expose())))
            {
                return about(entry, &error);
            }
        }
    }
    error
}

impl<'a> MapAccess<'a> for Fields<'a> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        while let [entry, rest @ ..] = self.entries {
            let arg = &entry.arg;
            let field = spelling(&arg.name, self.names);
            // Leaving out what is unset lets `#[serde(default)]` apply.
            let has_value = entry.value.is_some() || arg.kind == Kind::Flag || arg.multiple;
            if has_value && (field.is_some() || !arg.implicit || self.names.is_empty()) {
                let key = field.unwrap_or(&arg.snake_long[2..]);
                return seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some);
            }
            self.entries = rest;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Error> {
        let entry = &self.entries[0];
        self.entries = &self.entries[1..];
        seed.deserialize(Reader::of(entry)).map_err(|error| about(entry, &error))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: Option<&'a Value>,
    /// What an unset value reads as, unless it is read as an `Option`.
    fallback: Option<&'a Value>,
}

impl<'a> Reader<'a> {
    fn of(entry: &'a Entry) -> Self {
        static NO: Value = Value::Bool(false);
        static EMPTY: Value = Value::List(Vec::new());
        let fallback = match entry.arg.kind {
            Kind::Flag => Some(&NO),
            _ if entry.arg.multiple => Some(&EMPTY),
            _ => None,
        };
        Self { value: entry.value.as_ref(), fallback }
    }
}

impl<'a> IntoDeserializer<'a, Error> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value.or(self.fallback) {
            None => visitor.visit_none(),
            Some(Value::Text(text)) => visitor.visit_borrowed_str(text),
            Some(Value::Secret(secret)) => visitor.visit_borrowed_str(secret.expose()),
            Some(Value::Int(number)) => visitor.visit_i64(*number),
            Some(Value::Float(number)) => visitor.visit_f64(*number),
            Some(Value::Bool(value)) => visitor.visit_bool(*value),
            Some(Value::Path(path)) => match path.to_str() {
                Some(text) => visitor.visit_borrowed_str(text),
                None => visitor.visit_borrowed_bytes(path.as_os_str().as_encoded_bytes()),
            },
            Some(Value::List(items)) => {
                let items = items.iter().map(|item| Self { value: Some(item), fallback: None });
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.value {
            Some(Value::Text(text)) => {
                visitor.visit_enum(BorrowedStrDeserializer::new(variant(text, variants)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// The variant that an option names: `dry-run` is also `DryRun`.
fn variant<'a>(option: &'a str, variants: &[&'a str]) -> &'a str {
    let letters = option.replace(['-', '_'], "");
    let loose = variants.iter().copied().find(|variant| variant.eq_ignore_ascii_case(&letters));
    spelling(option, variants).or(loose).unwrap_or(option)
}
