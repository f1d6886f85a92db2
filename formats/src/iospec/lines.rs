//! Reads a spec a line at a time, and keeps a mistake cheap until it is reported.

use super::tree::Extent;
use super::words;
use crate::source::{Source, SpecError};

pub(super) const INDENT: &str = "    ";
/// Opens a line whose text is written as a JSON string.
pub(super) const QUOTED: &str = "@quoted ";
/// As the last line of a block of contents, drops the line break before it.
pub(super) const NO_NEWLINE: &str = "@no_newline";

/// What is wrong with a text.
pub struct Mistake<'a> {
    /// A slice of the text, which starts at the fault.
    at: &'a str,
    error: SpecError,
}

pub(super) type Result<'a, T> = std::result::Result<T, Mistake<'a>>;

impl<'a> Mistake<'a> {
    pub(super) fn new(at: &'a str, message: &str, help: &str) -> Self {
        let error = SpecError::new(message.to_owned());
        Self { at, error: if help.is_empty() { error } else { error.help(help) } }
    }

    /// The error, with its place in the text that was parsed, which has this name.
    pub fn locate(self, name: &str, text: &str) -> SpecError {
        let offset = self.at.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        self.error.at(Source::new(name, text).place(offset))
    }
}

#[derive(Clone)]
pub(super) struct Lines<'a> {
    pub(super) text: &'a str,
    /// The line that is next; empty at the end.
    pub(super) line: &'a str,
    pub(super) number: usize,
    start: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str, number: usize) -> Self {
        let mut lines = Self { text, line: "", number, start: 0 };
        lines.load();
        lines
    }

    fn load(&mut self) {
        let rest = self.text.split_at(self.start).1;
        self.line = match rest.find('\n') {
            Some(end) => rest.split_at(end).0,
            None => rest,
        };
    }

    pub(super) fn take(&mut self) -> &'a str {
        let line = self.line;
        self.start = self.text.len().min(self.start + line.len() + 1);
        self.number += 1;
        self.load();
        line
    }

    pub(super) fn is_done(&self) -> bool {
        self.start == self.text.len()
    }

    pub(super) fn is_blank(&self) -> bool {
        self.line.trim_ascii_start().is_empty()
    }

    pub(super) fn skip_blanks(&mut self) {
        while !self.is_done() && self.is_blank() {
            self.take();
        }
    }

    /// The word of an `@` line, and what follows it.
    pub(super) fn directive(&self) -> Option<(&'a str, &'a str)> {
        directive(self.line)
    }

    /// An extent that starts at the next line. [`Self::close`] gives it its end.
    pub(super) fn open(&self) -> Extent {
        Extent { line: self.number, bytes: self.start..self.start }
    }

    pub(super) fn close(&self, mut extent: Extent) -> Extent {
        if self.start > extent.bytes.start {
            let has_break = self.text.as_bytes()[self.start - 1] == b'\n';
            extent.bytes.end = self.start - usize::from(has_break);
        }
        extent
    }

    /// Takes the next line, without `indent`, if it has that indentation and some text.
    pub(super) fn take_indented(&mut self, indent: &str) -> Result<'a, Option<&'a str>> {
        if self.is_blank() || !self.line.starts_with([' ', '\t']) {
            return Ok(None);
        }
        let Some(text) = self.line.strip_prefix(indent) else {
            let message =
                format!("the lines of this block are indented by {} spaces", indent.len());
            let help = "if this line is output that follows the block, start it with `|`";
            return Err(Mistake::new(self.line, &message, help));
        };
        self.take();
        Ok(Some(text))
    }

    /// Takes a block of text, with the blank lines inside it. Each line of it ends in a break.
    pub(super) fn take_text(&mut self, indent: &str, trim: bool) -> Result<'a, String> {
        let mut text = String::new();
        loop {
            let mut ahead = self.clone();
            ahead.skip_blanks();
            if ahead.line.starts_with(indent) {
                while self.is_blank() {
                    let blank = self.take().strip_prefix(indent).filter(|_| !trim);
                    text = text + blank.unwrap_or_default() + "\n";
                }
            }
            let Some(line) = self.take_indented(indent)? else { return Ok(text) };
            if line.trim_ascii_end() == NO_NEWLINE {
                text.pop();
                continue;
            }
            match line.strip_prefix(QUOTED) {
                Some(quoted) => text += &words::whole_string(quoted)?,
                None => text += if trim { line.trim_ascii_end() } else { line },
            }
            text.push('\n');
        }
    }
}

pub(super) fn directive(line: &str) -> Option<(&str, &str)> {
    let [b'@', bytes @ ..] = line.as_bytes() else { return None };
    // Every test runs this in a debug build, where the searchers of `str` cost ten times as much.
    let mut end = 0;
    while end < bytes.len() && bytes[end] != b' ' && bytes[end] != b'\t' {
        end += 1;
    }
    let (word, rest) = line.split_at(1).1.split_at(end);
    Some((word, rest.trim_ascii()))
}

/// Refuses anything after a word that stands alone.
pub(super) fn nothing_after<'a>(word: &str, rest: &'a str) -> Result<'a, ()> {
    if rest.is_empty() {
        return Ok(());
    }
    Err(Mistake::new(rest, &format!("nothing may follow `@{word}` on its line"), ""))
}
