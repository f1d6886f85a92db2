//! Keeps passwords out of messages that quote a spec or a command line.

use super::model::{Arg, Runnable, same_name};
use crate::suggest;

/// What is shown in place of a password.
pub const MASK: &str = "********";

/// Whether a spec may have a password, though its type be misspelt.
pub(super) fn are_declared_in(spec: &str) -> bool {
    spec.split(is_break).any(|word| is_near(word, "password"))
}

fn is_break(character: char) -> bool {
    !character.is_ascii_alphabetic()
}

fn is_near(word: &str, meant: &str) -> bool {
    word.len().abs_diff(meant.len()) <= 2
        && word[..1].eq_ignore_ascii_case(&meant[..1])
        && suggest::nearest(word, &[meant]).is_some()
}

/// A spec with the value of each `default`, even a misspelt one, starred out. It goes by the text
/// alone, so it serves for a file that does not parse, and keeps lines and columns where they are.
pub(super) fn mask_defaults(spec: &str) -> String {
    let mut masked = String::new();
    let mut rest = spec;
    while let Some(start) = rest.find(|it| !is_break(it)) {
        let end = rest[start..].find(is_break).map_or(rest.len(), |length| start + length);
        let (mut value, mut length) = (&rest[end..], 0);
        if is_near(&rest[start..end], "default") {
            let after_key = value.trim_start_matches(['"', '\'', ' ', '\t']);
            if after_key.starts_with(['=', ':']) {
                value = after_key[1..].trim_start_matches([' ', '\t']);
                length = value_length(value);
            } else if value.starts_with(" \"") || value.starts_with(" '") {
                // The `=` was forgotten.
                value = &value[1..];
                length = value_length(value);
            }
        }
        masked.push_str(&rest[..rest.len() - value.len()]);
        masked.extend(value[..length].chars().map(|it| if it == '\n' { it } else { '*' }));
        rest = &value[length..];
    }
    masked + rest
}

/// A text without these passwords, whether it has them whole, line by line, or as `Debug` does.
#[cfg(feature = "testing")]
pub(super) fn mask(text: &str, passwords: &[&str]) -> String {
    let mut forms = Vec::new();
    for line in passwords.iter().flat_map(|password| password.lines()) {
        let quoted = format!("{line:?}");
        forms.extend([line.to_owned(), quoted[1..quoted.len() - 1].to_owned()]);
    }
    // The longest first, as one password may be a part of another.
    let mut text = text.to_owned();
    while let Some(longest) = (0..forms.len()).max_by_key(|&index| forms[index].len()) {
        let form = forms.swap_remove(longest);
        if !form.trim().is_empty() {
            text = text.replace(form.as_str(), MASK);
        }
    }
    text
}

fn value_length(text: &str) -> usize {
    for quotes in ["\"\"\"", "'''"] {
        if let Some(inside) = text.strip_prefix(quotes) {
            return inside.find(quotes).map_or(text.len(), |end| end + 2 * quotes.len());
        }
    }
    let (mut quote, mut escaped, mut in_list) = (None, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (_, b'\n') if !in_list => return at,
            _ if escaped => escaped = false,
            (Some(b'"'), b'\\') => escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'[' | b']') => in_list = byte == b'[',
            (None, b',' | b'}') if !in_list => return at,
            _ => {}
        }
    }
    text.len()
}

impl Runnable {
    /// A program's output without the passwords that it could have from a default or a variable.
    #[cfg(feature = "testing")]
    pub fn masked(&self, output: &str, variable: &dyn Fn(&str) -> Option<String>) -> String {
        let mut passwords = Vec::new();
        for arg in &self.passwords {
            passwords.extend(arg.variables.iter().filter_map(|name| variable(name)));
            for item in arg.default.iter().flat_map(super::Value::items) {
                if let super::Value::Secret(secret) = item {
                    passwords.push(secret.expose().to_owned());
                }
            }
        }
        mask(output, &passwords.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The token at `index`, masked if it could be a password: it follows a password's name, even
    /// a misspelt one, is joined to it or its variable, or might have been meant for a positional one.
    pub fn shown_token(&self, argv: &[&str], index: usize) -> String {
        let token = argv[index];
        for password in &self.passwords {
            if let Some((name, _)) = token.split_once('=')
                && (resembles(name, password) || names(name, password))
            {
                return format!("{name}={MASK}");
            }
            if let Some(short) = &password.short
                && token.len() > short.len()
                && token.starts_with(short.as_str())
            {
                return format!("{short}{MASK}");
            }
            let follows_name = index > 0 && resembles(argv[index - 1], password);
            if follows_name || (password.position.is_some() && !is_option_like(token)) {
                return MASK.to_owned();
            }
        }
        token.to_owned()
    }
}

/// Whether a word is the password's name or variable, as in `PIN=…` put after the program.
fn names(word: &str, password: &Arg) -> bool {
    same_name(word, &password.name) || password.variables.iter().any(|name| name == word)
}

/// A generated password may start with a dash too, but is no short or plain word.
fn is_option_like(token: &str) -> bool {
    match token.strip_prefix("--") {
        Some(word) => word.bytes().all(|it| it.is_ascii_lowercase() || b"-_".contains(&it)),
        None => token.starts_with('-') && token.len() <= 2,
    }
}

fn resembles(token: &str, password: &Arg) -> bool {
    password.is_spelt(token)
        || (token.starts_with('-')
            && suggest::nearest(token.trim_start_matches('-'), &[&password.name]).is_some())
}

#[cfg(test)]
mod tests {
    use super::mask_defaults;

    #[test]
    fn masks_each_form_of_default_and_nothing_else() {
        assert_eq!(
            mask_defaults(r#"a = { default = "x,\"é", b = 1 }"#),
            "a = { default = *******, b = 1 }"
        );
        assert_eq!(mask_defaults("'default'=['a', 'b'], c"), "'default'=**********, c");
        assert_eq!(mask_defaults("default = \"unclosed, x"), "default = ************");
        assert_eq!(
            mask_defaults("description = 'the default one'"),
            "description = 'the default one'"
        );
    }
}
