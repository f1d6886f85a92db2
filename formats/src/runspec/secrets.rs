//! Keeps passwords out of messages that quote a spec or a command line.

use super::model::{Arg, Runnable};
use crate::suggest;

/// What is shown in place of a password.
pub const MASK: &str = "********";

pub(super) fn are_declared_in(spec: &str) -> bool {
    spec.contains("\"password\"") || spec.contains("'password'")
}

/// A spec with the value of each `default` starred out. It goes by the text alone, so it serves for
/// a file that does not parse, and keeps lines and columns where they are.
pub(super) fn mask_defaults(spec: &str) -> String {
    let mut masked = String::new();
    let mut rest = spec;
    while let Some(at) = rest.find("default") {
        let after_key = rest[at + "default".len()..].trim_start_matches(['"', '\'', ' ', '\t']);
        let value = after_key.trim_start_matches(['=', ' ', '\t']);
        masked.push_str(&rest[..rest.len() - value.len()]);
        // A quote after the key is where `=` was forgotten.
        let is_value = after_key.starts_with('=') || rest[at..].starts_with("default \"");
        let length = if is_value { value_length(value) } else { 0 };
        masked.extend(value[..length].chars().map(|it| if it == '\n' { it } else { '*' }));
        rest = &value[length..];
    }
    masked + rest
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
    /// The token at `index`, masked if it could be a password: it follows a password's name, even
    /// a misspelt one, is joined to it, or might have been meant for a positional one.
    pub fn shown_token(&self, argv: &[&str], index: usize) -> String {
        let token = argv[index];
        for password in &self.passwords {
            if let Some((name, _)) = token.split_once('=')
                && resembles(name, password)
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
            if follows_name || (password.position.is_some() && !token.starts_with('-')) {
                return MASK.to_owned();
            }
        }
        token.to_owned()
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
