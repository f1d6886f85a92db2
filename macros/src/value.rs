//! The value of an option: a literal, a list, a map, or any expression.

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};
use specmill_formats::iospec::rust;
use specmill_formats::json::Json;

use crate::error::{Error, Result};

/// The tokens of one value. There is at least one.
#[derive(Clone)]
pub(crate) struct Value(Vec<TokenTree>);

impl Value {
    /// Splits tokens at the commas that are not inside `::<…>` or a closure's parameters.
    pub(crate) fn split(tokens: TokenStream) -> Result<Vec<Self>> {
        let mut values = Vec::new();
        let mut current: Vec<TokenTree> = Vec::new();
        let (mut angles, mut in_parameters) = (0_usize, false);
        for token in flatten(tokens) {
            let after = |characters: &str| {
                current.last().is_some_and(|last| characters.chars().any(|c| is_punct(last, c)))
            };
            if let TokenTree::Punct(punct) = &token {
                match punct.as_char() {
                    ',' if angles == 0 && !in_parameters => {
                        if current.is_empty() {
                            return Err(Error::new(
                                token.span(),
                                "there is nothing before this comma".into(),
                            ));
                        }
                        values.push(Self(std::mem::take(&mut current)));
                        continue;
                    }
                    '<' if angles > 0 || after(":=") => angles += 1,
                    '>' if !after("-") => angles = angles.saturating_sub(1),
                    '|' if in_parameters => in_parameters = false,
                    '|' => {
                        in_parameters = after(":=")
                            || current.last().is_none_or(|last| last.to_string() == "move")
                    }
                    _ => {}
                }
            }
            current.push(token);
        }
        if !current.is_empty() {
            values.push(Self(current));
        }
        Ok(values)
    }

    pub(crate) fn new(tokens: &[TokenTree]) -> Option<Self> {
        (!tokens.is_empty()).then(|| Self(tokens.to_vec()))
    }

    pub(crate) fn trees(&self) -> &[TokenTree] {
        &self.0
    }

    /// The value as the user wrote it, to pass through as an expression or a path.
    pub(crate) fn tokens(&self) -> TokenStream {
        self.0.iter().cloned().collect()
    }

    pub(crate) fn span(&self) -> Span {
        self.0[0].span()
    }

    /// "expected …", under this value.
    pub(crate) fn expected(&self, what: &str) -> Error {
        Error::new(self.span(), format!("expected {what}"))
    }

    pub(crate) fn string(&self) -> Result<String> {
        if let [TokenTree::Literal(literal)] = self.trees()
            && let Some(value) = rust::value_of(&literal.to_string())
        {
            return Ok(value);
        }
        Err(self.expected("a string in double quotes"))
    }

    pub(crate) fn integer(&self) -> Result<u64> {
        if let [TokenTree::Literal(literal)] = self.trees()
            && let Some(value) = whole_number(&literal.to_string())
        {
            return Ok(value);
        }
        Err(self.expected("a whole number"))
    }

    pub(crate) fn boolean(&self) -> Result<bool> {
        self.word()
            .ok()
            .and_then(|word| word.parse().ok())
            .ok_or_else(|| self.expected("`true` or `false`"))
    }

    /// A single identifier or keyword.
    pub(crate) fn word(&self) -> Result<String> {
        match self.trees() {
            [TokenTree::Ident(ident)] => Ok(ident.to_string()),
            _ => Err(self.expected("a name")),
        }
    }

    /// What is inside, if the value is one group with these delimiters.
    pub(crate) fn group(&self, delimiter: Delimiter) -> Option<TokenStream> {
        match self.trees() {
            [TokenTree::Group(group)] if group.delimiter() == delimiter => Some(group.stream()),
            _ => None,
        }
    }

    /// The items of `[a, b]`.
    pub(crate) fn list(&self) -> Result<Vec<Self>> {
        Self::split(
            self.group(Delimiter::Bracket)
                .ok_or_else(|| self.expected("a list, such as `[\"a\", \"b\"]`"))?,
        )
    }

    /// The strings of `["a", "b"]`.
    pub(crate) fn strings(&self) -> Result<Vec<String>> {
        let mut strings = Vec::new();
        for item in self.list()? {
            strings.push(item.string()?);
        }
        Ok(strings)
    }

    /// The keys and values of `{ "key": value }`. Each key is a string that occurs once.
    pub(crate) fn map(&self) -> Result<Vec<(String, Self)>> {
        let inside = self
            .group(Delimiter::Brace)
            .ok_or_else(|| self.expected("a map, such as `{ \"key\": \"value\" }`"))?;
        let mut entries: Vec<(String, Self)> = Vec::new();
        for entry in Self::split(inside)? {
            match entry.trees() {
                [key, colon, value @ ..] if is_punct(colon, ':') && !value.is_empty() => {
                    let key = Self(vec![key.clone()]).string()?;
                    if entries.iter().any(|(earlier, _)| *earlier == key) {
                        return Err(Error::new(
                            entry.span(),
                            format!("the key {key:?} is given twice"),
                        ));
                    }
                    entries.push((key, Self(value.to_vec())));
                }
                _ => return Err(entry.expected("`\"key\": value`")),
            }
        }
        Ok(entries)
    }

    /// The items of a list that is not empty, or a lone value.
    pub(crate) fn one_or_more(&self) -> Result<Vec<Self>> {
        let items = if self.group(Delimiter::Bracket).is_some() {
            self.list()?
        } else {
            vec![self.clone()]
        };
        if items.is_empty() { Err(self.expected("at least one item")) } else { Ok(items) }
    }

    /// JSON that is written as Rust tokens.
    pub(crate) fn json(&self) -> Result<Json> {
        if self.group(Delimiter::Brace).is_some() {
            let mut object = Json::object();
            for (key, value) in self.map()? {
                object = object.with(&key, value.json()?);
            }
            return Ok(object);
        }
        if self.group(Delimiter::Bracket).is_some() {
            let mut items = Vec::new();
            for item in self.list()? {
                items.push(item.json()?);
            }
            return Ok(Json::array(items));
        }
        let text = match (self.string(), self.trees()) {
            (Ok(text), _) => return Ok(Json::string(&text)),
            (_, [minus, TokenTree::Literal(number)]) if is_punct(minus, '-') => {
                format!("-{number}")
            }
            _ => self.tokens().to_string(),
        };
        Json::parse_text(&text).map_err(|_| self.expected("a JSON value"))
    }
}

/// The value of an integer literal, in any base and with any suffix.
fn whole_number(literal: &str) -> Option<u64> {
    let digits = literal.split(['u', 'i']).next()?.replace('_', "");
    match digits.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16).ok(),
        Some(("0o", digits)) => u64::from_str_radix(digits, 8).ok(),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2).ok(),
        _ => digits.parse().ok(),
    }
}

pub(crate) fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// Opens the invisible group that `macro_rules!` puts around a lone literal, name or list.
fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens {
        if let TokenTree::Group(group) = &token
            && group.delimiter() == Delimiter::None
            && let [only] = &flatten(group.stream())[..]
        {
            flat.push(only.clone());
        } else {
            flat.push(token);
        }
    }
    flat
}

#[cfg(test)]
mod tests {
    use super::whole_number;

    #[test]
    fn a_whole_number_is_read_as_rust_reads_it() {
        let numbers = ["7", "5_000u64", "0xff", "0o17_i32", "0b11", "1.0", "1e3", "\"1\"", "-1"];
        let expected = [Some(7), Some(5000), Some(255), Some(15), Some(3), None, None, None, None];
        assert_eq!(numbers.map(whole_number), expected);
    }
}
