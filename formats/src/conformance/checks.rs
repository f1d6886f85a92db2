//! Commands that stand in for an implementation, written `KEY=COMMAND`.

use crate::source::SpecError;
use crate::suggest;

/// What a command's words may hold in braces.
pub const PLACEHOLDERS: [&str; 4] = ["path", "query", "source", "target"];

/// Splits `parse=ledger -f {path} balance` into its key and its words, of which there is one at
/// least.
pub fn parse(check: &str) -> Result<(&str, Vec<String>), SpecError> {
    let fault = |cause: &str| SpecError::new(format!("the check `{check}` {cause}"));
    let (key, command) = check.split_once('=').unwrap_or_default();
    let key = key.trim();
    if key.is_empty() || key.contains(char::is_whitespace) {
        return Err(fault("names no key").help("write it as in `parse=tool check {path}`"));
    }
    let words = shlex::split(command).ok_or_else(|| fault("has a quote that is not closed"))?;
    if words.is_empty() {
        return Err(fault("has no command"));
    }
    // As an argument it would have the command fail on every input, which looks like a refusal.
    if let Some(operator) = shell_operator(command) {
        return Err(fault(&format!("has `{operator}`, but is run without a shell"))
            .help("quote it, or start a shell, as in `sh -c 'tool \"$0\" | other' {path}`"));
    }
    if words.iter().any(|word| word == "{}") && !command.contains("'{}'") {
        return Err(fault("has `{}`, which is no placeholder")
            .help("write `{path}` for the input's file, or `'{}'` for those two characters"));
    }
    for word in &words {
        check_spelling(word)?;
    }
    Ok((key, words))
}

/// The first pipe, redirection or separator that is not quoted.
fn shell_operator(command: &str) -> Option<char> {
    let (mut characters, mut quote) = (command.chars(), None);
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None | Some('"'), '\\') => _ = characters.next(),
            (None, '"' | '\'') => quote = Some(character),
            (None, '|' | '&' | ';' | '<' | '>') => return Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
    }
    None
}

/// Braces are common in commands, so only a near miss is refused. Left in, it would have the
/// command fail on every input, which cases that expect an error would take for a refusal.
pub fn check_spelling(word: &str) -> Result<(), SpecError> {
    let mut rest = word;
    while let Some((before, name, after)) = next_placeholder(rest) {
        let meant = match name {
            _ if PLACEHOLDERS.contains(&name) || before.ends_with('$') => None,
            "file" | "input" => Some("path"),
            _ => suggest::nearest(name, &PLACEHOLDERS),
        };
        if let Some(meant) = meant {
            let error = SpecError::new(format!("`{{{name}}}` is not a placeholder"));
            return Err(error.help(format!("did you mean `{{{meant}}}`?")));
        }
        rest = after;
    }
    Ok(())
}

/// Puts values in place of their `{name}`, in one pass, so that a value stays text. Also gives a
/// name in braces that has no value, if there is one.
pub fn fill<'a>(template: &'a str, values: &[(&str, &str)]) -> (String, Option<&'a str>) {
    let (mut filled, mut rest, mut unknown) = (String::new(), template, None);
    while let Some((before, name, after)) = next_placeholder(rest) {
        filled += before;
        match values.iter().find(|value| value.0 == name) {
            Some(value) => filled += value.1,
            None => {
                filled += &rest[before.len()..rest.len() - after.len()];
                unknown = Some(name);
            }
        }
        rest = after;
    }
    (filled + rest, unknown)
}

fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let first = text.find('{')?;
    let close = first + text[first..].find('}')?;
    let open = text[..close].rfind('{')?;
    Some((&text[..open], &text[open + 1..close], &text[close + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_not_filled_in_again() {
        let values = [("query", "{path}"), ("path", "a b")];
        assert_eq!(fill("}{ {query}-{path}{x}", &values), ("}{ {path}-a b{x}".into(), Some("x")));
    }

    #[test]
    fn what_only_a_shell_could_do_is_refused_unless_it_is_quoted() {
        for command in ["a {path} | b", "a <{path}", "a 2>&1", "a 'x'&& b", r"a '\'; b"] {
            let error = parse(&format!("parse={command}")).unwrap_err();
            assert!(error.message().ends_with("is run without a shell"), "{command}");
        }
        assert!(parse(r#"parse=sh -c 'a "$0" | b' \; "\">" "'<""#).is_ok());
    }

    #[test]
    fn other_braces_pass_and_a_misspelt_placeholder_does_not() {
        assert_eq!(parse("parse=awk '{print}' ${PATH} {path}").unwrap().1.len(), 4);
        assert_eq!(parse("parse=cat {paht}").unwrap_err().advice(), Some("did you mean `{path}`?"));
        assert!(parse("parse=cat {}").is_err() && parse("parse=jq '{}'").is_ok());
        assert!(parse("tool --mode=x").unwrap_err().message().ends_with("names no key"));
    }
}
