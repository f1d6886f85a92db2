//! TAP version 14.

use std::fmt::Write;

use super::CaseResult;
use crate::json::Json;
use crate::outcome::Outcome;
use crate::visible;

pub(super) fn start(total: usize) -> String {
    format!("TAP version 14\n1..{total}\n")
}

pub(super) fn result(number: usize, result: &CaseResult, verbose: bool) -> String {
    let failure = result.outcome.failure();
    let not = if failure.is_some() { "not " } else { "" };
    let mut out = format!("{not}ok {number} - {}", escape(&result.title()));
    let _ = match &result.outcome {
        Outcome::Skip(reason) => write!(out, " # SKIP {}", escape(reason)),
        Outcome::KnownFailure { reason, .. } => write!(out, " # TODO {}", escape(reason)),
        _ => Ok(()),
    };
    out.truncate(out.trim_end().len());
    out.push('\n');
    if failure.is_none() && !verbose {
        return out;
    }

    // Values are written as JSON, which is YAML that no text can break out of.
    out.push_str("  ---\n");
    if let Some(failure) = failure {
        let _ = writeln!(out, "  message: {}", Json::string(failure.title()));
        let _ = writeln!(out, "  status: {}", result.status());
    }
    for extra in result.extras.members().unwrap_or_default() {
        let _ = writeln!(out, "  {}: {}", extra.key, extra.value);
    }
    let _ = writeln!(out, "  duration_ms: {}", super::json::milliseconds(result.duration));
    if let Some(failure) = failure {
        out.push_str("  detail: |\n");
        for line in format!("error: {failure}").lines() {
            let _ = writeln!(out, "    {line}");
        }
    }
    out + "  ...\n"
}

fn escape(text: &str) -> String {
    let mut shown = visible::inline(text);
    // Some parsers take a brace at the end for the start of a subtest.
    if let Some(before) = shown.trim_end().strip_suffix('{') {
        shown = format!("{before}\\u{{7b}}");
    }
    shown.replace('\\', "\\\\").replace('#', "\\#")
}
