//! Splits Rust source into tokens, well enough to tell code from comments and strings.

use std::ops::Range;

/// A word, a literal, a punctuation mark, or a group with its delimiters.
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
    pub(super) inside: Vec<Token<'a>>,
}

/// Deeper groups are read as plain marks, so that no file can overflow the stack.
const DEEPEST: usize = 200;

impl Token<'_> {
    pub(super) fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(super) fn is_group(&self, opener: char) -> bool {
        self.text.starts_with(opener)
    }

    /// Appends the token without its comments and spacing.
    pub(super) fn write_bare(&self, out: &mut String) {
        if self.text.len() < 2 || !self.text.starts_with(['(', '[', '{']) {
            return out.push_str(self.text);
        }
        out.push_str(&self.text[..1]);
        self.inside.iter().for_each(|token| token.write_bare(out));
        out.extend(self.text.chars().next_back());
    }
}

pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    read_group(source, &mut 0, 0)
}

/// Reads up to and including the mark that closes the group.
fn read_group<'a>(source: &'a str, at: &mut usize, depth: usize) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    while *at < source.len() {
        let (start, rest) = (*at, source.split_at(*at).1);
        let mut inside = Vec::new();
        match rest.as_bytes() {
            [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..] => {
                *at += length_of_spacing(rest);
                continue;
            }
            [b')' | b']' | b'}', ..] if depth > 0 => {
                *at += 1;
                break;
            }
            [b'(' | b'[' | b'{', ..] if depth < DEEPEST => {
                *at += 1;
                inside = read_group(source, at, depth + 1);
            }
            _ => *at = source.ceil_char_boundary(start + length_of_token(rest)),
        }
        tokens.push(Token { text: &source[start..*at], start, inside });
    }
    tokens
}

fn length_of_spacing(text: &str) -> usize {
    let bytes = text.as_bytes();
    match bytes {
        [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
        [b'/', ..] => {
            let (mut at, mut depth) = (2, 1);
            while depth > 0 && at < bytes.len() {
                (at, depth) = match &bytes[at..] {
                    [b'/', b'*', ..] => (at + 2, depth + 1),
                    [b'*', b'/', ..] => (at + 2, depth - 1),
                    _ => (at + 1, depth),
                };
            }
            at
        }
        _ => text.len() - text.trim_ascii_start().len(),
    }
}

fn length_of_token(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut word = 0;
    while word < bytes.len()
        && matches!(bytes[word], b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | 0x80..)
    {
        word += 1;
    }
    let (prefix, rest) = text.split_at(word);
    let hashes =
        if matches!(prefix, "r" | "br" | "cr") { rest.trim_start_matches('#') } else { "" };
    if let Some(inside) = hashes.strip_prefix('"') {
        let closer = format!("\"{}", &rest[..rest.len() - hashes.len()]);
        return inside
            .find(&closer)
            .map_or(text.len(), |at| text.len() - inside.len() + at + closer.len());
    }
    match (prefix, rest.as_bytes()) {
        ("r", [b'#', next, ..]) if next.is_ascii_alphabetic() => 2 + length_of_token(&text[2..]),
        ("" | "b" | "c", [b'"', ..]) | ("" | "b", [b'\'', b'\\', ..]) => {
            word + length_of_quoted(rest.as_bytes())
        }
        // Otherwise it opens a lifetime.
        ("" | "b", [b'\'', ..]) if rest.chars().nth(2) == Some('\'') => {
            word + length_of_quoted(rest.as_bytes())
        }
        _ => word.max(1),
    }
}

fn length_of_quoted(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_and_braces_hide_in_comments_strings_and_characters() {
        let source = r####"a /* " /* } */ */ '"' '\'' &'b r#"}"x"# // "
            b"\"{" r#fn ('{')"####;
        let texts: Vec<&str> = super::tokens(source).iter().map(|token| token.text).collect();
        assert_eq!(
            texts,
            ["a", "'\"'", r"'\''", "&", "'", "b", r##"r#"}"x"#"##, r#"b"\"{""#, "r#fn", "('{')"]
        );
    }
}
