//! Compares what a case expects with what an implementation observed.

use super::Expected;
use super::expected::RULED_KEYS;
use crate::failure::Failure;
use crate::json::{Decimal, Json, Kind, Member};
use crate::suggest;

/// What an implementation said about a case.
pub struct Answer {
    /// What it observed.
    pub value: Json,
    /// Whether its `errors` are the lines of one text, so that a phrase may run across them.
    pub errors_are_lines: bool,
}

/// Checks each key of `expected` by its rule, and gives the first that does not hold.
pub fn keys(expected: &Json, answer: &Answer, tolerance: Option<&str>) -> Result<(), Failure> {
    if answer.value.members().is_none() {
        return Err(Failure::new("the answer is not an object")
            .difference(&expected.to_string(), &answer.value.to_string()));
    }
    let mut failure: Option<Failure> = None;
    for member in expected.members().unwrap_or_default() {
        if let Err(found) = key(member, answer, tolerance) {
            failure = Some(match failure {
                Some(first) => first.note(format!("also, {}", found.title())),
                None => found,
            });
        }
    }
    let Some(failure) = failure else { return Ok(()) };
    let errors = answer.value.get("errors").map(error_texts).unwrap_or_default();
    Err(failure.head("errors", &errors.join("\n")))
}

/// Checks that the whole answer is `expected`.
pub fn whole(expected: &Json, actual: &Json) -> Result<(), Failure> {
    let Some(difference) = expected.difference(actual) else { return Ok(()) };
    let failure = difference.explain(Failure::new("the answer differs from the one expected"));
    // A refusal shares no key with a tree, and then says more than the first missing key does.
    Err(if difference.actual.is_none() {
        failure.field("answer", &actual.to_string())
    } else {
        failure
    })
}

/// The reason, if an answer declines its case. `skip` can also be a key of a real answer: one that
/// the case asks for, or part of a whole answer that `holds` or has more in it.
pub fn declined<'a>(expected: &Expected, answer: &'a Json, holds: bool) -> Option<&'a str> {
    let reason = answer.get("skip")?.as_str()?;
    let declines = match expected {
        Expected::Keys(keys) => keys.get("skip").is_none(),
        _ => !holds && answer.members()?.len() == 1,
    };
    declines.then_some(reason)
}

/// Whether a key is checked against the observed `errors`.
pub fn is_about_errors(key: &str) -> bool {
    matches!(key, "error_contains" | "error_count")
}

fn key(member: &Member, answer: &Answer, tolerance: Option<&str>) -> Result<(), Failure> {
    let (key, expected) = (member.key.as_str(), &member.value);
    let reported = if is_about_errors(key) { "errors" } else { key };
    let Some(actual) = answer.value.get(reported) else {
        let mut others = Vec::new();
        for member in answer.value.members().unwrap_or_default() {
            others.push(member.key.as_str());
        }
        let failure = Failure::new(format!("the implementation did not report `{reported}`"))
            .field("expected", &Json::object().with(key, expected.clone()).to_string());
        let listed = if others.is_empty() { "nothing".to_owned() } else { suggest::list(&others) };
        let failure =
            failure.note(format!("it reported {listed}; a key that is left out cannot be checked"));
        return Err(match suggest::nearest(key, RULED_KEYS) {
            Some(meant) if meant != key => failure.help(format!("did the case mean `{meant}`?")),
            _ => failure,
        });
    };
    match key {
        "error_contains" => contains(expected, list(reported, actual)?, answer.errors_are_lines),
        "error_count" => equal(key, expected, &Json::count(list(reported, actual)?.len())),
        "error_types" | "accounts" => {
            let observed = list(key, actual)?;
            for wanted in expected.items().unwrap_or_default() {
                if !observed.iter().any(|item| item.as_str() == wanted.as_str()) {
                    return Err(Failure::new(format!("`{key}` lacks {wanted}"))
                        .field("actual", &actual.to_string()));
                }
            }
            Ok(())
        }
        "balance" => balance(expected, actual, tolerance),
        _ => equal(key, expected, actual),
    }
}

fn list<'a>(key: &str, actual: &'a Json) -> Result<&'a [Json], Failure> {
    actual.items().ok_or_else(|| {
        Failure::new(format!("`{key}` is not a list")).field("actual", &actual.to_string())
    })
}

fn equal(key: &str, expected: &Json, actual: &Json) -> Result<(), Failure> {
    let Some(difference) = expected.difference(actual) else { return Ok(()) };
    let (left, right) = (expected.to_string(), actual.to_string());
    let failure = Failure::new(if left.len() + right.len() <= 60 {
        format!("`{key}` is {right}, not {left}")
    } else {
        format!("`{key}` differs")
    });
    Err(difference.explain(failure))
}

fn contains(phrases: &Json, errors: &[Json], are_lines: bool) -> Result<(), Failure> {
    let mut text = String::new();
    for error in errors {
        for part in error_texts(error) {
            text += &folded(part);
            text.push(if are_lines { ' ' } else { '\n' });
        }
    }
    for phrase in phrases.items().unwrap_or_default() {
        if !text.contains(&folded(phrase.as_str().unwrap_or_default())) {
            let failure = Failure::new(format!("no error mentions {phrase}"));
            return Err(if errors.is_empty() {
                failure.note("there were no errors")
            } else {
                failure
            });
        }
    }
    Ok(())
}

/// The strings in errors of any shape. The keys of an object are not part of what it says.
fn error_texts(errors: &Json) -> Vec<&str> {
    let mut texts = Vec::new();
    match &errors.kind {
        Kind::String(text) => texts.push(text.as_str()),
        Kind::Array(items) => {
            for item in items {
                texts.append(&mut error_texts(item));
            }
        }
        Kind::Object(members) => {
            for member in members {
                texts.append(&mut error_texts(&member.value));
            }
        }
        _ => {}
    }
    texts
}

/// In lower case, with one blank for each run of whitespace.
fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    // Through upper case, so that `ß` meets `SS`; and a final sigma is a sigma.
    for word in text.to_uppercase().to_lowercase().replace('ς', "σ").split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded += word;
    }
    folded
}

fn balance(expected: &Json, actual: &Json, tolerance: Option<&str>) -> Result<(), Failure> {
    let margin = Decimal::parse(tolerance.unwrap_or("0"));
    for account in expected.members().unwrap_or_default() {
        for Member { key: currency, value: wanted, .. } in
            account.value.members().unwrap_or_default()
        {
            let name = &account.key;
            let Some(amount) = actual.get(name).and_then(|amounts| amounts.get(currency)) else {
                return Err(Failure::new(format!("`balance` has no {currency} in `{name}`"))
                    .field("expected", &wanted.to_text())
                    .field("balance", &actual.get(name).unwrap_or(actual).to_string()));
            };
            let cause = match (Decimal::from_json(wanted), Decimal::from_json(amount), &margin) {
                (Some(left), Some(right), Some(margin)) if left.is_within(&right, margin) => {
                    continue;
                }
                (_, None, _) => "is not a decimal",
                _ => "differs",
            };
            let failure = Failure::new(format!("the {currency} balance of `{name}` {cause}"))
                .difference(&wanted.to_text(), &amount.to_text());
            return Err(match tolerance {
                Some(tolerance) => failure.note(format!("the tolerance is {tolerance}")),
                None => failure,
            });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::json;

    fn verdict(expected: &str, actual: &str, tolerance: Option<&str>) -> String {
        let answer = Answer { value: json(actual), errors_are_lines: false };
        keys(&json(expected), &answer, tolerance)
            .map_or_else(|found| found.title().into(), |()| "ok".into())
    }

    #[test]
    fn each_rule_holds_and_fails() {
        let phrase = r#"{"error_contains": ["NOT  opened"]}"#;
        for (expected, actual, title) in [
            (r#"{"parse": "error"}"#, r#"{"parse": "error", "more": 1}"#, "ok"),
            (
                r#"{"parse": "error"}"#,
                r#"{"parse": "Error"}"#,
                r#"`parse` is "Error", not "error""#,
            ),
            (r#"{"rows": null}"#, "{}", "the implementation did not report `rows`"),
            (r#"{"rows": 1}"#, "[1]", "the answer is not an object"),
            (
                r#"{"columns": ["a"]}"#,
                r#"{"columns": ["a", "b"]}"#,
                r#"`columns` is ["a","b"], not ["a"]"#,
            ),
            (phrase, r#"{"errors": ["x", "was not\n Opened"]}"#, "ok"),
            (phrase, r#"{"errors": [{"message": "not opened"}]}"#, "ok"),
            (phrase, r#"{"errors": ["not", "opened"]}"#, r#"no error mentions "NOT  opened""#),
            (phrase, r#"{"errors": [{"not opened": 1}]}"#, r#"no error mentions "NOT  opened""#),
            (r#"{"error_contains": ["größe"]}"#, r#"{"errors": ["GRÖSSE"]}"#, "ok"),
            (r#"{"error_count": 0}"#, r#"{"errors": []}"#, "ok"),
            (r#"{"error_count": 0}"#, r#"{"errors": [""]}"#, "`error_count` is 1, not 0"),
            (r#"{"error_count": 0}"#, r#"{"errors": "x"}"#, "`errors` is not a list"),
            (r#"{"error_count": 0}"#, "{}", "the implementation did not report `errors`"),
            (r#"{"accounts": ["A"]}"#, r#"{"accounts": ["B", "A"]}"#, "ok"),
            (
                r#"{"error_types": ["A"]}"#,
                r#"{"error_types": ["AB"]}"#,
                r#"`error_types` lacks "A""#,
            ),
        ] {
            assert_eq!(verdict(expected, actual, None), title, "{expected} {actual}");
        }
    }

    #[test]
    fn amounts_are_exact_and_a_tolerance_includes_its_edge() {
        let with = |amount: &str| format!(r#"{{"balance": {{"A": {{"USD": {amount}}}}}}}"#);
        let differs = "the USD balance of `A` differs";
        for (actual, tolerance, title) in [
            ("1000", None, "ok"),
            ("1000.0000000000000000001", None, differs),
            ("\"999.99\"", Some("0.01"), "ok"),
            ("\"1000.010000000000000001\"", Some("0.01"), differs),
            ("\"$1,000\"", None, "the USD balance of `A` is not a decimal"),
        ] {
            assert_eq!(verdict(&with("\"1000.00\""), &with(actual), tolerance), title);
        }
        assert_eq!(verdict(&with("0"), r#"{"balance": {}}"#, None), "`balance` has no USD in `A`");
    }
}
