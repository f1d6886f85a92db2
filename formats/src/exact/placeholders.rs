//! Names, such as `[ROOT]`, for the parts of an output that differ from run to run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fold::write_line;
use super::pattern::ANY;

type Measure = dyn Fn(&str) -> Option<usize> + Send + Sync;

/// What a name in square brackets stands for in expected text.
///
/// A string or a path converts into a placeholder for just that text. Only such a one can stand for
/// several lines.
#[derive(Clone)]
pub struct Placeholder(Meaning);

#[derive(Clone)]
enum Meaning {
    Fixed(String),
    Varying(Arc<Measure>),
}

impl Placeholder {
    /// Any text of this shape. `#` is a digit, `%` is a hexadecimal digit, and `+` after either
    /// means one or more. Every other character is itself.
    pub fn shape(shape: &str) -> Self {
        let shape = shape.to_owned();
        Self::matching(move |text| length_of_shape(shape.as_bytes(), text.as_bytes()))
    }

    /// Any text that a function accepts. It gets the rest of a line, and returns the length in
    /// bytes of what it accepts at the start.
    pub fn matching(length: impl Fn(&str) -> Option<usize> + Send + Sync + 'static) -> Self {
        Self(Meaning::Varying(Arc::new(length)))
    }

    pub(super) fn fixed(&self) -> Option<&str> {
        match &self.0 {
            Meaning::Fixed(text) => Some(text),
            Meaning::Varying(_) => None,
        }
    }

    /// How much of the start of `text` this stands for.
    pub(super) fn length_in(&self, text: &str) -> Option<usize> {
        match &self.0 {
            Meaning::Fixed(fixed) => text.starts_with(fixed).then_some(fixed.len()),
            Meaning::Varying(length) => length(text).filter(|&end| text.is_char_boundary(end)),
        }
    }
}

/// A run is cut at this length, so that trying a shape at every place in a line stays linear.
const LONGEST_RUN: usize = 256;
/// A longer line is data that nobody reads, and is not searched for what placeholders stand for.
const LONGEST_NAMED_LINE: usize = 1 << 20;

fn length_of_shape(mut shape: &[u8], text: &[u8]) -> Option<usize> {
    let mut at = 0;
    while let [symbol, rest @ ..] = shape {
        let fits = |at: usize| match (symbol, text.get(at)) {
            (_, None) => false,
            (b'#', Some(byte)) => byte.is_ascii_digit(),
            (b'%', Some(byte)) => byte.is_ascii_hexdigit(),
            (_, Some(byte)) => byte == symbol,
        };
        if !fits(at) {
            return None;
        }
        let limit = at + LONGEST_RUN;
        (at, shape) = (at + 1, rest);
        if let (b'#' | b'%', [b'+', rest @ ..]) = (symbol, shape) {
            shape = rest;
            while at < limit && fits(at) {
                at += 1;
            }
        }
    }
    Some(at)
}

impl From<String> for Placeholder {
    fn from(text: String) -> Self {
        Self(Meaning::Fixed(text))
    }
}

impl From<&str> for Placeholder {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&Path> for Placeholder {
    fn from(path: &Path) -> Self {
        path.to_str().map_or_else(|| path.display().to_string(), str::to_owned).into()
    }
}

impl From<PathBuf> for Placeholder {
    fn from(path: PathBuf) -> Self {
        path.as_path().into()
    }
}

/// The placeholders of one comparison. Any other text in square brackets is itself.
#[derive(Clone, Default)]
pub struct Placeholders(Vec<(String, Placeholder)>);

/// A wildcard or a placeholder, found in a text.
pub(super) struct Marker<'a> {
    pub(super) start: usize,
    pub(super) end: usize,
    /// `None` for `[..]`.
    pub(super) placeholder: Option<&'a Placeholder>,
}

impl Placeholders {
    /// Has `[name]` stand for something, in place of any earlier meaning. The brackets are optional.
    pub fn insert(&mut self, name: &str, meaning: Placeholder) {
        let name = format!("[{}]", name.trim_start_matches('[').trim_end_matches(']'));
        self.0.retain(|entry| entry.0 != name);
        self.0.push((name, meaning));
    }

    /// These, and those that every run has: `[ROOT]`, `[CWD]` and `[EXE]`.
    #[must_use]
    pub fn for_run(&self, package_root: &Path, working_folder: &Path) -> Self {
        let mut all = self.0.clone();
        all.push(("[ROOT]".to_owned(), package_root.into()));
        all.push(("[CWD]".to_owned(), working_folder.into()));
        all.push(("[EXE]".to_owned(), std::env::consts::EXE_SUFFIX.into()));
        Self(all)
    }

    /// An argument or a variable's value, with each placeholder for a fixed text replaced by it.
    pub fn fill(&self, mut text: &str) -> String {
        let mut filled = String::new();
        while let Some(marker) = self.next_marker(text) {
            match marker.placeholder.and_then(Placeholder::fixed) {
                None => filled.push_str(&text[..marker.end]),
                Some(value) => {
                    let (before, escaped) = unescape(&text[..marker.start]);
                    filled.push_str(before);
                    filled.push_str(if escaped { &text[marker.start..marker.end] } else { value });
                }
            }
            text = &text[marker.end..];
        }
        filled + text
    }

    /// The pattern with each placeholder for a fixed text of several lines written out, since
    /// patterns are matched a line at a time.
    pub(super) fn spell_out_lines<'p>(&self, mut pattern: &'p str) -> Cow<'p, str> {
        let has_lines = |text: &&str| text.contains('\n');
        if !self.0.iter().any(|entry| entry.1.fixed().filter(has_lines).is_some()) {
            return Cow::Borrowed(pattern);
        }
        let (mut spelt, names) = (String::new(), self.names_only());
        while let Some(marker) = self.next_marker(pattern) {
            let lines = marker.placeholder.and_then(Placeholder::fixed).filter(has_lines);
            match (lines, unescape(&pattern[..marker.start])) {
                (Some(lines), (before, false)) => {
                    spelt.push_str(before);
                    for line in lines.split_inclusive('\n') {
                        write_line(&mut spelt, line, &names);
                    }
                }
                _ => spelt.push_str(&pattern[..marker.end]),
            }
            pattern = &pattern[marker.end..];
        }
        Cow::Owned(spelt + pattern)
    }

    /// The same names, standing for nothing: a pattern written with these only escapes them.
    pub(super) fn names_only(&self) -> Self {
        Self(self.0.iter().map(|entry| (entry.0.clone(), "".into())).collect())
    }

    pub(super) fn next_marker(&self, text: &str) -> Option<Marker<'_>> {
        for (start, _) in text.match_indices('[') {
            if text[start..].starts_with(ANY) {
                return Some(Marker { start, end: start + ANY.len(), placeholder: None });
            }
            for (name, placeholder) in &self.0 {
                if text[start..].starts_with(name) {
                    let placeholder = Some(placeholder);
                    return Some(Marker { start, end: start + name.len(), placeholder });
                }
            }
        }
        None
    }

    /// Appends a pattern for part of one line: what would be a wildcard is escaped, and what a
    /// placeholder stands for becomes its name.
    pub(super) fn write_pattern(&self, pattern: &mut String, mut text: &str) {
        while let Some(marker) = self.next_marker(text) {
            self.write_named(pattern, &text[..marker.start]);
            double_backslashes(pattern);
            pattern.push('\\');
            pattern.push_str(&text[marker.start..marker.end]);
            text = &text[marker.end..];
        }
        self.write_named(pattern, text);
    }

    fn write_named(&self, pattern: &mut String, text: &str) {
        let mut candidates = Vec::new();
        for entry in &self.0 {
            if entry.1.fixed().is_none_or(|fixed| fixed.len() > 1 && text.contains(fixed)) {
                candidates.push(entry);
            }
        }
        if candidates.is_empty() || text.len() > LONGEST_NAMED_LINE {
            return pattern.push_str(text);
        }
        let (mut written, mut at) = (0, 0);
        while at < text.len() {
            let mut longest = ("", 0);
            if !is_inside_word(text, at) {
                for (name, placeholder) in &candidates {
                    if let Some(length) = placeholder.length_in(&text[at..])
                        && length > longest.1
                        && !is_inside_word(text, at + length)
                    {
                        longest = (name, length);
                    }
                }
            }
            if longest.1 > 0 {
                pattern.push_str(&text[written..at]);
                double_backslashes(pattern);
                pattern.push_str(longest.0);
                written = at + longest.1;
            }
            at = text.ceil_char_boundary(written.max(at + 1));
        }
        pattern.push_str(&text[written..]);
    }
}

/// Whether cutting here would split a word or a number. `12ms` may be cut after the number.
fn is_inside_word(text: &str, at: usize) -> bool {
    match (text[..at].chars().next_back(), text[at..].chars().next()) {
        (Some(before), Some(after)) if before.is_ascii_digit() => after.is_ascii_hexdigit(),
        (Some(before), Some(after)) => before.is_alphanumeric() && after.is_alphanumeric(),
        _ => false,
    }
}

/// Of the backslashes just before a marker, each pair is one, and an odd one escapes the marker.
/// Gives the text that is meant, and whether the marker is escaped.
pub(super) fn unescape(before_marker: &str) -> (&str, bool) {
    let backslashes = before_marker.len() - before_marker.trim_end_matches('\\').len();
    (&before_marker[..before_marker.len() - backslashes.div_ceil(2)], backslashes % 2 == 1)
}

/// Readies a pattern for a marker, so that the backslashes at its end stay themselves.
pub(super) fn double_backslashes(pattern: &mut String) {
    pattern.extend_from_within(pattern.trim_end_matches('\\').len()..);
}
