//! A failed check, laid out as a compiler lays out an error and cut to a screenful.

mod difference;

use std::fmt::{self, Write};

pub(crate) use difference::common_bytes;

use crate::source::{Place, SpecError};
use crate::visible;

/// The lines of a labelled block that are shown.
const BLOCK_LINES: usize = 10;
/// The characters of a title, note or advice that are shown.
const PROSE_CHARACTERS: usize = 1500;

/// Why a check failed. Each part is cut and made safe for a terminal as it is added, so a failure
/// stays small whatever the program printed.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure(Box<Parts>);

#[derive(Clone, PartialEq, Eq)]
struct Parts {
    title: String,
    place: Option<Place>,
    body: String,
    advice: String,
}

impl Failure {
    /// A failure whose title names the cause, in lower case and with no full stop.
    pub fn new(title: impl AsRef<str>) -> Self {
        let title = prose(title.as_ref());
        Self(Box::new(Parts { title, place: None, body: String::new(), advice: String::new() }))
    }

    /// The failure that had this title and displayed as `text`, read back from a report.
    #[doc(hidden)]
    pub fn restore(title: &str, text: &str) -> Self {
        let mut failure = Self::new(title);
        failure.0.body = visible::prose(text.strip_prefix(title).unwrap_or_default());
        failure
    }

    /// Sets the place in the spec.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Sets the place in the spec, unless it has one.
    #[must_use]
    pub fn or_at(self, place: Place) -> Self {
        if self.0.place.is_some() { self } else { self.at(place) }
    }

    /// Adds `label: value` on one line.
    #[must_use]
    pub fn field(mut self, label: &str, value: &str) -> Self {
        let _ = write!(self.0.body, "\n{label:>8}: {}", visible::line(value));
        self
    }

    /// Adds the first lines of `text` under a label. Empty text adds nothing.
    #[must_use]
    pub fn head(self, label: &str, text: &str) -> Self {
        self.block(label, text, false)
    }

    /// Adds the last lines of `text` under a label. Empty text adds nothing. The frames of a Rust
    /// backtrace are left out, or they would crowd out the panic's message.
    #[must_use]
    pub fn tail(self, label: &str, text: &str) -> Self {
        let Some((before, frames)) = text.rsplit_once("stack backtrace:\n") else {
            return self.block(label, text, true);
        };
        let is_trace =
            |line: &&str| line.starts_with(' ') || line.starts_with("note: Some details");
        let after: String = frames.split_inclusive('\n').skip_while(is_trace).collect();
        self.block(label, &(before.to_owned() + &after), true)
    }

    /// Adds where two texts part: the two lines, or a diff if either has several.
    #[must_use]
    pub fn difference(mut self, expected: &str, actual: &str) -> Self {
        difference::write(&mut self.0.body, expected, actual);
        self
    }

    /// Adds a fact that helps to understand the failure.
    #[must_use]
    pub fn note(mut self, note: impl AsRef<str>) -> Self {
        let _ = write!(self.0.advice, "\nnote: {}", prose(note.as_ref()));
        self
    }

    /// Adds what to do next.
    #[must_use]
    pub fn help(mut self, help: impl AsRef<str>) -> Self {
        let _ = write!(self.0.advice, "\nhelp: {}", prose(help.as_ref()));
        self
    }

    /// The cause alone.
    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// The place in the spec, if there is one.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    fn block(mut self, label: &str, text: &str, from_end: bool) -> Self {
        if text.is_empty() {
            return self;
        }
        let body = &mut self.0.body;
        let hidden = text.split_terminator('\n').count().saturating_sub(BLOCK_LINES);
        let _ = write!(body, "\n{label}:");
        if from_end && hidden > 0 {
            let _ = write!(body, "\n   … {hidden} earlier lines");
        }
        for line in
            text.split_terminator('\n').skip(if from_end { hidden } else { 0 }).take(BLOCK_LINES)
        {
            let _ = write!(body, "\n   | {}", visible::line(line));
        }
        if !from_end && hidden > 0 {
            let _ = write!(body, "\n   … {hidden} more lines");
        }
        self
    }
}

fn prose(text: &str) -> String {
    match text.char_indices().nth(PROSE_CHARACTERS) {
        Some((end, _)) => visible::prose(&text[..end]) + "…",
        None => visible::prose(text),
    }
}

impl From<SpecError> for Failure {
    fn from(error: SpecError) -> Self {
        let mut failure = Self::new(error.message());
        failure.0.place = error.place().cloned();
        match error.advice() {
            Some(advice) => failure.help(advice),
            None => failure,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.title)?;
        if let Some(place) = &self.0.place {
            write!(f, "\n{place}")?;
        }
        write!(f, "{}{}", self.0.body, self.0.advice)
    }
}

// `unwrap` prints `Debug`, and should read as well as `Display`.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_like_a_compiler_error() {
        let failure = Failure::new("the output differs")
            .help("bless it")
            .at(Place::line("greet.io", 7))
            .difference("Hello, Ada!", "Hello, !")
            .tail("stderr", "oops\n");
        let expected = "the output differs\n  --> greet.io:7\nexpected: Hello, Ada!\n  actual: Hello, !\n                 ^\nstderr:\n   | oops\nhelp: bless it";
        assert_eq!(failure.to_string(), expected);
    }

    #[test]
    fn a_backtrace_does_not_hide_its_panic() {
        let stderr = format!("boom\nstack backtrace:\n{}bye\n", "   0: main\n".repeat(30));
        assert_eq!(Failure::new("t").tail("e", &stderr).to_string(), "t\ne:\n   | boom\n   | bye");
    }

    #[test]
    fn huge_parts_are_cut_to_a_screenful() {
        let huge = format!("{}\n", "x".repeat(1000)).repeat(1000);
        let text = Failure::new("t").tail("stderr", &huge).difference("a\nb", &huge).to_string();
        assert!(text.lines().count() < 40 && text.len() < 4000, "{text}");
    }
}
