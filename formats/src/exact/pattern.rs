//! Matches text against a pattern. Each part takes the first place where it fits and never gives it
//! back, which is enough for these wildcards and keeps the time linear in the text.

use super::placeholders::{Placeholder, Placeholders, unescape};

/// Matches within a line.
pub(super) const ANY: &str = "[..]";
/// As a whole line, matches any lines.
pub(super) const ANY_LINES: &str = "...";

/// A pattern, as the blocks between its `...` lines.
pub(super) struct Pattern<'a>(Vec<Vec<Item<'a>>>);

enum Item<'a> {
    /// Whole lines that mean themselves.
    Plain(&'a str),
    Line(Line<'a>),
}

/// One line of a pattern, as the segments between its `[..]`.
pub(super) struct Line<'a> {
    segments: Vec<Segment<'a>>,
    has_break: bool,
}

/// Text, then any number of varying placeholders, each with the text after it.
#[derive(Default)]
struct Segment<'a> {
    head: String,
    tail: Vec<(&'a Placeholder, String)>,
}

impl<'a> Pattern<'a> {
    pub(super) fn parse(pattern: &'a str, placeholders: &'a Placeholders) -> Self {
        let next_marker = |from: usize| {
            placeholders.next_marker(&pattern[from..]).map_or(pattern.len(), |at| from + at.start)
        };
        let next_dots = |from: usize| {
            let rest = &pattern[from..];
            let found = if rest.contains('.') { rest.find(ANY_LINES) } else { None };
            found.map_or(pattern.len(), |at| from + at)
        };
        let (mut blocks, mut block) = (Vec::new(), Vec::new());
        let (mut marker, mut dots, mut plain_from) = (next_marker(0), next_dots(0), 0);
        while marker.min(dots) < pattern.len() {
            let start = line_start(pattern, marker.min(dots));
            let line = first_line(&pattern[start..]);
            let end = start + line.len();
            if marker < end || is_dots(line) {
                if plain_from < start {
                    block.push(Item::Plain(&pattern[plain_from..start]));
                }
                plain_from = end;
                if is_any_lines(line) {
                    blocks.push(std::mem::take(&mut block));
                } else {
                    block.push(Item::Line(Line::parse(line, placeholders)));
                }
            }
            if marker < end {
                marker = next_marker(end);
            }
            if dots < end {
                dots = next_dots(end);
            }
        }
        if plain_from < pattern.len() {
            block.push(Item::Plain(&pattern[plain_from..]));
        }
        blocks.push(block);
        Self(blocks)
    }

    /// Whether the pattern matches only itself.
    pub(super) fn is_plain(&self) -> bool {
        matches!(&self.0[..], [block] if matches!(block[..], [] | [Item::Plain(_)]))
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        let Some(mut rest) = after(&self.0[0], text) else { return false };
        let [_, middle @ .., last] = &self.0[..] else { return rest.is_empty() };
        for block in middle {
            match find(block, rest) {
                Some((_, after)) => rest = after,
                None => return false,
            }
        }
        before(last, rest).is_some()
    }

    /// For a pattern with no `...` line, where it first occurs in `text`, or occurs at the end.
    pub(super) fn position(&self, text: &str, at_end: bool) -> Option<usize> {
        let block = &self.0[0];
        if at_end { before(block, text).map(str::len) } else { Some(find(block, text)?.0) }
    }
}

/// What is left of `text` once `items` have matched its start.
fn after<'t>(items: &[Item], mut text: &'t str) -> Option<&'t str> {
    for item in items {
        text = match item {
            Item::Plain(plain) => text.strip_prefix(plain)?,
            Item::Line(line) => {
                let (first, rest) = text.split_at(first_line(text).len());
                line.matches(first).then_some(rest)?
            }
        };
    }
    Some(text)
}

/// What is left of `text` once `items` have matched its last lines.
fn before<'t>(items: &[Item], mut text: &'t str) -> Option<&'t str> {
    for item in items.iter().rev() {
        text = match item {
            Item::Plain(plain) => {
                text.strip_suffix(plain).filter(|rest| rest.is_empty() || rest.ends_with('\n'))?
            }
            Item::Line(line) => {
                let end = text.len() - usize::from(line.has_break && text.ends_with('\n'));
                let (rest, last) = text.split_at(line_start(text, end));
                line.matches(last).then_some(rest)?
            }
        };
    }
    Some(text)
}

/// Where `items` first match whole lines, and the text after them. Only lines that hold the items'
/// longest literal are tried.
fn find<'t>(items: &[Item], text: &'t str) -> Option<(usize, &'t str)> {
    let (mut anchor, mut literal) = (0, "");
    for (index, item) in items.iter().enumerate() {
        let longest = match item {
            Item::Plain(plain) => plain,
            Item::Line(line) => line.longest_literal(),
        };
        if longest.len() > literal.len() {
            (anchor, literal) = (index, longest);
        }
    }
    // Plain lines can only match from the start of a line.
    let on_new_line = matches!(items.get(anchor), Some(Item::Plain(_)));
    let needle = format!("{}{literal}", if on_new_line { "\n" } else { "" });
    let mut start = 0;
    loop {
        if let Some(rest) = after(&items[anchor..], &text[start..])
            && let Some(skipped) = before(&items[..anchor], &text[..start])
        {
            return Some((skipped.len(), rest));
        }
        let from = start + text[start..].find('\n')? + usize::from(!on_new_line);
        start = line_start(text, from + text[from..].find(&needle)? + usize::from(on_new_line));
    }
}

impl<'a> Line<'a> {
    /// Reads any line but `...` itself.
    pub(super) fn parse(line: &str, placeholders: &'a Placeholders) -> Self {
        let (mut text, has_break) = without_break(line);
        if is_dots(text) {
            text = &text[1..];
        }
        let (mut segments, mut segment) = (Vec::new(), Segment::default());
        while let Some(marker) = placeholders.next_marker(text) {
            let (before, escaped) = unescape(&text[..marker.start]);
            segment.push(before);
            match marker.placeholder {
                _ if escaped => segment.push(&text[marker.start..marker.end]),
                None => segments.push(std::mem::take(&mut segment)),
                Some(placeholder) => match placeholder.fixed() {
                    Some(fixed) => segment.push(fixed),
                    None => segment.tail.push((placeholder, String::new())),
                },
            }
            text = &text[marker.end..];
        }
        segment.push(text);
        segments.push(segment);
        Self { segments, has_break }
    }

    /// Whether this matches one line, with its line break if it has one.
    pub(super) fn matches(&self, line: &str) -> bool {
        let (line, has_break) = without_break(line);
        has_break == self.has_break && self.consume(line).is_some_and(str::is_empty)
    }

    fn consume<'t>(&self, line: &'t str) -> Option<&'t str> {
        let mut rest = self.segments[0].strip(line)?;
        for (index, segment) in self.segments.iter().enumerate().skip(1) {
            rest = segment.search(rest, index + 1 == self.segments.len())?;
        }
        Some(rest)
    }

    /// The texts between this line's `[..]`, unless a varying placeholder is among them.
    pub(super) fn literals(&self) -> Option<Vec<&str>> {
        let mut literals = Vec::new();
        for segment in &self.segments {
            literals.push(segment.tail.is_empty().then_some(segment.head.as_str())?);
        }
        Some(literals)
    }

    fn longest_literal(&self) -> &str {
        let mut longest = "";
        for segment in &self.segments {
            if segment.head.len() > longest.len() {
                longest = &segment.head;
            }
        }
        longest
    }
}

impl Segment<'_> {
    fn push(&mut self, text: &str) {
        self.tail.last_mut().map_or(&mut self.head, |last| &mut last.1).push_str(text);
    }

    fn strip<'t>(&self, text: &'t str) -> Option<&'t str> {
        let mut rest = text.strip_prefix(&self.head)?;
        for (placeholder, after) in &self.tail {
            rest = rest[placeholder.length_in(rest)?..].strip_prefix(after)?;
        }
        Some(rest)
    }

    /// The text after this segment's first occurrence, or after one that ends the text.
    fn search<'t>(&self, mut text: &'t str, at_end: bool) -> Option<&'t str> {
        if at_end && self.tail.is_empty() {
            return text.ends_with(&self.head).then_some("");
        }
        loop {
            text = &text[text.find(&self.head)?..];
            match self.strip(text) {
                Some(rest) if !at_end || rest.is_empty() => return Some(rest),
                _ => text = &text[text.chars().next()?.len_utf8()..],
            }
        }
    }
}

pub(super) fn is_any_lines(line: &str) -> bool {
    without_break(line).0 == ANY_LINES
}

/// Whether a line is `...` after any backslashes, the first of which escapes the rest.
pub(super) fn is_dots(line: &str) -> bool {
    is_any_lines(line.trim_start_matches('\\'))
}

pub(super) fn without_break(line: &str) -> (&str, bool) {
    line.strip_suffix('\n').map_or((line, false), |text| (text, true))
}

pub(super) fn first_line(text: &str) -> &str {
    text.find('\n').map_or(text, |at| &text[..=at])
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |found| found + 1)
}
