//! The spec of a loose mock, and the runs that it draws on.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::canonical::{self, MAX_LEVELS};
use super::error::{EffectError, Reply};
use super::trace::{Kind, Trace};
use crate::source::SpecError;
use crate::suggest;

pub(super) struct Inline {
    pub(super) effect: String,
    /// `None` answers any input.
    pub(super) input: Option<Value>,
    pub(super) reply: Reply,
    pub(super) repeat: bool,
}

/// A checked spec of a loose mock.
#[derive(Default)]
pub struct MockSpec {
    /// As the header of a trace shows it.
    pub(super) written: Value,
    pub(super) traces: Vec<Trace>,
    pub(super) inline: Vec<Inline>,
    pub(super) only: Vec<String>,
    pub(super) except: Vec<String>,
    pub(super) live: bool,
    /// Whether an answer that is left over fails the run.
    pub(super) use_all: bool,
}

impl MockSpec {
    /// Checks a spec in the trace format's own form. The runs of `from` are found in `folder`.
    pub fn parse(spec: &Value, folder: &Path) -> Result<Self, SpecError> {
        let spec = if spec.is_string() { &serde_json::json!({"from": spec}) } else { spec };
        let traces = strings(spec, "from")?
            .iter()
            .map(|id| find_run(folder, id))
            .collect::<Result<_, _>>()?;
        let parsed = Self::with_traces(spec.clone(), traces, false)?;
        match parsed.inline.iter().position(|inline| inline.reply == Ok(Value::Null)) {
            Some(index) => {
                Err(invalid(&format!("`records[{index}]` has a null `output` and no `error`")))
            }
            None => Ok(parsed),
        }
    }

    /// Checks a spec that was built in Rust, where an output may be null, as that of `()` is.
    pub fn with_traces(
        written: Value,
        traces: Vec<Trace>,
        use_all: bool,
    ) -> Result<Self, SpecError> {
        if !canonical::fits(&written, MAX_LEVELS + 3) {
            return Err(invalid(&format!("a value in it has more than {MAX_LEVELS} levels")));
        }
        check_members(&written, "the spec", &["from", "records", "only", "except", "unmatched"])?;
        let inline = match &written["records"] {
            Value::Null => Vec::new(),
            Value::Array(records) => {
                records.iter().enumerate().map(inline).collect::<Result<_, _>>()?
            }
            _ => return Err(invalid("`records` must be a list")),
        };
        let live = match &written["unmatched"] {
            policy if policy.is_null() || policy == "fail" => false,
            policy if policy == "live" => true,
            _ => return Err(invalid("`unmatched` must be `fail` or `live`")),
        };
        // A missing blob is found now, and not in the middle of the run.
        for trace in &traces {
            for record in trace.records.iter().filter(|record| record.kind == Kind::Effect) {
                if trace.source.text()[record.text.clone()].contains("\"__blob\"") {
                    trace.reply(record).map(drop)?;
                }
            }
        }
        let (only, except) = (strings(&written, "only")?, strings(&written, "except")?);
        Ok(Self { written, traces, inline, only, except, live, use_all })
    }

    /// The spec as an object, and its runs.
    pub fn into_parts(self) -> (Value, Vec<Trace>) {
        (self.written, self.traces)
    }
}

fn invalid(cause: &str) -> SpecError {
    SpecError::new(format!("the mock is not valid (mock_spec): {cause}"))
}

fn check_members(value: &Value, what: &str, known: &[&str]) -> Result<(), SpecError> {
    let Value::Object(members) = value else {
        return Err(invalid(&format!("{what} must be an object")));
    };
    match members.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(invalid(&format!("{what} has an unknown member `{name}`"))
            .help(suggest::advice(name, known))),
        None => Ok(()),
    }
}

fn strings(spec: &Value, member: &str) -> Result<Vec<String>, SpecError> {
    let items = match &spec[member] {
        Value::Null => &[],
        Value::Array(items) => items.as_slice(),
        one => std::slice::from_ref(one),
    };
    let strings: Option<_> = items.iter().map(|item| item.as_str().map(str::to_owned)).collect();
    strings.ok_or_else(|| invalid(&format!("`{member}` must be a string or a list of strings")))
}

fn inline((index, record): (usize, &Value)) -> Result<Inline, SpecError> {
    let what = format!("`records[{index}]`");
    check_members(record, &what, &["effect", "input", "output", "error", "repeat"])?;
    let wrong = |cause: &str| Err(invalid(&format!("{what} {cause}")));
    let Some(effect) = record["effect"].as_str() else { return wrong("needs the string `effect`") };
    let reply = match (record.get("output"), &record["error"]) {
        (Some(output), Value::Null) => Ok(output.clone()),
        (None | Some(Value::Null), error @ Value::Object(_)) => Err(EffectError::from_json(error)),
        _ => return wrong("needs either an `output` or an `error` object"),
    };
    let (Value::Null | Value::Bool(_)) = record["repeat"] else {
        return wrong("has a `repeat` that is not a boolean");
    };
    let input = record.get("input").filter(|input| !input.is_null()).cloned();
    Ok(Inline { effect: effect.to_owned(), input, reply, repeat: record["repeat"] == true })
}

/// The trace `<id>.jsonl`, or else the one whose header has this id.
fn find_run(folder: &Path, id: &str) -> Result<Trace, SpecError> {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    if !id.strip_prefix("run_").is_some_and(|rest| !rest.is_empty() && rest.bytes().all(plain)) {
        return Err(invalid(&format!("`{id}` is not the id of a run, such as `run_0123abcd`")));
    }
    let read = |path: &Path| Trace::read(Path::new(""), &path.to_string_lossy());
    let named = folder.join(format!("{id}.jsonl"));
    if named.exists() {
        return read(&named);
    }
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    let found = paths.iter().filter_map(|path| read(path).ok()).find(|trace| trace.id() == id);
    found.ok_or_else(|| invalid(&format!("there is no run `{id}` in `{}`", folder.display())))
}
