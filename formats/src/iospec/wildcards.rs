//! Finds places in a new output for the wildcards of an old one. Patterns are given as the texts
//! around their wildcards.

use crate::exact::{Expected, Placeholders};

/// What means something in exact text, and the non-characters that hide it from there.
const MASKS: [(&str, &str); 3] = [("[", "\u{fdd0}"), ("\\", "\u{fdd1}"), (".", "\u{fdd2}")];

/// Keeps every wildcard, if the nearest text on each side of each is still there.
pub(super) fn between_landmarks(old: &[String], text: &str) -> Option<Vec<String>> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    for index in 1..old.len() {
        let (left, right) = (&old[index - 1], &old[index]);
        let left = &left[left.trim_ascii_end().rfind('\n').map_or(0, |at| at + 1)..];
        let blank = right.len() - right.trim_ascii_start().len();
        let right = &right[..right[blank..].find('\n').map_or(right.len(), |at| blank + at)];
        let (piece, after) = rest.split_at(rest.find(left)? + left.len());
        let is_last = index + 1 == old.len() && right.trim_ascii().is_empty();
        rest = &after[if is_last { after.rfind(right)? } else { after.find(right)? }..];
        pieces.push(piece.to_owned());
    }
    pieces.push(rest.to_owned());
    Some(pieces)
}

/// Keeps the wildcards of the lines that are still recognisable, as blessing exact text does.
pub(super) fn line_by_line(old: &[String], text: &str) -> Option<Vec<String>> {
    let masked =
        |text: &str| MASKS.iter().fold(text.to_owned(), |text, &(from, to)| text.replace(from, to));
    let unmasked =
        |text: &str| MASKS.iter().fold(text.to_owned(), |text, &(to, from)| text.replace(from, to));
    let mut pattern = String::new();
    for line in old.iter().map(|piece| masked(piece)).collect::<Vec<_>>().join("[..]").split('\n') {
        pattern.extend([if line == "[..]" { "..." } else { line }, "\n"]);
    }
    let output = masked(text) + "\n";
    let folded =
        Expected::from(pattern).revised("", output.as_bytes(), &Placeholders::default()).ok()?;
    let folded = String::from_utf8(folded.contents).ok()?.replace("[..]", "...");
    Some(folded.strip_suffix('\n')?.split("...").map(unmasked).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(old: &str, text: &str) -> String {
        let old: Vec<String> = old.split('*').map(str::to_owned).collect();
        between_landmarks(&old, text).or_else(|| line_by_line(&old, text)).unwrap().join("*")
    }

    #[test]
    fn a_wildcard_still_spans_the_lines_that_it_did() {
        assert_eq!(kept("v1\nLog: *\nend", "v2\nLog: a\nb\nend"), "v2\nLog: *\nend");
        assert_eq!(kept("v1\nat *", "v2\nat 5\nmore"), "v2\nat *");
    }

    #[test]
    fn a_wildcard_outlives_the_lines_around_it() {
        assert_eq!(kept("old\nTime: *\nBye", "new\nTime: 5\nCiao"), "new\nTime: *\nCiao");
        assert_eq!(kept("old\n* items", "[..]...\\\n5 items"), "[..]...\\\n* items");
    }

    #[test]
    fn a_wildcard_goes_with_its_line() {
        assert_eq!(kept("a\nTime: *\nb", "a\nb"), "a\nb");
    }
}
