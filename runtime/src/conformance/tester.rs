//! Runs cases as tests, each of which may be a thread or a process that knows nothing of the rest.

use specmill_formats::conformance::{Entry, Settings};

use super::journal::Journal;
use super::run::Run;
use super::{Implementation, Suite};
use crate::support::settings;
use crate::{Failure, Outcome};

pub(super) struct Tester {
    pub(super) run: Run,
    journal: Option<Journal>,
}

impl Tester {
    /// `owner` and `name` tell this suite from the others whose results may go to the same folder.
    pub(super) fn new(
        owner: &str,
        name: &str,
        suite: Suite,
        settings: &Settings,
        implementation: impl FnOnce() -> Implementation,
    ) -> Result<Self, Failure> {
        // The cases are listed first, so that a report has them even if making the implementation panics.
        let journal =
            settings::report_folder().map(|folder| Journal::open(&folder, owner, name, &suite));
        Ok(Self {
            journal: journal.transpose()?,
            run: Run::new(suite, settings, implementation())?,
        })
    }

    /// `can_skip` is whether the test runner can skip a test that has started.
    pub(super) fn test(&self, entry: &Entry, can_skip: bool) -> Outcome {
        self.try_test(entry, can_skip).unwrap_or_else(Outcome::Error)
    }

    fn try_test(&self, entry: &Entry, can_skip: bool) -> Result<Outcome, Failure> {
        if let Some(journal) = &self.journal {
            journal.begin(entry)?;
        }
        let turn = self.run.wait_for_turn()?;
        let result = self.run.check(entry);
        if settings::shared_run_id().is_some() {
            // The next test's adapter must not start while this one's still lives.
            self.run.implementation.retire();
        }
        drop(turn);
        if let Some(journal) = &self.journal {
            journal.record(&result)?;
        }
        let outcome = match result.outcome {
            Outcome::Skip(reason) if !can_skip => self.run.without_skipping(entry, &reason),
            outcome => outcome,
        };
        self.run.save()?;
        Ok(outcome)
    }
}
