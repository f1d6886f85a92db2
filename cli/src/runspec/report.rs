//! The verdicts of `specmill runspec test`, in the shapes that Python's runspec gives them.

use std::fmt::Write;
use std::path::PathBuf;

use specmill::__private::formats::json::{Json, Kind};
use specmill::__private::formats::visible;
use specmill::__private::runspec::HelpFault;
use specmill::Failure;

use super::strings;

const STDERR_CHARACTERS: usize = 2000;

pub(super) struct Verdict {
    pub(super) runnable: String,
    pub(super) source: PathBuf,
    pub(super) smoke: Result<Smoke, Failure>,
    /// None if it was not asked for.
    pub(super) entry_point: Option<Result<(), HelpFault>>,
}

#[derive(Default)]
pub(super) struct Smoke {
    pub(super) passed: Vec<String>,
    /// Each label with its reason.
    pub(super) ignored: Vec<String>,
}

impl Verdict {
    pub(super) fn is_ok(&self) -> bool {
        self.smoke.is_ok() && !matches!(self.entry_point, Some(Err(_)))
    }
}

pub(super) fn text(verdict: &Verdict) -> String {
    let mark = if verdict.is_ok() { '✓' } else { '✗' };
    let mut text = format!("{mark} {}", visible::inline(&verdict.runnable));
    let mut details = Vec::new();
    match &verdict.smoke {
        Ok(smoke) => {
            let _ = write!(text, " ({} checks)", smoke.passed.len());
            details
                .extend(smoke.ignored.iter().map(|it| format!("ignored {}", visible::inline(it))));
        }
        Err(failure) => details.push(format!("spec: {failure}")),
    }
    if let Some(Err(fault)) = &verdict.entry_point {
        details.push(format!("entry point: {}", fault.failure));
    }
    for line in details.iter().flat_map(|detail| detail.lines()) {
        let _ = write!(text, "\n    {line}");
    }
    text + "\n"
}

fn passed(verdicts: &[Verdict]) -> usize {
    verdicts.iter().filter(|verdict| verdict.is_ok()).count()
}

pub(super) fn summary(verdicts: &[Verdict]) -> String {
    let (passed, total) = (passed(verdicts), verdicts.len());
    format!("\nSummary: {passed} passed, {} failed ({total} total)\n", total - passed)
}

pub(super) fn json(verdicts: &[Verdict]) -> String {
    let (passed, total) = (passed(verdicts), verdicts.len());
    let summary = Json::object()
        .with("total", Json::count(total))
        .with("passed", Json::count(passed))
        .with("failed", Json::count(total - passed));
    let results = Json::new(Kind::Array(verdicts.iter().map(result).collect()));
    let mut text = String::new();
    Json::object().with("results", results).with("summary", summary).write(&mut text, Some(0));
    text + "\n"
}

fn result(verdict: &Verdict) -> Json {
    let boolean = |value| Json::new(Kind::Bool(value));
    let passed = || Json::object().with("ok", boolean(true));
    let failed =
        |error: &str| Json::object().with("ok", boolean(false)).with("error", Json::string(error));
    let smoke = match &verdict.smoke {
        Ok(smoke) if smoke.ignored.is_empty() => passed().with("checks", strings(&smoke.passed)),
        Ok(smoke) => {
            passed().with("checks", strings(&smoke.passed)).with("ignored", strings(&smoke.ignored))
        }
        Err(failure) => failed(&failure.to_string()),
    };
    let mut checks = Json::object().with("spec_smoke", smoke);
    if let Some(entry_point) = &verdict.entry_point {
        let entry_point = match entry_point {
            Ok(()) => passed(),
            Err(HelpFault { refusal: Some((code, complaint)), .. }) => {
                let complaint: String = complaint.trim().chars().take(STDERR_CHARACTERS).collect();
                failed(&format!("exit {code}")).with("stderr", Json::string(&complaint))
            }
            Err(fault) => failed(&fault.failure.to_string()),
        };
        checks = checks.with("entry_point", entry_point);
    }
    Json::object()
        .with("runnable", Json::string(&verdict.runnable))
        .with("source", Json::string(&verdict.source.to_string_lossy()))
        .with("ok", boolean(verdict.is_ok()))
        .with("checks", checks)
}
