//! A report for people.

use std::fmt::Write;

use super::{CaseResult, Report, Writer};
use crate::json::Json;
use crate::outcome::Outcome;
use crate::visible;

const RED: &str = "1;31";
const GREEN: &str = "32";
const YELLOW: &str = "33";

pub(super) fn result(result: &CaseResult, writer: &Writer) -> String {
    let (word, colour, reason) = match &result.outcome {
        Outcome::Pass => ("ok   ", GREEN, ""),
        Outcome::Fail(_) => ("FAIL ", RED, ""),
        Outcome::Error(_) => ("ERROR", RED, ""),
        Outcome::Skip(reason) => ("skip ", YELLOW, reason.as_str()),
        Outcome::KnownFailure { reason, .. } => ("known", YELLOW, reason.as_str()),
    };
    let mut out = format!("{} {}", paint(word, colour, writer.colour), name(result));
    let verdict = result.extras.get("verdict").and_then(Json::as_str);
    let reason = verdict.filter(|_| result.outcome.is_failure()).unwrap_or(reason);
    if !reason.is_empty() {
        let _ = write!(out, " ({})", visible::inline(reason));
    }
    if writer.verbose {
        let _ = write!(out, " [{:.1?}]", result.duration);
    }
    out + "\n"
}

/// Failures come last, where they are still on the screen when the run ends.
pub(super) fn finish(report: &Report, writer: &Writer) -> String {
    let failures = failures(report, usize::MAX, writer.colour);
    let failures = failures.strip_prefix('\n').map_or(String::new(), |text| format!("{text}\n"));
    failures + "\n" + &report.closing_lines("")
}

/// At `most` so many failures, each after a blank line.
pub(super) fn failures(report: &Report, most: usize, colour: bool) -> String {
    let (mut out, mut count, error) = (String::new(), 0, paint("error", RED, colour));
    for result in &report.results {
        if let Outcome::Fail(failure) | Outcome::Error(failure) = &result.outcome {
            count += 1;
            if count <= most {
                let _ = write!(out, "\n\n---- {}\n{error}: {failure}", name(result));
            }
        }
    }
    if count > most {
        let _ = write!(out, "\n\n… and {} more", count - most);
    }
    out
}

fn name(result: &CaseResult) -> String {
    // An id may begin with its suite: a file with its folder, or a line with its file.
    let rest = result.id.strip_prefix(&result.suite).unwrap_or_default();
    let suite = if rest.starts_with(['/', ':']) { "" } else { &result.suite };
    visible::inline(format!("{suite} {}", result.title()).trim_start())
}

fn paint(word: &str, colour: &str, is_on: bool) -> String {
    if is_on { format!("\x1b[{colour}m{word}\x1b[0m") } else { word.to_owned() }
}
