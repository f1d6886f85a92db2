//! The text of a spec, places in it, and errors at those places.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::visible;

/// The largest spec file that is read, in bytes.
pub const MAX_SPEC_BYTES: u64 = 256 << 20;

/// The text of a spec, without a byte-order mark and with LF line ends, and the name that
/// messages give it.
#[derive(Clone)]
pub struct Source {
    name: String,
    text: String,
    /// For each byte that cleaning dropped, the offset in `text` before which it stood.
    dropped: Vec<usize>,
}

impl Source {
    /// A source from text in memory.
    pub fn new(name: &str, text: &str) -> Self {
        let cleaned = clean(text).into_owned();
        let mut dropped = vec![0; text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()];
        if cleaned.len() + dropped.len() < text.len() {
            for (at, _) in text.match_indices("\r\n") {
                dropped.push(at + 1 - dropped.len());
            }
        }
        Self { name: name.to_owned(), text: cleaned, dropped }
    }

    /// Reads the file `name`, which is absolute or relative to `root`.
    pub fn read(root: &Path, name: &str) -> Result<Self, SpecError> {
        match File::open(root.join(name)) {
            Ok(mut file) => Self::from_reader(name, &mut file),
            Err(error) => Err(unreadable(name, &error)),
        }
    }

    /// Reads UTF-8 to the end of `reader`, up to [`MAX_SPEC_BYTES`].
    pub fn from_reader(name: &str, reader: &mut dyn Read) -> Result<Self, SpecError> {
        let mut bytes = Vec::new();
        if let Err(error) = reader.take(MAX_SPEC_BYTES + 1).read_to_end(&mut bytes) {
            return Err(unreadable(name, &error));
        }
        if bytes.len() as u64 > MAX_SPEC_BYTES {
            let limit = MAX_SPEC_BYTES >> 20;
            return Err(SpecError::new(format!(
                "`{name}` is larger than the limit of {limit} MiB"
            )));
        }
        match std::str::from_utf8(&bytes) {
            Ok(text) => match text.trim_end().find('\r').filter(|_| !text.contains('\n')) {
                None => Ok(Self::new(name, text)),
                Some(at) => Err(Self::new(name, &text[..at])
                    .error(at, "the lines of this file end with CR alone")
                    .help("save it with LF or CRLF line ends")),
            },
            Err(error) => {
                let before =
                    Self::new(name, &String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
                Err(before
                    .error(before.text.len(), "this file is not UTF-8")
                    .help("save it as UTF-8"))
            }
        }
    }

    /// The name that messages use, usually a path relative to the package root.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cleaned text, which offsets refer to.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The place of a byte offset. This scans the text, so keep offsets until one is reported.
    pub fn place(&self, offset: usize) -> Place {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let end = before.len() + after.find('\n').unwrap_or(after.len());
        Place {
            file: self.name.clone(),
            line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: before[start..].chars().count() + 1,
            text: self.text[start..end].to_owned(),
        }
    }

    /// Where an offset in the cleaned text lies in the file as it was saved.
    pub fn saved_offset(&self, offset: usize) -> usize {
        offset + self.dropped.partition_point(|&at| at <= offset)
    }

    /// The byte offset at which a line starts. Lines count from 1.
    pub fn offset_of_line(&self, line: usize) -> usize {
        self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
    }

    /// An error at a byte offset.
    pub fn error(&self, offset: usize, message: impl Into<String>) -> SpecError {
        SpecError::new(message.into()).at(self.place(offset))
    }
}

fn unreadable(name: &str, error: &io::Error) -> SpecError {
    SpecError::new(match error.kind() {
        io::ErrorKind::NotFound => format!("there is no file `{name}`"),
        _ => format!("cannot read `{name}`: {error}"),
    })
}

/// Drops a byte-order mark and turns CRLF into LF.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.as_bytes().contains(&b'\r') {
        Cow::Owned(text.replace("\r\n", "\n"))
    } else {
        Cow::Borrowed(text)
    }
}

/// Whether the first line of a file ends in CRLF, as what is written into it then should.
pub fn has_crlf(file: &[u8]) -> bool {
    file.iter().position(|&byte| byte == b'\n').is_some_and(|at| file[..at].ends_with(b"\r"))
}

/// Clean text with the line ends of the file that it goes into.
pub fn with_line_ends(text: &str, crlf: bool) -> String {
    if crlf { text.replace('\n', "\r\n") } else { text.to_owned() }
}

/// A place in a file. It displays as a compiler shows one: a pointer, the line and a caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file, as messages name it.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1; or 0 for the line as a whole.
    pub column: usize,
    /// The text of the line; empty to show none.
    pub text: String,
}

impl Place {
    /// A whole line, whose text is not shown.
    pub fn line(file: &str, line: usize) -> Self {
        Self { file: file.to_owned(), line, column: 0, text: String::new() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  --> {}:{}", visible::inline(&self.file), self.line)?;
        if self.column > 0 {
            write!(f, ":{}", self.column)?;
        }
        if self.text.is_empty() {
            return Ok(());
        }
        let (shown, caret) = visible::around(&self.text, self.column.saturating_sub(1));
        let number = format!("{:>2}", self.line);
        write!(f, "\n{number} | {shown}")?;
        if self.column > 0 {
            write!(f, "\n{:1$} | {2:3$}^", "", number.len(), "", caret)?;
        }
        Ok(())
    }
}

/// What is wrong with a spec, where, and what to write in its place.
#[derive(Clone, PartialEq, Eq)]
pub struct SpecError(Box<Parts>);

#[derive(Clone, PartialEq, Eq)]
struct Parts {
    message: String,
    place: Option<Place>,
    help: Option<String>,
}

impl SpecError {
    /// An error with no place yet. Messages begin in lower case.
    pub fn new(message: String) -> Self {
        Self(Box::new(Parts { message, place: None, help: None }))
    }

    /// Sets the place.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Says what to write instead.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where the fault is, if it has a place.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// What to write instead, if that is known.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible::prose(&self.0.message))?;
        if let Some(place) = &self.0.place {
            write!(f, "\n{place}")?;
        }
        if let Some(help) = &self.0.help {
            write!(f, "\nhelp: {}", visible::prose(help))?;
        }
        Ok(())
    }
}

// `unwrap` prints `Debug`, and should read as well as `Display`.
impl fmt::Debug for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for SpecError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_file_reads_as_a_clean_one() {
        assert_eq!(Source::new("a", "\u{feff}one\r\ntwo\r\n").text(), "one\ntwo\n");
    }

    #[test]
    fn an_error_shows_its_line_with_a_caret_counted_in_characters() {
        let source = Source::new("a.io", "first\nnéé <x\n");
        let error = source.error(12, "unclosed input").help("add `>`");
        assert_eq!(
            error.to_string(),
            "unclosed input\n  --> a.io:2:5\n 2 | néé <x\n   |     ^\nhelp: add `>`"
        );
    }

    #[test]
    fn bytes_that_are_not_utf8_are_an_error_at_their_place() {
        let error = Source::from_reader("a", &mut &b"ok\r\ncaf\xe9"[..]).err().unwrap();
        let place = error.place().unwrap();
        assert_eq!((error.message(), place.line, place.column), ("this file is not UTF-8", 2, 4));
    }

    #[test]
    fn line_ends_of_cr_alone_are_named() {
        let read = |text: &str| Source::from_reader("a", &mut text.as_bytes());
        let error = read("# one\rtwo\r").err().unwrap();
        assert_eq!(error.message(), "the lines of this file end with CR alone");
        assert!(read("10%\r20%\n").is_ok());
    }

    #[test]
    fn an_endless_file_is_refused() {
        let error = Source::from_reader("a", &mut io::repeat(b'x')).err().unwrap();
        assert_eq!(error.message(), "`a` is larger than the limit of 256 MiB");
    }
}
