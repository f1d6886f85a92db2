//! What the tests of `conformance_suite!` call.

use std::io::Cursor;
use std::sync::OnceLock;
use std::time::SystemTime;

use specmill_formats::conformance::index;
use specmill_formats::report::Report;

use super::tester::Tester;
use super::{Implementation, Suite};
use crate::Failure;
use crate::support::conclude::{conclude, fail};
use crate::support::exit_guard::ExitGuard;

/// The suite as it was when the macro checked it: its index, and its files of cases.
type Data = (&'static str, &'static [&'static [u8]]);

/// One use of the macro.
pub struct Generated {
    module: &'static str,
    name: &'static str,
    data: &'static Data,
    suite: fn() -> Suite,
    implementation: fn() -> Implementation,
    tester: OnceLock<Result<Tester, Failure>>,
}

impl Generated {
    /// Nothing is called until a test runs.
    pub const fn new(
        module: &'static str,
        name: &'static str,
        data: &'static Data,
        suite: fn() -> Suite,
        implementation: fn() -> Implementation,
    ) -> Self {
        Self { module, name, data, suite, implementation, tester: OnceLock::new() }
    }

    /// The test of one case.
    #[track_caller]
    pub fn run(&self, id: &str) {
        let tester = self.tester();
        let fetch =
            |part: usize, _: &str, bytes| Some(<[u8]>::to_vec(self.data.1[part].get(bytes)?));
        match index::load(&mut self.index(), id, &tester.run.suite.plan.layout, &fetch) {
            Some(entry) => conclude(tester.test(&entry, false)),
            None => fail(
                &Failure::new("the suite changed during the build").help("touch this Rust file"),
            ),
        }
    }

    /// The test of the files that match a glob now, and did not when the macro was expanded.
    #[track_caller]
    pub fn run_new_files(&self) {
        let tester = self.tester();
        let catalogue = match tester.run.suite.load() {
            Ok(catalogue) => catalogue,
            Err(failure) => fail(&failure),
        };
        let mut report = Report::new(tester.run.source(), SystemTime::now());
        for entry in &catalogue.entries {
            if !index::has(&mut self.index(), &entry.id) {
                report.results.push(entry.result(tester.test(entry, false)));
            }
        }
        let summary = report.summary();
        assert!(
            report.passed(),
            "error: {} of the files added since the last build failed\n\
             help: touch this Rust file to give each a test of its own{}",
            summary.failed + summary.errors,
            report.first_failures(),
        );
    }

    fn index(&self) -> Cursor<&[u8]> {
        Cursor::new(self.data.0.as_bytes())
    }

    #[track_caller]
    fn tester(&self) -> &Tester {
        let tester = self.tester.get_or_init(|| {
            let _guard = ExitGuard::hold();
            let settings = index::settings(&mut self.index(), "").unwrap_or_default();
            Tester::new(self.module, self.name, (self.suite)(), &settings, self.implementation)
        });
        match tester {
            Ok(tester) => tester,
            Err(failure) => fail(failure),
        }
    }
}
