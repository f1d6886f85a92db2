//! Reads a secrets file. No error quotes it.

use std::collections::BTreeMap;
use std::path::Path;

use super::trace::without_text;
use crate::json::{Json, Kind};
use crate::source::{Source, SpecError};

type Secrets = BTreeMap<String, String>;

/// Reads a JSON object of strings, or lines of `NAME=value`.
pub fn read_secrets(root: &Path, name: &str) -> Result<Secrets, SpecError> {
    Source::read(root, name).and_then(|source| parse(&source)).map_err(without_text)
}

fn parse(source: &Source) -> Result<Secrets, SpecError> {
    if source.text().trim_start().starts_with('{') { object(source) } else { assignments(source) }
}

fn object(source: &Source) -> Result<Secrets, SpecError> {
    let json = Json::parse_text(source.text()).map_err(|(offset, _)| {
        source.error(offset, "the secrets are not valid JSON, or give a name twice")
    })?;
    let mut secrets = Secrets::new();
    for member in json.members().unwrap_or_default() {
        let (Kind::String(value) | Kind::Number(value)) = &member.value.kind else {
            return Err(source.error(member.start, "a secret must be a string"));
        };
        secrets.insert(member.key.clone(), value.clone());
    }
    Ok(secrets)
}

fn assignments(source: &Source) -> Result<Secrets, SpecError> {
    let mut secrets = Secrets::new();
    for (line, number) in source.text().lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let wrong = |cause| source.error(source.offset_of_line(number), cause);
        let (name, value) = line
            .strip_prefix("export ")
            .unwrap_or(line)
            .split_once('=')
            .ok_or_else(|| wrong("expected `NAME=value`"))?;
        let value = unquoted(value.trim_start())
            .ok_or_else(|| wrong("the quotes must close at the end of the value"))?;
        if secrets.insert(name.trim().to_owned(), value.to_owned()).is_some() {
            return Err(wrong("this name is given twice; remove one"));
        }
    }
    Ok(secrets)
}

/// A value without its quotes or the comment after it. There are no escapes.
fn unquoted(value: &str) -> Option<&str> {
    let Some(quote) = value.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        return value.split(" #").next().map(str::trim_end);
    };
    let (inside, rest) = value[1..].split_once(quote)?;
    (rest.is_empty() || rest.trim_start().starts_with('#')).then_some(inside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_give_the_same_secrets() {
        let lines = "\u{feff}# keys\r\nexport A = x=1 # live\r\n\r\nB='é #' # too\r\nC=12";
        let object = r#" {"A": "x=1", "B": "é #", "C": 12}"#;
        let [lines, object] = [lines, object].map(|text| parse(&Source::new("s", text)).unwrap());
        assert_eq!(lines, object);
        assert_eq!(lines["B"], "é #");
    }

    #[test]
    fn an_error_has_its_line_and_none_of_its_text() {
        for text in [
            "A=1\nhunter2",
            "A=1\nB=\"hunter2",
            "A=1\nA=hunter2",
            "{\n\"A\": hunter2}",
            "{\n\"A\": [\"hunter2\"]}",
        ] {
            let error = without_text(parse(&Source::new("s", text)).unwrap_err()).to_string();
            assert!(error.ends_with("s:2") && !error.contains("hunter2"), "{error}");
        }
    }
}
