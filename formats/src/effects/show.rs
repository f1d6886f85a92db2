//! Draws a run as a tree.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::Value;

use super::canonical;
use super::redact::Redactor;
use super::trace::{Kind, Record, Trace};
use crate::visible;

/// The characters of a value that are shown, unless all are asked for.
const WIDTH: usize = 60;
/// Deeper spans are not indented further.
const DEEPEST: usize = 32;

/// One line for each record, under its span. Secrets are redacted, since the trace may not be ours.
pub fn show(trace: &Trace, full: bool) -> String {
    let mut drawer = Drawer { trace, full, redactor: Redactor::default() };
    trace.teach(&mut drawer.redactor);
    let mut tree = drawer.title();
    let mut depths: HashMap<String, usize> = HashMap::new();
    for (index, record) in trace.records.iter().enumerate() {
        let stored = trace.stored(record);
        let id = |member: &str| stored[member].as_str().unwrap_or_default().to_owned();
        let within = id(if record.kind == Kind::SpanBegin { "parent" } else { "span" });
        let depth = depths.get(&within).copied().unwrap_or(0);
        if record.kind == Kind::SpanBegin {
            depths.insert(id("span"), depth + 1);
        }
        let is_last = record.kind == Kind::SpanEnd || index + 1 == trace.records.len();
        let (trunk, branch) = ("│  ".repeat(depth.min(DEEPEST)), if is_last { "└─" } else { "├─" });
        let seq = record.seq.map(|seq| format!("{seq} ")).unwrap_or_default();
        let _ = writeln!(
            tree,
            "{trunk}{branch} {seq}{}",
            visible::inline(&drawer.line(record, &stored))
        );
    }
    tree
}

struct Drawer<'a> {
    trace: &'a Trace,
    full: bool,
    redactor: Redactor,
}

impl Drawer<'_> {
    fn title(&mut self) -> String {
        let run = &self.trace.run;
        let program = self.redactor.shown(run["program"].as_str().unwrap_or_default());
        let mut title = format!("{} {program}", self.trace.id());
        if let Some(args) = run.get("args") {
            let args = self.redactor.shown_input("", args);
            title = format!("{title} {}", self.cut(canonical::text(&args)));
        }
        if let Some(original) = run["replayOf"].as_str() {
            title = format!("{title} (replay of {original})");
        }
        visible::inline(&title) + "\n"
    }

    fn line(&mut self, record: &Record, stored: &Value) -> String {
        let name = self.redactor.shown(&record.name);
        let input = self.trace.input(record).unwrap_or_else(|_| stored["input"].clone());
        let shown_input = self.redactor.shown_input(&record.name, &input);
        let shown_input = self.cut(canonical::text(&shown_input));
        let reply = match self.trace.reply(record) {
            Ok(Ok(output)) => format!(
                "→ {}",
                canonical::text(&self.redactor.shown_output(&name, &input, &output))
            ),
            Ok(Err(error)) => {
                let error = self.redactor.shown_error(&error);
                format!("✗ {}: {}", error.kind(), error.message())
            }
            Err(_) => "→ (a missing blob)".to_owned(),
        };
        let reply = self.cut(reply);
        match record.kind {
            Kind::Effect => format!("{name} {shown_input} {reply}{}", marks(&stored["meta"])),
            Kind::SpanBegin => format!("span {name} {shown_input}"),
            Kind::SpanEnd => format!("end {name} {reply}"),
            Kind::Cell if record.ok => format!("cell {name} ok"),
            Kind::Cell => format!("cell {name} {reply}"),
            Kind::Result => format!("result {reply}"),
            Kind::Unknown => {
                format!("(a record of the kind {})", self.cut(stored["kind"].to_string()))
            }
        }
    }

    fn cut(&self, text: String) -> String {
        match text.char_indices().nth(WIDTH) {
            Some((end, _)) if !self.full => format!("{}…", &text[..end]),
            _ => text,
        }
    }
}

fn marks(meta: &Value) -> String {
    let mut marks = Vec::new();
    for (mark, holds) in [
        ("mutates", meta["class"] == "mutate"),
        ("hosted", meta["hosted"] == true),
        ("mocked", meta["mocked"] == true),
        ("unmatched", meta["mock"]["unmatched"] == true),
    ] {
        marks.extend(holds.then(|| mark.to_owned()));
    }
    marks.extend(
        meta["durMs"].as_u64().filter(|&millis| millis > 0).map(|millis| format!("{millis} ms")),
    );
    if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) }
}
