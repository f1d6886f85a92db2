//! What a case expects, and the check that it expects something.

use super::fields::{Fields, Result};
use crate::json::{Decimal, Json, Kind, Member};
use crate::source::Source;

/// The keys that have a rule of their own.
pub(super) const RULED_KEYS: &[&str] = &[
    "parse",
    "validate",
    "query",
    "convert",
    "error_contains",
    "error_count",
    "error_types",
    "accounts",
    "balance",
];

/// What must hold of an answer.
#[derive(Clone)]
pub enum Expected {
    /// Each key of this object, by its rule. The answer may have others.
    Keys(Json),
    /// The whole answer is this value.
    Whole(Json),
    /// The whole answer is what a file holds.
    File {
        /// The file.
        path: String,
        /// The keys that must hold if there is no such file.
        otherwise: Option<Json>,
    },
}

impl Expected {
    /// Reads keys that a whole suite expects, and checks them as those of a case are checked.
    pub fn parse_keys(text: &str) -> Result<Json> {
        let source = Source::new("expect", text);
        keys(Fields(&source), &Json::parse(&source)?)
    }
}

/// The keys of a case's `expected` that are to be checked.
pub(super) fn keys(fields: Fields<'_>, expected: &Json) -> Result<Json> {
    let members = fields.object(expected, "expected")?;
    let mut kept = Vec::with_capacity(members.len());
    let mut checks_something = false;
    for member in members {
        if member.key != "validate" || member.value.as_str() != Some("skip") {
            checks_something |= can_fail(fields, member)?;
            kept.push(member.clone());
        }
    }
    if !checks_something {
        let error =
            fields.error(expected, "this case expects nothing, so any answer would pass".into());
        return Err(error.help("name what must hold, as in `{\"parse\": \"success\"}`"));
    }
    Ok(Json::new(Kind::Object(kept)))
}

/// Checks the shape of one key's value, and tells whether it rules any answer out.
fn can_fail(fields: Fields<'_>, Member { key, value, .. }: &Member) -> Result<bool> {
    match key.as_str() {
        "parse" | "validate" | "query" | "convert" => match value.as_str() {
            Some("success" | "error") => Ok(true),
            _ => Err(fields.must_be(value, key, "\"success\" or \"error\"")),
        },
        "error_count" if value.as_u64().is_none() => {
            Err(fields.must_be(value, key, "a whole number"))
        }
        "error_contains" | "error_types" | "accounts" => {
            Ok(!fields.strings(value, key)?.is_empty())
        }
        "balance" => {
            let mut any = false;
            for account in fields.object(value, key)? {
                for amount in fields.object(&account.value, &account.key)? {
                    if Decimal::from_json(&amount.value).is_none() {
                        let what = "a decimal, such as \"-12.50\"";
                        return Err(fields.must_be(&amount.value, &amount.key, what));
                    }
                    any = true;
                }
            }
            Ok(any)
        }
        _ => Ok(true),
    }
}
