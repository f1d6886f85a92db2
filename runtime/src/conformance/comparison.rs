//! Compares a whole answer with the one expected, which may be in a file.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use serde_json::Value;
use specmill_formats::conformance::judge;
use specmill_formats::json::Json;
use specmill_formats::source::{self, Source};

use crate::Failure;
use crate::support::exit_guard::ExitGuard;
use crate::support::panics;
use crate::support::rewrite::Rewrite;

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
        let file = Source::read(self.root, self.name)?;
        Ok(Some(if self.is_text() { Json::string(file.text()) } else { Json::parse(&file)? }))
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
                    && let Ok(value) = Json::parse_text(text) =>
            {
                check(compare, &value, actual)
            }
            // Git may have changed the file's line ends, so they can count on neither side.
            Some(_) => {
                check(compare, expected, &Json::string(&source::clean(&self.contents(actual))))
            }
        };
        checked
            .map_err(|failure| failure.note(format!("the expected answer is in `{}`", self.name)))
    }

    pub(super) fn bless(&self, actual: &Json) -> Result<(), Failure> {
        let path = self.root.join(self.name);
        let rewrite = Rewrite::lock(&path)?;
        let crlf = std::fs::read(&path).is_ok_and(|old| source::has_crlf(&old));
        rewrite.replace(
            source::with_line_ends(&source::clean(&self.contents(actual)), crlf).as_bytes(),
        )
    }

    fn contents(&self, answer: &Json) -> String {
        match answer.as_str() {
            Some(text) if self.is_text() => text.to_owned(),
            _ => format!("{answer:#}\n"),
        }
    }
}
