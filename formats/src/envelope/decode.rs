//! Decodes a payload from its tape. Unlike serde_json, it takes no array for a struct, and says
//! which value did not fit.

use std::borrow::Cow;
use std::fmt;

use serde_core::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde_core::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Unexpected, Visitor};
use serde_core::forward_to_deserialize_any;

use super::error::{Error, ErrorKind as Kind};
use super::members::path_from;
use crate::json::tape::Type;
use crate::json::view::View;

/// Decodes `payload`, whose own path is `path`.
pub(super) fn decode<T: DeserializeOwned>(payload: View, path: &str) -> Result<T, Error> {
    T::deserialize(Decoder(payload)).map_err(|misfit| {
        let path = path_from(path, payload, misfit.offset.unwrap_or(payload.range().start));
        Error::new(Kind::PayloadShapeMismatch, &path, &format!("does not decode: {misfit}"))
    })
}

#[derive(Debug)]
struct Misfit {
    cause: String,
    /// Where the innermost value that did not fit starts.
    offset: Option<usize>,
}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self { cause: cause.to_string(), offset: None }
    }
}

impl From<serde_json::Error> for Misfit {
    fn from(error: serde_json::Error) -> Self {
        let position = format!(" at line {} column {}", error.line(), error.column());
        de::Error::custom(error.to_string().trim_end_matches(&position))
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Misfit {}

/// Methods that are rare enough to leave to serde_json.
macro_rules! as_serde_json {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            self.reparse(|json| json.$method(visitor))
        }
    )*};
}

type Reparser<'a> = serde_json::Deserializer<serde_json::de::IoRead<&'a [u8]>>;

fn reparse<T>(
    text: &str,
    read: impl FnOnce(&mut Reparser) -> serde_json::Result<T>,
) -> Result<T, Misfit> {
    let mut json = serde_json::Deserializer::from_reader(text.as_bytes());
    let value = read(&mut json)?;
    json.end()?;
    Ok(value)
}

/// Whether the build has serde_json's `arbitrary_precision`, with which a number is its text.
const KEEPS_DIGITS: bool = std::mem::needs_drop::<serde_json::Number>();

fn visit_number<'de, V: Visitor<'de>>(text: &str, visitor: V) -> Result<V::Value, Misfit> {
    if text.as_bytes()[0] != b'-' {
        if let Ok(integer) = text.parse() {
            return visitor.visit_u64(integer);
        }
    } else if let Ok(integer @ ..0) = text.parse() {
        return visitor.visit_i64(integer);
    }
    match text.parse() {
        Ok(float @ f64::MIN..=f64::MAX) => visitor.visit_f64(float),
        _ => Err(de::Error::custom("number out of range")),
    }
}

#[derive(Clone, Copy)]
struct Decoder<'a>(View<'a>);

impl<'a> Decoder<'a> {
    fn placed<T>(self, mut decoded: Result<T, Misfit>) -> Result<T, Misfit> {
        if let Err(misfit) = &mut decoded {
            misfit.offset.get_or_insert(self.0.range().start);
        }
        decoded
    }

    fn reparse<T>(
        self,
        read: impl FnOnce(&mut Reparser) -> serde_json::Result<T>,
    ) -> Result<T, Misfit> {
        self.placed(reparse(self.0.text(), read))
    }

    fn members<'de>(
        self,
    ) -> MapDeserializer<'de, impl Iterator<Item = (Name<'a>, Decoder<'a>)>, Misfit> {
        MapDeserializer::new(self.0.members().map(|(name, value)| (Name(name), Decoder(value))))
    }
}

impl<'de> Deserializer<'de> for Decoder<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let json = self.0;
        self.placed(match json.of_type() {
            Type::Null => visitor.visit_unit(),
            Type::Boolean => visitor.visit_bool(json.text() == "true"),
            Type::String => visitor.visit_str(&json.string().unwrap_or_default()),
            Type::Array => SeqDeserializer::new(json.items().map(Decoder)).deserialize_any(visitor),
            Type::Object => self.members().deserialize_any(visitor),
            Type::Number if KEEPS_DIGITS => self.reparse(|json| json.deserialize_any(visitor)),
            Type::Number => visit_number(json.text(), visitor),
        })
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.0.is(Type::Number) {
            return self.placed(visit_number(self.0.text(), visitor));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.placed(match self.0.of_type() {
            Type::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        })
    }

    /// The protocol writes its unit as `{}`.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.0.is(Type::Object) && self.0.members().next().is_none() {
            return visitor.visit_unit();
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        // serde_json's `RawValue` knows only its own deserializer.
        if name.starts_with("$serde_json") {
            return self.reparse(|json| json.deserialize_newtype_struct(name, visitor));
        }
        self.placed(visitor.visit_newtype_struct(self))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        self.deserialize_map(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.0.is(Type::Array) {
            return self.placed(Err(de::Error::invalid_type(Unexpected::Other("array"), &visitor)));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        self.placed(match self.0.string() {
            Some(variant) => visitor.visit_enum(variant.into_deserializer()),
            None if self.0.members().count() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.members()))
            }
            None => self.deserialize_any(visitor),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_unit()
    }

    as_serde_json!(deserialize_i128 deserialize_u128);
    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 char str string bytes byte_buf unit_struct seq tuple
        tuple_struct identifier
    }
}

impl IntoDeserializer<'_, Misfit> for Decoder<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The name of a member, which a map may want as a number or a variant.
struct Name<'a>(Cow<'a, str>);

impl Name<'_> {
    fn reparse<T>(
        self,
        read: impl FnOnce(&mut Reparser) -> serde_json::Result<T>,
    ) -> Result<T, Misfit> {
        reparse(&self.0, read)
            .map_err(|misfit| de::Error::custom(format!("the name `{}`: {misfit}", self.0)))
    }
}

impl<'de> Deserializer<'de> for Name<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_str(&self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    as_serde_json! {
        deserialize_bool deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }
    forward_to_deserialize_any! {
        char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}

impl IntoDeserializer<'_, Misfit> for Name<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
