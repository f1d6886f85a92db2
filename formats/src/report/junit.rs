//! JUnit XML, as CI servers read it.

use std::fmt::Write;
use std::time::Duration;

use super::{CaseResult, Report, Summary};
use crate::outcome::Outcome;
use crate::visible;

pub(super) fn write(report: &Report) -> String {
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let whole = attributes(&report.source, &report.summary(), report.duration);
    let _ = writeln!(out, "<testsuites {whole}>");
    let timestamp = report.timestamp();
    for group in report.groups() {
        let mut time = Duration::ZERO;
        for result in &group.results {
            time += result.duration;
        }
        let name = if group.name.is_empty() { &report.source } else { group.name };
        let suite = attributes(name, &group.summary, time);
        let _ = writeln!(out, "  <testsuite {suite} timestamp=\"{timestamp}\">");
        for result in group.results {
            write_case(&mut out, name, result);
        }
        out.push_str("  </testsuite>\n");
    }
    out + "</testsuites>\n"
}

fn attributes(name: &str, summary: &Summary, time: Duration) -> String {
    format!(
        r#"name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
        attribute(name),
        summary.total,
        summary.failed,
        summary.errors,
        summary.skipped + summary.known_failures,
        time.as_secs_f64(),
    )
}

fn write_case(out: &mut String, suite: &str, result: &CaseResult) {
    let _ = write!(
        out,
        r#"    <testcase name="{}" classname="{}" time="{:.3}""#,
        attribute(&result.title()),
        attribute(suite),
        result.duration.as_secs_f64(),
    );
    // JUnit has no word for a failure that is expected, and a skip is what does not fail a build.
    let (element, message) = match &result.outcome {
        Outcome::Pass => return out.push_str("/>\n"),
        Outcome::Fail(failure) => ("failure", attribute(failure.title())),
        Outcome::Error(failure) => ("error", attribute(failure.title())),
        Outcome::Skip(reason) => ("skipped", attribute(reason)),
        Outcome::KnownFailure { reason, .. } => {
            ("skipped", format!("known failure: {}", attribute(reason)))
        }
    };
    let detail = result.outcome.failure().map_or(String::new(), |found| text(&found.to_string()));
    let _ = writeln!(
        out,
        ">\n      <{element} message=\"{message}\">{detail}</{element}>\n    </testcase>"
    );
}

/// XML cannot hold control characters even as references, so they are drawn as escapes.
fn text(text: &str) -> String {
    visible::prose(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(value: &str) -> String {
    text(value).replace('"', "&quot;").replace('\n', "&#10;")
}
