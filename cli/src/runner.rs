//! What the commands that run cases share: their flags, the progress bar and the report.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::time::{Instant, SystemTime};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use specmill::__private::formats::report::Writer;
use specmill::__private::{default_jobs, in_order};
use specmill::Outcome;
use specmill::report::{CaseResult, Format, Report};

use crate::{Finished, output};

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Text,
    Tap,
    Json,
    Junit,
    Markdown,
}

/// How a report is written.
#[derive(Args)]
pub(crate) struct ReportFlags {
    /// The form of the report
    #[arg(short, long)]
    format: Option<FormatName>,

    /// Give the time of every case
    #[arg(short, long)]
    verbose: bool,
}

impl ReportFlags {
    pub(crate) fn writer(&self, default: Format) -> Writer {
        let format = match self.format {
            None => default,
            Some(FormatName::Text) => Format::Text,
            Some(FormatName::Tap) => Format::Tap,
            Some(FormatName::Json) => Format::Json,
            Some(FormatName::Junit) => Format::Junit,
            Some(FormatName::Markdown) => Format::Markdown,
        };
        Writer { format, colour: output::has_colour(), verbose: self.verbose }
    }
}

/// How many cases run at once, and when they stop.
#[derive(Args)]
pub(crate) struct JobFlags {
    /// How many cases run at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Stop at the first failure
    #[arg(long)]
    pub(crate) fail_fast: bool,
}

impl JobFlags {
    /// Runs `count` jobs under a progress bar, and calls `each`, which may print, with their
    /// results in order. With `--fail-fast`, the first that `failed` is the last.
    pub(crate) fn run<T: Send>(
        &self,
        count: usize,
        run: &(dyn Fn(usize) -> T + Sync),
        failed: fn(&T) -> bool,
        each: &mut (dyn FnMut(T) -> io::Result<()> + Send),
    ) -> io::Result<()> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}");
        let bar = ProgressBar::new(count as u64).with_style(style.expect("a valid template"));
        let shares_the_screen = io::stdout().is_terminal();
        let mut written = Ok(());
        in_order(
            count,
            self.jobs.map_or_else(default_jobs, usize::from),
            &|index| {
                let result = run(index);
                bar.inc(1);
                result
            },
            &|result| self.fail_fast && failed(result),
            &mut |result| {
                let now =
                    if shares_the_screen { bar.suspend(|| each(result)) } else { each(result) };
                if written.is_ok() {
                    written = now;
                }
            },
        );
        bar.finish_and_clear();
        written
    }
}

/// The cases of one run.
pub(crate) trait Cases: Sync {
    /// The spec, as the report names it.
    fn source(&self) -> String;

    fn count(&self) -> usize;

    /// Whether only one case may run at a time, whatever `--jobs` says.
    fn is_serial(&self) -> bool {
        false
    }

    /// Runs a case. The runner times it.
    fn run(&self, index: usize) -> CaseResult;

    /// The result of a case that is not run.
    fn unrun(&self, index: usize, outcome: Outcome) -> CaseResult;

    /// Adds to the report what only the whole run can tell.
    fn complete(&self, _report: &mut Report) {}
}

/// The flags of a command that runs cases into a report.
#[derive(Args)]
pub(crate) struct RunFlags {
    #[command(flatten)]
    pub(crate) report: ReportFlags,

    #[command(flatten)]
    pub(crate) jobs: JobFlags,
}

impl RunFlags {
    /// Runs the cases and prints their report, in the `default` format unless one was asked for.
    pub(crate) fn run(&self, cases: &dyn Cases, default: Format) -> Finished {
        let writer = self.report.writer(default);
        let (count, began) = (cases.count(), Instant::now());
        let mut report = Report::new(&cases.source(), SystemTime::now());
        output::print(&writer.start(count))?;

        let timed = |index| {
            let began = Instant::now();
            let mut result = cases.run(index);
            result.duration = began.elapsed();
            result
        };
        let add = |results: &mut Vec<CaseResult>, result| {
            let text = writer.result(results.len(), &result);
            results.push(result);
            output::print(&text)
        };
        let failed = |result: &CaseResult| result.outcome.is_failure();
        let jobs = if cases.is_serial() { Some(NonZeroUsize::MIN) } else { self.jobs.jobs };
        JobFlags { jobs, ..self.jobs }
            .run(count, &timed, failed, &mut |result| add(&mut report.results, result))?;
        for index in report.results.len()..count {
            let outcome = Outcome::Skip("the run stopped at an earlier failure".to_owned());
            add(&mut report.results, cases.unrun(index, outcome))?;
        }

        report.duration = began.elapsed();
        cases.complete(&mut report);
        output::print(&writer.finish(&report))?;
        Ok(report.passed())
    }
}
