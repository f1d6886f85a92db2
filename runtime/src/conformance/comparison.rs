//! Compares a whole answer with the one expected, which may be in a file.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use serde_json::Value;
use specmill_formats::conformance::judge;
use specmill_formats::json::Json;
use specmill_formats::source::{self, Source};

use super::case;
use crate::Failure;
use crate::support::exit_guard::ExitGuard;
use crate::support::panics;
use crate::support::rewrite::Rewrite;

const MARK: char = '\u{feff}';

/// What a comparison of your own returns: a `bool`, or a `Result<(), E>` whose error says what
/// differs.
pub trait Agreement {
    /// Why the two do not agree, if they do not.
    fn objection(self) -> Option<String>;
}

impl Agreement for bool {
    fn objection(self) -> Option<String> {
        (!self).then(|| "the answer differs from the one expected".to_owned())
    }
}

impl<E: Display> Agreement for Result<(), E> {
    fn objection(self) -> Option<String> {
        self.err().map(|error| error.to_string())
    }
}

pub(super) type Compare = dyn Fn(&Value, &Value) -> Option<String> + Send + Sync;

pub(super) fn check(
    compare: Option<&Compare>,
    expected: &Json,
    actual: &Json,
) -> Result<(), Failure> {
    let Some(compare) = compare else { return judge::whole(expected, actual) };
    let _guard = ExitGuard::hold();
    // A comparison that is made of assertions objects by panicking.
    let objection =
        panic::catch_unwind(AssertUnwindSafe(|| compare(&expected.into(), &actual.into())))
            .unwrap_or_else(|payload| Some(panics::message(&*payload)));
    let Some(objection) = objection else { return Ok(()) };
    let failure = Failure::new(objection);
    Err(match expected.difference(actual) {
        Some(difference) => difference.explain(failure),
        None => failure,
    })
}

/// A file that holds a whole answer: as JSON if its name ends in `.json` or the answer is not a
/// string, and otherwise as text.
pub(super) struct ExpectedFile<'a> {
    pub(super) root: &'a Path,
    pub(super) name: &'a str,
}

impl ExpectedFile<'_> {
    pub(super) fn exists(&self) -> bool {
        self.root.join(self.name).exists()
    }

    pub(super) fn is_text(&self) -> bool {
        !Path::new(self.name).extension().is_some_and(|end| end.eq_ignore_ascii_case("json"))
    }

    /// What the file holds, if there is one.
    pub(super) fn read(&self) -> Result<Option<Json>, Failure> {
        if !self.exists() {
            return Ok(None);
        }
        // An answer may be text that no spec could be, such as lines that end with CR alone.
        if self.is_text()
            && let Ok((_, bytes)) = case::read(self.root, self.name)
            && let Ok(text) = std::str::from_utf8(&bytes)
        {
            return Ok(Some(Json::string(text)));
        }
        Ok(Some(Json::parse(&Source::read(self.root, self.name)?)?))
    }

    /// Compares an answer with what was [`read`](Self::read).
    pub(super) fn check(
        &self,
        compare: Option<&Compare>,
        expected: Option<&Json>,
        actual: &Json,
    ) -> Result<(), Failure> {
        let Some(expected) = expected else {
            let failure = Failure::new(format!("there is no expected file `{}`", self.name));
            return Err(failure.head("answer", &self.contents(actual)));
        };
        let checked = match expected.as_str().filter(|_| self.is_text()) {
            None => check(compare, expected, actual),
            // As text, the order of a map's keys would count, and that changes from run to run.
            Some(text)
                if actual.as_str().is_none()
                    && let Ok(value) = Json::parse_text(&source::clean(text)) =>
            {
                check(compare, &value, actual)
            }
            // Git may have changed the file's line ends, so they can count on neither side. An
            // editor may have given it a byte-order mark, but none can have given the answer one.
            Some(text) => {
                let answer = self.contents(actual);
                let bare = text.strip_prefix(MARK).filter(|_| !answer.starts_with(MARK));
                let with_lf = |text: &str| Json::string(&text.replace("\r\n", "\n"));
                check(compare, &with_lf(bare.unwrap_or(text)), &with_lf(&answer))
            }
        };
        checked
            .map_err(|failure| failure.note(format!("the expected answer is in `{}`", self.name)))
    }

    pub(super) fn bless(&self, actual: &Json, input: &str) -> Result<(), Failure> {
        let path = self.root.join(self.name);
        if let (Ok(own), Ok(other)) = (path.canonicalize(), self.root.join(input).canonicalize())
            && own == other
        {
            return Err(Failure::new(format!("blessing `{}` would replace the input", self.name)));
        }
        let rewrite = Rewrite::lock(&path)?;
        let old = std::fs::read(&path).unwrap_or_default();
        let mut new = self.contents(actual).replace("\r\n", "\n");
        // A CR that is left before a line end would be read back as part of it.
        if source::has_crlf(&old) || new.contains("\r\n") {
            new = source::with_line_ends(&new, true);
        }
        if old.starts_with("\u{feff}".as_bytes()) && !new.starts_with(MARK) {
            new.insert(0, MARK);
        }
        rewrite.replace(new.as_bytes())
    }

    fn contents(&self, answer: &Json) -> String {
        match answer.as_str() {
            Some(text) if self.is_text() => text.to_owned(),
            _ => format!("{answer:#}\n"),
        }
    }
}
