//! Tables of suites and levels, for a README. They hold no times, so they change only with the
//! results.

use std::fmt::Write;

use super::{Level, Report, Summary};
use crate::visible;

pub(super) fn write(report: &Report) -> String {
    let mut out = String::from("| Suite | Passed | Failed | Skipped | Total |\n");
    out.push_str("|---|--:|--:|--:|--:|\n");
    for group in report.groups() {
        let name = if group.name.is_empty() { &report.source } else { group.name };
        write_row(&mut out, &escape(name), &group.summary);
    }
    write_row(&mut out, "**All**", &report.summary());
    if report.levels.is_empty() {
        return out;
    }
    out.push_str("\n| Level | Passed | Total | Reached |\n|---|--:|--:|---|\n");
    for Level { number, name, passed, total, reached } in &report.levels {
        let reached = if *reached { "yes" } else { "no" };
        let _ = writeln!(out, "| {number} {name} | {passed} | {total} | {reached} |");
    }
    out + &format!("\nHighest level reached: {}\n", report.level_name())
}

fn write_row(out: &mut String, name: &str, summary: &Summary) {
    let Summary { passed, skipped, total, .. } = summary;
    let _ = writeln!(out, "| {name} | {passed} | {} | {skipped} | {total} |", summary.not_passed());
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in visible::inline(text).chars() {
        if "\\|*_`[]<>&~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
