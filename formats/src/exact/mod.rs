//! Compares an output or a file with what was expected of it: as text, as JSON or as bytes.
//!
//! Text is verbatim, but for its line ends and these:
//!
//! | Pattern | Matches |
//! |---|---|
//! | `[..]` | Anything within one line |
//! | a line of only `...` | Any lines, or none |
//! | `[NAME]` | What the [`Placeholder`] of that name stands for, if there is one |
//! | `\[..]`, `\[NAME]`, a line of only `\...` | The text without its backslash |

mod fold;
mod json;
mod pattern;
mod placeholders;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt::Write;

pub(crate) use fold::around_thread_id;
use pattern::Pattern;
pub use placeholders::{Placeholder, Placeholders};

use crate::exchange::without_trailing_blanks;
use crate::failure::Failure;
use crate::json::Json;
use crate::{source, visible};

/// More differences than a failure has room for.
const DIFFERENCES_SHOWN: usize = 100;
/// The most output that is matched again, to see whether only whitespace differs.
const LARGEST_EXPLAINED: usize = 1 << 20;
const BYTES_IN_A_ROW: usize = 16;

/// How contents are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As text with wildcards and placeholders.
    Text,
    /// As JSON, whatever its layout and order of keys. Each string is compared as text.
    Json,
    /// Byte for byte.
    Bytes,
}

/// What an output or a file must hold. Strings convert into text, byte strings into bytes, and a
/// `serde_json::Value` into JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    /// How it is compared.
    pub form: Form,
    /// The pattern, the JSON text or the bytes.
    pub contents: Vec<u8>,
}

impl Expected {
    /// Checks `actual`. `what` names it in the failure: "stdout", or a file's name in backticks.
    pub fn check(
        &self,
        what: &str,
        actual: &[u8],
        placeholders: &Placeholders,
    ) -> Result<(), Failure> {
        match self.form {
            Form::Bytes if self.contents == actual => Ok(()),
            Form::Bytes => Err(bytes_differ(what, &self.contents, actual)),
            Form::Text if self.contents == actual && means_itself(actual) => Ok(()),
            Form::Text => {
                let expected = text(&format!("what is expected of {what}"), &self.contents)?;
                check_text(what, &expected, &text(what, actual)?, placeholders)
            }
            Form::Json => {
                let expected = parse_json(&format!("what is expected of {what}"), &self.contents)?;
                let mut actual = parse_json(what, actual)?;
                json::fold_strings(Some(&expected), &mut actual, placeholders);
                expected.difference(&actual).map_or(Ok(()), |difference| {
                    Err(difference.explain(Failure::new(format!("{what} differs as JSON"))))
                })
            }
        }
    }

    /// What to expect so that `actual` passes, with the wildcards that still match. It is an error
    /// if `actual` is not of this form.
    pub fn revised(
        &self,
        what: &str,
        actual: &[u8],
        placeholders: &Placeholders,
    ) -> Result<Self, Failure> {
        let contents = match self.form {
            Form::Bytes => actual.to_vec(),
            Form::Text => {
                let old = text(what, &self.contents).unwrap_or_default();
                fold::fold(&old, &text(what, actual)?, placeholders).into_bytes()
            }
            Form::Json => {
                let (old, mut new) = (parse_json(what, &self.contents), parse_json(what, actual)?);
                json::fold_strings(old.as_ref().ok(), &mut new, placeholders);
                format!("{new:#}\n").into_bytes()
            }
        };
        Ok(Self { form: self.form, contents })
    }
}

/// Whether a pattern is sure to match its own text.
fn means_itself(pattern: &[u8]) -> bool {
    !pattern.contains(&b'[') && !pattern.contains(&b'\\') && str::from_utf8(pattern).is_ok()
}

fn check_text(
    what: &str,
    expected: &str,
    actual: &str,
    placeholders: &Placeholders,
) -> Result<(), Failure> {
    let expected = &placeholders.spell_out_lines(expected);
    let pattern = Pattern::parse(expected, placeholders);
    if pattern.matches(actual) {
        return Ok(());
    }
    let matches_after = |change: fn(&[u8]) -> Vec<u8>| {
        let changed = |text: &str| String::from_utf8_lossy(&change(text.as_bytes())).into_owned();
        actual.len() <= LARGEST_EXPLAINED
            && Pattern::parse(&changed(expected), placeholders).matches(&changed(actual))
    };
    let failure = Failure::new(match (expected.is_empty(), actual.is_empty()) {
        (true, _) => format!("{what} should be empty"),
        (_, true) => format!("{what} is empty"),
        _ if actual.strip_suffix('\n').is_some_and(|actual| pattern.matches(actual))
            || matches_after(|text| text.strip_suffix(b"\n").unwrap_or(text).to_vec()) =>
        {
            format!("{what} differs only by a line break at its end")
        }
        _ if matches_after(without_trailing_blanks) => {
            format!("{what} differs only by blanks at the end of a line")
        }
        _ if expected.starts_with('\u{feff}') && !actual.starts_with('\u{feff}') => {
            format!("{what} lacks the byte-order mark that the expected text was saved with")
        }
        _ => format!("{what} differs"),
    });
    if pattern.is_plain() {
        return Err(failure.difference(expected, actual));
    }
    let folded = fold::fold_some(expected, actual, placeholders, DIFFERENCES_SHOWN);
    Err(failure.difference(expected, if folded == *expected { actual } else { &folded }))
}

/// Text with LF line ends. A program that writes CRLF itself gets a second CR from a terminal.
fn text<'a>(what: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Failure> {
    match std::str::from_utf8(bytes) {
        Ok(text) if text.contains('\r') => {
            let mut cleaned = String::with_capacity(text.len());
            for line in text.split_inclusive('\n') {
                match line.strip_suffix('\n') {
                    Some(line) => cleaned.extend([line.trim_end_matches('\r'), "\n"]),
                    None => cleaned.push_str(line),
                }
            }
            Ok(Cow::Owned(cleaned))
        }
        Ok(text) => Ok(Cow::Borrowed(text)),
        Err(error) => {
            let at = error.valid_up_to();
            let near = &bytes[at.saturating_sub(40)..bytes.len().min(at + 10)];
            Err(Failure::new(format!("{what} is not UTF-8, from byte {at}"))
                .field("near", &visible::bytes(near))
                .help("compare binary output as bytes"))
        }
    }
}

fn parse_json(what: &str, bytes: &[u8]) -> Result<Json, Failure> {
    let text = text(what, bytes)?;
    Json::parse_text(&text).map_err(|(offset, message)| {
        let place = source::Source::new("", &text).place(offset);
        Failure::new(format!("{what} is not JSON: {message}"))
            .field(&format!("line {}", place.line), &visible::around(&place.text, place.column).0)
    })
}

fn bytes_differ(what: &str, expected: &[u8], actual: &[u8]) -> Failure {
    let at = crate::failure::common_bytes(expected, actual);
    let from = at - at % BYTES_IN_A_ROW;
    let row = |bytes: &[u8]| hex(&bytes[from..bytes.len().min(from + BYTES_IN_A_ROW)]);
    let (wanted, found) = (expected.len(), actual.len());
    Failure::new(format!("{what} differs at byte {at}"))
        .difference(&row(expected), &row(actual))
        .note(format!(
            "shown from byte {from}; {wanted} bytes were expected, and there are {found}"
        ))
}

/// Bytes as pairs of hexadecimal digits, with spaces between.
pub(crate) fn hex(bytes: &[u8]) -> String {
    let mut text = String::new();
    for byte in bytes {
        let _ = write!(text, "{byte:02x} ");
    }
    text.pop();
    text
}

impl From<String> for Expected {
    fn from(pattern: String) -> Self {
        Self { form: Form::Text, contents: pattern.into_bytes() }
    }
}

impl From<&str> for Expected {
    fn from(pattern: &str) -> Self {
        pattern.to_owned().into()
    }
}

impl From<&String> for Expected {
    fn from(pattern: &String) -> Self {
        pattern.clone().into()
    }
}

impl From<Vec<u8>> for Expected {
    fn from(contents: Vec<u8>) -> Self {
        Self { form: Form::Bytes, contents }
    }
}

impl From<&[u8]> for Expected {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl<const N: usize> From<&[u8; N]> for Expected {
    fn from(bytes: &[u8; N]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<serde_json::Value> for Expected {
    fn from(value: serde_json::Value) -> Self {
        Self { form: Form::Json, contents: Json::from(&value).to_string().into_bytes() }
    }
}
