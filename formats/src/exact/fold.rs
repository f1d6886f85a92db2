//! Folds an output onto the pattern that it failed: the result is a pattern for the output that
//! keeps the wildcards which still match. It is what blessing writes and what a failure shows.

use super::pattern::{
    ANY, Line, Pattern, first_line, is_any_lines, is_dots, line_start, without_break,
};
use super::placeholders::{Placeholders, double_backslashes};

/// How many lines ahead to look for pattern and output to agree again.
const LOOK_AHEAD: usize = 24;
/// How many lines after `...` are tried as the place where it ends.
const LANDMARKS: usize = 4;
const SHORTEST_EDGE: usize = 3;

struct Fold<'a> {
    pattern: &'a str,
    output: &'a str,
    placeholders: &'a Placeholders,
    folded: String,
    /// How many more differences to write.
    differences: usize,
}

/// A pattern that matches `output`, as near to `pattern` as can be.
pub(super) fn fold(pattern: &str, output: &str, placeholders: &Placeholders) -> String {
    let to_keep = if Pattern::parse(pattern, placeholders).is_plain() { "" } else { pattern };
    let folded = fold_some(to_keep, output, placeholders, usize::MAX);
    if Pattern::parse(&folded, placeholders).matches(output) {
        return folded;
    }
    // A placeholder of the user's may take more where it stands than where it was found.
    let (mut escaped, names) = (String::new(), placeholders.names_only());
    for line in output.split_inclusive('\n') {
        write_line(&mut escaped, line, &names);
    }
    escaped
}

/// As [`fold`], for a message: it stops after so many differences.
pub(super) fn fold_some(
    pattern: &str,
    output: &str,
    placeholders: &Placeholders,
    differences: usize,
) -> String {
    let mut fold = Fold { pattern, output, placeholders, folded: String::new(), differences };
    while !fold.pattern.is_empty() && fold.differences > 0 {
        fold.advance();
    }
    while !fold.output.is_empty() && fold.differences > 0 {
        fold.take_output();
    }
    fold.folded
}

impl<'a> Fold<'a> {
    fn advance(&mut self) {
        let line = first_line(self.pattern);
        if is_any_lines(line) {
            next_line(&mut self.pattern);
            if let Some(length) = self.length_of_any_lines() {
                if !self.folded.is_empty() && !self.folded.ends_with('\n') {
                    return;
                }
                self.folded.push_str(line);
                self.output = &self.output[length..];
            }
        } else if let Some(length) = self.length_matched(line) {
            self.folded.push_str(line);
            (self.pattern, self.output) = (&self.pattern[line.len()..], &self.output[length..]);
        } else {
            let (removed, added) = self.distance_to_agreement();
            for index in 0..removed.max(added) {
                match (index < removed, index < added) {
                    (true, true) => self.change_line(),
                    (true, false) => drop(next_line(&mut self.pattern)),
                    (false, _) => self.take_output(),
                }
            }
        }
    }

    fn length_matched(&self, line: &str) -> Option<usize> {
        let output = first_line(self.output);
        let is_same = line == output && !line.contains('[') && line.as_bytes()[0] != b'\\';
        (is_same || Line::parse(line, self.placeholders).matches(output)).then_some(output.len())
    }

    /// How much output the `...` just read stands for, if the lines after it tell.
    fn length_of_any_lines(&self) -> Option<usize> {
        let (mut length, mut lines) = (0, 0);
        for line in self.pattern.split_inclusive('\n') {
            if is_any_lines(line) {
                break;
            }
            (length, lines) = (length + line.len(), lines + 1);
        }
        let (block, is_last) = (&self.pattern[..length], length == self.pattern.len());
        let position =
            |text, at_end| Pattern::parse(text, self.placeholders).position(self.output, at_end);
        if let Some(found) = position(block, is_last) {
            return Some(found);
        }
        for (index, line) in block.split_inclusive('\n').take(LANDMARKS).enumerate() {
            if !line.trim().is_empty()
                && let Some(found) = position(line, false)
            {
                return Some(lines_back(self.output, found, index));
            }
        }
        is_last.then(|| lines_back(self.output, self.output.len(), lines))
    }

    /// The fewest lines to drop from pattern and output for their next lines to match. Failing
    /// that, one line is taken to have changed.
    fn distance_to_agreement(&self) -> (usize, usize) {
        let mut lines = Vec::new();
        for line in self.pattern.split_inclusive('\n').take(LOOK_AHEAD) {
            if is_any_lines(line) {
                break;
            }
            lines.push(Line::parse(line, self.placeholders));
        }
        let output: Vec<&str> = self.output.split_inclusive('\n').take(LOOK_AHEAD).collect();
        for total in 1..lines.len() + output.len() {
            for (removed, pattern) in lines.iter().enumerate().take(total + 1) {
                if output.get(total - removed).is_some_and(|line| pattern.matches(line)) {
                    return (removed, total - removed);
                }
            }
        }
        (1, output.len().min(1))
    }

    fn change_line(&mut self) {
        let old = Line::parse(next_line(&mut self.pattern), self.placeholders);
        let (text, has_break) = without_break(first_line(self.output));
        let pieces = keep_wildcards(&old.literals().unwrap_or_default(), text);
        if pieces.len() == 1 {
            return self.take_output();
        }
        for (index, piece) in pieces.into_iter().enumerate() {
            if index > 0 {
                double_backslashes(&mut self.folded);
                self.folded.push_str(ANY);
            }
            self.placeholders.write_pattern(&mut self.folded, piece);
        }
        self.folded.push_str(if has_break { "\n" } else { "" });
        next_line(&mut self.output);
        self.differences = self.differences.saturating_sub(1);
    }

    fn take_output(&mut self) {
        write_line(&mut self.folded, next_line(&mut self.output), self.placeholders);
        self.differences = self.differences.saturating_sub(1);
    }
}

pub(super) fn write_line(pattern: &mut String, line: &str, placeholders: &Placeholders) {
    let (mut text, has_break) = without_break(line);
    pattern.push_str(if is_dots(text) { "\\" } else { "" });
    if let Some((before, after)) = around_thread_id(text) {
        placeholders.write_pattern(pattern, before);
        pattern.push_str(ANY);
        text = after;
    }
    placeholders.write_pattern(pattern, text);
    pattern.push_str(if has_break { "\n" } else { "" });
}

/// The text on each side of `(4711) `, which is new in every `thread 'main' (4711) panicked at`.
pub(crate) fn around_thread_id(message: &str) -> Option<(&str, &str)> {
    let end = message.find(") panicked at ")?;
    let before = message[..end].trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('(')?;
    before.ends_with("' ").then(|| (before, &message[end + 2..]))
}

fn next_line<'t>(text: &mut &'t str) -> &'t str {
    let line = first_line(text);
    *text = &text[line.len()..];
    line
}

/// The start of the line that is `count` lines before the offset `at`.
fn lines_back(text: &str, mut at: usize, count: usize) -> usize {
    for _ in 0..count {
        at = line_start(text, text.floor_char_boundary(at.saturating_sub(1)));
    }
    at
}

/// Cuts `text` where the wildcards between `literals` can still be placed, and gives the pieces
/// between them. A wildcard stays if the literal text next to it, or some of it, is still there on
/// both sides.
fn keep_wildcards<'t>(literals: &[&str], text: &'t str) -> Vec<&'t str> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    for index in 1..literals.len() {
        let (left, right) = (literals[index - 1], literals[index]);
        let is_last = index + 1 == literals.len();
        // With nothing to its left, a wildcard belongs at the start or beside another.
        let start = if rest.starts_with(left) { Some(left.len()) } else { end_of(left, rest) };
        let Some(start) = start else { continue };
        let end = match rest[start..].strip_suffix(right) {
            Some(skipped) if is_last => Some(skipped.len()),
            _ => start_of(right, &rest[start..]),
        };
        if let Some(end) = end {
            pieces.push(&rest[..start]);
            rest = &rest[start + end..];
        }
    }
    pieces.push(rest);
    pieces
}

fn end_of(mut literal: &str, text: &str) -> Option<usize> {
    loop {
        if let Some(at) = text.find(literal) {
            return Some(at + literal.len());
        }
        literal = &literal[literal.ceil_char_boundary(literal.len() - shortened(literal))..];
        if !is_edge(literal) || literal.trim().is_empty() {
            return None;
        }
    }
}

fn start_of(mut literal: &str, text: &str) -> Option<usize> {
    loop {
        if let Some(at) = text.find(literal) {
            return Some(at);
        }
        literal = &literal[..literal.floor_char_boundary(shortened(literal))];
        if !is_edge(literal) {
            return None;
        }
    }
}

fn shortened(literal: &str) -> usize {
    (literal.len() / 2).clamp(SHORTEST_EDGE, 32).min(literal.len() - 1)
}

/// Whether part of a literal still shows where a wildcard begins or ends. `: ` is enough.
fn is_edge(part: &str) -> bool {
    part.len() >= SHORTEST_EDGE
        || (part.len() == 2 && part.contains(|c: char| c.is_ascii_punctuation()))
}
