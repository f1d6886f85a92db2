//! What a run did, with its secrets still in it, and how that becomes a trace.
//!
//! A trace is written only at the end, since a value may turn out to be a secret long after it
//! first appears.

use std::fmt;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::blobs::{Blobs, Reference, TraceFiles};
use super::canonical;
use super::divergence::shown_reply;
use super::error::Reply;
use super::mock_spec::MockSpec;
use super::redact::{Redactor, SharedRedactor};
use super::trace::{HOST, Kind, Trace};
use super::wildcard::matches_glob;
use crate::failure::Failure;

/// The first words of the names of effects that change the world.
const MUTATING_VERBS: &[&str] = &[
    "add", "append", "create", "delete", "exec", "insert", "patch", "post", "publish", "put",
    "refresh", "remove", "rename", "run", "save", "send", "set", "spawn", "update", "write",
];

/// What a trace says of its run.
pub struct Header {
    /// `run_` and 16 hex digits.
    pub id: String,
    /// `name@version`.
    pub program: String,
    /// The arguments of the run.
    pub args: Value,
    /// Unix seconds.
    pub started_at: f64,
    /// 64 hex digits.
    pub seed: String,
}

/// Where the reply to a call came from.
pub(super) enum Served {
    /// From the boundary itself, as a denial does.
    Refused,
    Executed,
    /// The host's own call, made while it served another.
    Hosted,
    /// From the record with this index.
    Replayed(usize),
    /// From a mock, with its `meta.mock`.
    Mocked(Value),
    /// A mock had no answer.
    Unmatched,
}

pub(super) enum Detail {
    Effect(Served),
    SpanBegin {
        parent: Option<usize>,
    },
    /// `begin` is the index of the entry that opened it.
    SpanEnd {
        begin: usize,
        filter_hits: Option<(usize, usize)>,
    },
    Cell,
    Result,
}

pub(super) struct Entry {
    pub(super) detail: Detail,
    pub(super) name: String,
    pub(super) cell: Arc<str>,
    /// The number of the span that this is, or is in.
    pub(super) span: Option<usize>,
    pub(super) input: Arc<Value>,
    /// `None` while a handler runs.
    pub(super) reply: Option<Reply>,
    pub(super) millis: Option<u64>,
}

/// A call that the program made. It debugs with its secrets redacted.
#[derive(Clone)]
pub struct Call {
    name: String,
    input: Arc<Value>,
    reply: Option<Reply>,
    redactor: SharedRedactor,
}

impl Call {
    pub(super) fn new(entry: &Entry, redactor: &SharedRedactor) -> Self {
        let reply =
            entry.reply.clone().map(|reply| reply.map_err(|error| error.redacted_by(redactor)));
        Self {
            name: entry.name.clone(),
            input: entry.input.clone(),
            reply,
            redactor: redactor.clone(),
        }
    }

    /// The name of the effect.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The input as the program gave it, with any secrets in it.
    pub fn input(&self) -> &Value {
        &self.input
    }

    /// What the program got, or `None` while the handler still runs.
    pub fn reply(&self) -> Option<&Reply> {
        self.reply.as_ref()
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut redactor = self.redactor.lock();
        let reply = self
            .reply
            .as_ref()
            .map(|reply| shown_reply(&mut redactor, &self.name, &self.input, reply));
        let input = canonical::text(&redactor.shown_input(&self.name, &self.input));
        let reply = reply.as_ref().map_or("…".to_owned(), canonical::text);
        write!(f, "{}({input}) -> {reply}", redactor.shown(&self.name))
    }
}

/// Running totals of effects, from which each span takes its own share.
#[derive(Clone, Copy, Default)]
struct Totals {
    effects: usize,
    mutations: usize,
    mocked: usize,
}

/// Turns the entries of one run into its files.
pub(super) struct Writer<'a> {
    pub(super) redactor: &'a mut Redactor,
    pub(super) blobs: &'a Blobs,
    pub(super) mutating: &'a [String],
    pub(super) replayed: Option<&'a Trace>,
    pub(super) mock: Option<&'a MockSpec>,
}

impl Writer<'_> {
    pub(super) fn write(
        &mut self,
        header: &Header,
        entries: &[Entry],
    ) -> Result<TraceFiles, Failure> {
        for trace in self.mock.iter().flat_map(|spec| &spec.traces).chain(self.replayed) {
            trace.teach_if_foreign(self.redactor);
        }
        let mut files = TraceFiles::default();
        let header = json!({"kind": "header", "run": self.run(header), "schema": 2});
        files.text = canonical::text(&header) + "\n";
        let mut totals = vec![Totals::default()];
        for (index, entry) in entries.iter().enumerate() {
            let mut record = self.record(entry, entries, &mut totals);
            self.store_values(&mut record, &mut files)?;
            record.insert("seq".into(), (index + 1).into());
            canonical::write(&mut files.text, &record.into());
            files.text.push('\n');
        }
        Ok(files)
    }

    fn run(&mut self, header: &Header) -> Value {
        let mut run = json!({
            "args": header.args, "host": HOST, "id": header.id, "program": self.redactor.shown(&header.program),
            "seed": header.seed, "startedAt": header.started_at,
        });
        if let Some(trace) = self.replayed.filter(|trace| trace.run.is_object()) {
            run = trace.run.clone();
            (run["id"], run["replayOf"]) = (header.id.clone().into(), trace.id().into());
        }
        if let Some(spec) = self.mock {
            run["mock"] = spec.written.clone();
            for (index, inline) in spec.inline.iter().enumerate() {
                if let Ok(output) = &inline.reply {
                    let input = inline.input.as_ref().unwrap_or(&Value::Null);
                    run["mock"]["records"][index]["output"] =
                        self.redactor.mask_output(&inline.effect, input, output);
                }
            }
        }
        // Both are masked before either is hidden, so each is rid of the other's secrets.
        for pass in [Redactor::mask_input, Redactor::shown_input] {
            for member in ["args", "mock"] {
                if let Some(value) = run.get_mut(member) {
                    *value = pass(self.redactor, "", value);
                }
            }
        }
        run
    }

    fn record(
        &mut self,
        entry: &Entry,
        entries: &[Entry],
        totals: &mut Vec<Totals>,
    ) -> Map<String, Value> {
        let name = self.redactor.shown(&entry.name);
        let span = |number: Option<usize>| number.map(|number| format!("s{number}"));
        let mut total = totals[totals.len() - 1];
        let (kind, record) = match &entry.detail {
            Detail::Effect(served) => {
                let meta = self.effect_meta(entry, served);
                total.effects += 1;
                total.mutations += usize::from(meta["class"] == "mutate");
                total.mocked += usize::from(matches!(served, Served::Mocked(_)));
                (Kind::Effect, json!({"kind": "effect", "effect": name, "meta": meta}))
            }
            Detail::SpanBegin { parent } => (
                Kind::SpanBegin,
                json!({"kind": "span", "phase": "begin", "name": name, "parent": span(*parent)}),
            ),
            Detail::SpanEnd { begin, filter_hits } => {
                let meta = span_meta(entry, total, totals[*begin], *filter_hits);
                (Kind::SpanEnd, json!({"kind": "span", "phase": "end", "name": name, "meta": meta}))
            }
            Detail::Cell => {
                let interrupted =
                    matches!(&entry.reply, Some(Err(error)) if error.kind() == "interrupted");
                let metrics = json!({"duration_ms": entry.millis.unwrap_or(0), "fuel_used": 0});
                (
                    Kind::Cell,
                    json!({"kind": "cell", "interrupted": interrupted, "metrics": metrics}),
                )
            }
            Detail::Result => (Kind::Result, json!({"kind": "result"})),
        };
        totals.push(total);
        let Value::Object(mut record) = record else { unreachable!("each record is an object") };
        let mut put = |member: &str, value: Value| record.insert(member.to_owned(), value);
        put("cell", self.redactor.shown(&entry.cell).into());
        if let Some(span) = span(entry.span) {
            put("span", span.into());
        }
        if matches!(kind, Kind::Effect | Kind::SpanBegin) {
            let input = self.redactor.shown_input(&entry.name, &entry.input);
            put("key", canonical::key(&name, &input).into());
            put("input", input);
        }
        if kind != Kind::SpanBegin {
            let error = entry.reply.as_ref().and_then(|reply| reply.as_ref().err());
            put("error", error.map(|error| self.redactor.shown_error(error).to_json()).into());
            if matches!(kind, Kind::SpanEnd | Kind::Cell) {
                put("ok", error.is_none().into());
            }
        }
        let output =
            entry.reply.as_ref().and_then(|reply| reply.as_ref().ok()).unwrap_or(&Value::Null);
        let output = match entry.detail {
            Detail::Effect(_) => self.redactor.shown_output(&entry.name, &entry.input, output),
            Detail::SpanEnd { begin, .. } => {
                self.redactor.shown_output(&entry.name, &entries[begin].input, output)
            }
            // The program makes its result, as it does an input, so volatile members are left out.
            Detail::Result => self.redactor.shown_input("", output),
            Detail::SpanBegin { .. } | Detail::Cell => return record,
        };
        put("output", output);
        record
    }

    fn effect_meta(&self, entry: &Entry, served: &Served) -> Value {
        let action = entry.name.rsplit('.').next().unwrap_or_default();
        let verb =
            action.split(|letter: char| !letter.is_ascii_lowercase()).next().unwrap_or_default();
        let mutates = MUTATING_VERBS.contains(&verb)
            || self.mutating.iter().any(|glob| matches_glob(glob, &entry.name));
        let mut meta = json!({"class": if mutates { "mutate" } else { "read" }, "mocked": false});
        if let Some(millis) = entry.millis {
            meta["durMs"] = millis.into();
        }
        match served {
            Served::Refused | Served::Executed => {}
            Served::Hosted => meta["hosted"] = true.into(),
            Served::Unmatched => meta["mock"] = json!({"unmatched": true}),
            Served::Mocked(source) => {
                (meta["mock"], meta["mocked"]) = (source.clone(), true.into())
            }
            Served::Replayed(index) => {
                let old =
                    self.replayed.map(|trace| trace.stored(&trace.records[*index])["meta"].take());
                meta = old.filter(Value::is_object).unwrap_or(meta);
                meta["mocked"] = true.into();
            }
        }
        meta
    }

    /// Moves large values and raw bytes out of a record, and lists those that get a file.
    fn store_values(
        &mut self,
        record: &mut Map<String, Value>,
        files: &mut TraceFiles,
    ) -> Result<(), Failure> {
        let mut hashes = Vec::new();
        for member in ["input", "output"] {
            let Some(value) = record.get_mut(member) else { continue };
            let mut raw = Vec::new();
            Reference::collect_raw(value, &mut raw);
            for reference in raw {
                hashes.push(reference.hash.to_owned());
                if !files.files.contains_key(reference.hash) {
                    files.files.insert(reference.hash.to_owned(), self.raw_bytes(&reference)?);
                }
            }
            *value = files.spill(value.take());
            hashes.extend(
                Reference::of(value).filter(|it| it.mime.is_some()).map(|it| it.hash.to_owned()),
            );
        }
        hashes.sort();
        hashes.dedup();
        if !hashes.is_empty() {
            record.insert("blobs".into(), hashes.into());
        }
        Ok(())
    }

    fn raw_bytes(&mut self, reference: &Reference) -> Result<Vec<u8>, Failure> {
        match self.blobs.find(reference) {
            None => {
                Err(Failure::new(format!("the blob {} is not in this run's store", reference.hash))
                    .help("make references with `effects.blobs().put(bytes, mime)`"))
            }
            Some(bytes) if self.redactor.finds_secret_in(&bytes) => Err(Failure::new(
                "a blob of raw bytes holds a secret, and raw bytes cannot be redacted",
            )
            .help("pass the content as a string, or take the secret out in the handler")),
            Some(bytes) => Ok(bytes),
        }
    }
}

fn span_meta(
    entry: &Entry,
    now: Totals,
    before: Totals,
    filter_hits: Option<(usize, usize)>,
) -> Value {
    let mut meta = json!({
        "durMs": entry.millis.unwrap_or(0),
        "effects": now.effects - before.effects,
        "mutations": now.mutations - before.mutations,
    });
    if now.mocked > before.mocked {
        meta["mocked"] = (now.mocked - before.mocked).into();
    }
    if let Some((only, except)) = filter_hits {
        meta["mockFilter"] = json!({"only": only, "except": except});
    }
    meta
}
