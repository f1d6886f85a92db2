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
    let mut out = format!("{} {}", paint(word, colour, writer), name(result));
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
    let mut out = String::new();
    for result in &report.results {
        if let Outcome::Fail(failure) | Outcome::Error(failure) = &result.outcome {
            let error = paint("error", RED, writer);
            let _ = writeln!(out, "\n---- {}\n{error}: {failure}", name(result));
        }
    }
    out + "\n" + &report.closing_lines("")
}

fn name(result: &CaseResult) -> String {
    // An id may begin with its suite: a file with its folder, or a line with its file.
    let rest = result.id.strip_prefix(&result.suite).unwrap_or_default();
    let suite = if rest.starts_with(['/', ':']) { "" } else { &result.suite };
    visible::inline(format!("{suite} {}", result.title()).trim_start())
}

fn paint(word: &str, colour: &str, writer: &Writer) -> String {
    if writer.colour { format!("\x1b[{colour}m{word}\x1b[0m") } else { word.to_owned() }
}
