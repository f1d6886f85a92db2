//! Typed values, and how an arg reads one from text.

use std::fmt;
use std::path::{Path, PathBuf};

use super::model::{Arg, Kind};
use super::pattern::unicode;
use super::secrets::MASK;

/// The value of an arg.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A `str`, a `choice`, or an item of `rest`.
    Text(String),
    /// A `password`.
    Secret(Secret),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f64),
    /// A `bool` or a `flag`.
    Bool(bool),
    /// A `path`.
    Path(PathBuf),
    /// The items of a `multiple` or `rest` arg.
    List(Vec<Value>),
}

/// A password. `Debug` does not show it.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// The password itself.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

impl Value {
    /// The items of a list, or this value as a list of one.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

/// Shows the value as it would be typed, and a password as stars.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Secret(_) => f.write_str(MASK),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) if number.is_nan() => f.write_str("nan"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Path(path) => write!(f, "{}", path.display()),
            Self::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index > 0 { ", " } else { "" })?;
                }
                f.write_str("]")
            }
        }
    }
}

/// The rule that a value breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// It is not of the arg's type.
    Type,
    /// It is not one of the options.
    Choice,
    /// It is outside the range.
    Range,
    /// It is too short or too long.
    Length,
    /// It does not match the pattern.
    Pattern,
}

impl Arg {
    /// Whether the value is a list.
    #[doc(hidden)]
    pub fn is_list(&self) -> bool {
        self.multiple || matches!(self.kind, Kind::Rest)
    }

    /// Reads one value, or one item of a list. A path is left as it was written.
    #[doc(hidden)]
    pub fn read(&self, text: &str) -> Result<Value, Constraint> {
        let value = match self.kind {
            Kind::Str => Value::Text(self.check_text(text)?),
            Kind::Password => Value::Secret(Secret(self.check_text(text)?)),
            Kind::Int => Value::Int(numeral(text)?.parse().or(Err(Constraint::Type))?),
            Kind::Float => Value::Float(numeral(text)?.parse().or(Err(Constraint::Type))?),
            Kind::Bool => Value::Bool(truth(text)?),
            Kind::Flag => match text.trim_matches(unicode::is_space) {
                "" => Value::Bool(false),
                text => Value::Bool(truth(text)?),
            },
            Kind::Choice if !self.options.iter().any(|option| option == text) => {
                return Err(Constraint::Choice);
            }
            Kind::Choice | Kind::Rest => Value::Text(text.to_owned()),
            Kind::Path => Value::Path(Path::new(text).to_owned()),
        };
        match &self.range {
            Some((low, high)) if !(at_most(low, &value) && at_most(&value, high)) => {
                Err(Constraint::Range)
            }
            _ => Ok(value),
        }
    }

    fn check_text(&self, text: &str) -> Result<String, Constraint> {
        if self.min_length.is_some() || self.max_length.is_some() {
            let length = text.chars().count();
            if length < self.min_length.unwrap_or(0) || length > self.max_length.unwrap_or(length) {
                return Err(Constraint::Length);
            }
        }
        match &self.pattern {
            Some(pattern) if pattern.matches(text) != Some(true) => Err(Constraint::Pattern),
            _ => Ok(text.to_owned()),
        }
    }

    /// Says that `text` breaks a constraint, without showing a password.
    #[doc(hidden)]
    pub fn complaint(&self, text: &str, broken: Constraint) -> String {
        let subject = match self.kind {
            Kind::Password => "the password".to_owned(),
            _ => super::error::quoted(text),
        };
        match (broken, &self.pattern) {
            (Constraint::Pattern, Some(pattern)) if pattern.matches(text).is_none() => {
                format!("{subject} is too long to check against the pattern `{pattern}`")
            }
            _ => format!("{subject} is not {}", self.demand(broken)),
        }
    }

    /// What a constraint asks of a value; empty if the arg does not have it.
    pub(super) fn demand(&self, constraint: Constraint) -> String {
        match constraint {
            Constraint::Type => match self.kind {
                Kind::Int => "an int, a whole number that fits in 64 bits",
                Kind::Float => "a float",
                _ => "one of true, false, yes, no, on, off, 1, 0",
            }
            .to_owned(),
            Constraint::Choice if self.options.is_empty() => String::new(),
            Constraint::Choice => format!("one of: {}", self.options.join(", ")),
            Constraint::Range => match &self.range {
                Some((low, high)) => format!("from {low} to {high}"),
                None => String::new(),
            },
            Constraint::Length => match (self.min_length, self.max_length) {
                (Some(low), Some(high)) => format!("{low} to {high} characters long"),
                (Some(low), None) => format!("at least {low} characters long"),
                (None, Some(high)) => format!("at most {high} characters long"),
                (None, None) => String::new(),
            },
            Constraint::Pattern => match &self.pattern {
                Some(pattern) => format!("of the form `{pattern}`"),
                None => String::new(),
            },
        }
    }
}

/// Whether one number is no greater than another. NaN is not.
pub(super) fn at_most(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => left <= right,
        _ => as_float(left) <= as_float(right),
    }
}

pub(super) fn as_float(number: &Value) -> f64 {
    match *number {
        Value::Int(number) => number as f64,
        Value::Float(number) => number,
        _ => f64::NAN,
    }
}

/// A number as Python lets it be written, in the form that Rust parses: with no blanks around it,
/// no `_` between digits, and ASCII digits for those of any script.
fn numeral(text: &str) -> Result<String, Constraint> {
    let mut plain = String::with_capacity(text.len());
    let (mut after_digit, mut digit_due) = (false, false);
    for character in text.trim().chars() {
        match unicode::digit(character) {
            Some(digit) => {
                plain.push(char::from(b'0' + digit));
                (after_digit, digit_due) = (true, false);
            }
            None if digit_due => return Err(Constraint::Type),
            None if character == '_' && after_digit => digit_due = true,
            None => {
                plain.push(character);
                after_digit = false;
            }
        }
    }
    if digit_due { Err(Constraint::Type) } else { Ok(plain) }
}

fn truth(text: &str) -> Result<bool, Constraint> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Ok(true),
        "false" | "0" | "no" | "off" => Ok(false),
        _ => Err(Constraint::Type),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(kind: Kind, text: &str) -> Option<Value> {
        Arg { kind, ..Arg::default() }.read(text).ok()
    }

    #[test]
    fn numbers_are_read_as_python_reads_them() {
        for (text, number) in [(" +0_07\n", 7), ("-٤٢", -42), ("１２", 12)] {
            assert_eq!(read(Kind::Int, text), Some(Value::Int(number)), "{text:?}");
        }
        for text in ["", "1_", "_1", "1__0", "1.0", "- 1", "0x10", "²", "9223372036854775808"] {
            assert_eq!(read(Kind::Int, text), None, "{text:?}");
        }
        for (text, number) in [(".5", 0.5), ("1_0e1_0", 1e11), ("-INFinity", f64::NEG_INFINITY)] {
            assert_eq!(read(Kind::Float, text), Some(Value::Float(number)), "{text:?}");
        }
        for text in [".", "1._5", "1_.5", "1e", "in_f"] {
            assert_eq!(read(Kind::Float, text), None, "{text:?}");
        }
    }

    #[test]
    fn only_a_flag_is_trimmed_or_may_be_empty() {
        assert_eq!(read(Kind::Flag, " YES "), Some(Value::Bool(true)));
        assert_eq!(read(Kind::Flag, " "), Some(Value::Bool(false)));
        assert_eq!(read(Kind::Bool, " yes"), None);
    }
}
