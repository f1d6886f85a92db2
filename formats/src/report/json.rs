//! The JSON report. Readers of the PTA runner know a result's id and reason by two names each, so
//! both are written.

use std::time::Duration;

use super::{CaseResult, Report};
use crate::json::{Json, Kind};
use crate::outcome::Outcome;

pub(super) fn write(report: &Report) -> String {
    let mut out = String::new();
    head(report).write(&mut out, Some(0));
    // Results are written one by one, so that a large report is never a tree as well as a text.
    out.truncate(out.len() - "\n}".len());
    out.push_str(",\n  \"results\": [");
    for (index, case) in report.results.iter().enumerate() {
        out.push_str(if index > 0 { ",\n    " } else { "\n    " });
        result(case).write(&mut out, None);
    }
    out + "\n  ]\n}\n"
}

fn head(report: &Report) -> Json {
    let counts = report.summary();
    let summary = Json::object()
        .with("total", Json::count(counts.total))
        .with("passed", Json::count(counts.passed))
        .with("failed", Json::count(counts.not_passed()))
        .with("skipped", Json::count(counts.skipped))
        .with("errors", Json::count(counts.errors))
        .with("known_failures", Json::count(counts.known_failures))
        .with("duration_ms", milliseconds(report.duration));
    let mut head = Json::object()
        .with("version", Json::string("1.0"))
        .with("timestamp", Json::string(&(report.timestamp() + "Z")))
        .with("manifest", Json::string(&report.source))
        .with("summary", summary);
    let grades = report.grades();
    if !grades.is_empty() {
        let add = |all: Json, (suite, grade): &(&str, f64)| {
            all.with(suite, Json::new(Kind::Number(format!("{grade:?}"))))
        };
        head = head.with("grades", grades.iter().fold(Json::object(), add));
    }
    if report.levels.is_empty() {
        return head;
    }
    let mut levels = Vec::new();
    for level in &report.levels {
        levels.push(
            Json::object()
                .with("level", Json::count(level.number))
                .with("name", Json::string(level.name))
                .with("passed", Json::count(level.passed))
                .with("total", Json::count(level.total))
                .with("reached", Json::new(Kind::Bool(level.reached))),
        );
    }
    head.with("levels", Json::array(levels))
        .with("level", Json::count(report.level().map_or(0, |level| level.number)))
}

pub(super) fn result(result: &CaseResult) -> Json {
    let mut json = Json::object()
        .with("id", Json::string(&result.id))
        .with("test_id", Json::string(&result.id))
        .with("suite", Json::string(&result.suite))
        .with("description", Json::string(&result.description))
        .with("status", Json::string(result.status()))
        .with("duration_ms", milliseconds(result.duration));
    match &result.outcome {
        Outcome::Skip(reason) => {
            json = json.with("message", Json::string(reason));
            json = json.with("skip_reason", Json::string(reason));
        }
        Outcome::KnownFailure { reason, .. } => {
            json = json.with("known_failure", Json::string(reason));
        }
        _ => {}
    }
    if let Some(failure) = result.outcome.failure() {
        json = json
            .with("message", Json::string(failure.title()))
            .with("error", Json::string(failure.title()))
            .with("detail", Json::string(&failure.to_string()));
    }
    for extra in result.extras.members().unwrap_or_default() {
        json = json.with(&extra.key, extra.value.clone());
    }
    json
}

pub(super) fn milliseconds(duration: Duration) -> Json {
    let micros = duration.as_micros();
    Json::new(Kind::Number(format!("{}.{:03}", micros / 1000, micros % 1000)))
}
