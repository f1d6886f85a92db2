//! A macro's `key = value` options, and the two that every macro has.

use proc_macro::{Delimiter, Ident, Span, TokenStream, TokenTree};
use specmill_formats::suggest;

use crate::code;
use crate::error::{Error, Result};
use crate::value::{Value, is_punct};

pub(crate) struct Options(Vec<(String, Span, Value)>);

impl Options {
    /// Reads `key = value` and `key(…)` entries, as [`Value::split`] gave them. Every unknown or
    /// repeated key is reported.
    pub(crate) fn parse(entries: &[Value], known: &[&str]) -> Result<Self> {
        let mut options = Self(Vec::new());
        let mut mistakes = None;
        for entry in entries {
            if let Err(error) = options.add(entry, known) {
                error.add_to(&mut mistakes);
            }
        }
        mistakes.map_or(Ok(options), Err)
    }

    fn add(&mut self, entry: &Value, known: &[&str]) -> Result<()> {
        let (key, value) = match entry.trees() {
            [TokenTree::Ident(key), equals, value @ ..] if is_punct(equals, '=') => {
                (key.to_string(), Value::new(value))
            }
            [TokenTree::Ident(key), TokenTree::Group(group)]
                if group.delimiter() == Delimiter::Parenthesis =>
            {
                (key.to_string(), Value::new(&entry.trees()[1..]))
            }
            [TokenTree::Ident(key)] => (key.to_string(), None),
            _ => return Err(entry.expected("an option, written `key = value`")),
        };
        let mistake = match value {
            _ if !known.contains(&key.as_str()) => {
                format!("unknown option `{key}`; {}", suggest::advice(&key, known))
            }
            _ if self.get(&key).is_some() => format!("`{key}` is given twice; remove one"),
            None => format!("`{key}` needs a value: write `{key} = …`"),
            Some(value) => {
                self.0.push((key, entry.span(), value));
                return Ok(());
            }
        };
        Err(Error::new(entry.span(), mistake))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|option| option.0 == key).map(|option| &option.2)
    }

    pub(crate) fn string(&self, key: &str) -> Result<Option<String>> {
        self.get(key).map(Value::string).transpose()
    }

    /// A `true` or `false` option that is false when absent.
    pub(crate) fn flag(&self, key: &str) -> Result<bool> {
        self.get(key).map_or(Ok(false), Value::boolean)
    }

    /// Refuses two of `keys` together.
    pub(crate) fn at_most_one(&self, keys: &[&str]) -> Result<()> {
        let mut given = self.0.iter().filter(|option| keys.contains(&option.0.as_str()));
        match (given.next(), given.next()) {
            (Some((first, ..)), Some((second, span, _))) => Err(Error::new(
                *span,
                format!("`{second}` cannot be used with `{first}`; remove one"),
            )),
            _ => Ok(()),
        }
    }

    /// The path of specmill: `crate = path`, or `::specmill`.
    pub(crate) fn crate_path(&self) -> TokenStream {
        self.get("crate").map_or_else(|| code::parse("::specmill"), Value::tokens)
    }

    /// The module that `name = ident` asks for.
    pub(crate) fn module_name(&self) -> Result<Option<Ident>> {
        match self.get("name") {
            None => Ok(None),
            Some(value) => match value.trees() {
                [TokenTree::Ident(name)] => Ok(Some(name.clone())),
                _ => Err(value.expected("the name of a module, without quotes")),
            },
        }
    }
}
