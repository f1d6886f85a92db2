//! Reads a trace. Loading keeps only what a replay compares; values stay text until they are used.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::blobs::{Reference, TraceFiles};
use super::canonical::{self, MAX_LINE_LEVELS};
use super::error::{EffectError, Reply};
use super::redact::Redactor;
use crate::json::tape::{Tape, Type};
use crate::json::view::View;
use crate::source::{Place, Source, SpecError};

/// The header's `host` in the traces that we write.
pub(super) const HOST: &str = "specmill";
const RESTORE: &str = "restore the file, or record it again";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Effect,
    SpanBegin,
    SpanEnd,
    Cell,
    /// What the run returned. It is our own kind, which other hosts skip.
    Result,
    Unknown,
}

impl Kind {
    /// An event of this kind, in words.
    pub(super) fn describe(self, name: &str) -> String {
        match self {
            Self::Effect => format!("the effect `{name}`"),
            Self::SpanBegin => format!("the start of the span `{name}`"),
            Self::SpanEnd => format!("the end of the span `{name}`"),
            Self::Cell if name == super::run::MAIN => "the end of the run".to_owned(),
            Self::Cell => format!("the end of the cell `{name}`"),
            Self::Result => "the result".to_owned(),
            Self::Unknown => "a record of an unknown kind".to_owned(),
        }
    }
}

pub(super) struct Record {
    pub(super) kind: Kind,
    pub(super) line: usize,
    pub(super) seq: Option<u64>,
    /// Of the effect, span or cell.
    pub(super) name: String,
    pub(super) key: String,
    pub(super) ok: bool,
    /// Whether the host made this call, and not the program.
    pub(super) hosted: bool,
    pub(super) text: Range<usize>,
    /// The output, or the error if there is one, within `text`.
    reply: Range<usize>,
    failed: bool,
}

/// A trace of schema 2, with its sidecar.
pub struct Trace {
    pub(super) source: Source,
    pub(super) folder: PathBuf,
    pub(super) run: Value,
    pub(super) records: Vec<Record>,
    pub(super) spilled: TraceFiles,
}

impl Trace {
    /// Reads the file `name`, which is absolute or relative to `root`.
    pub fn read(root: &Path, name: &str) -> Result<Self, SpecError> {
        let path = root.join(name);
        let mut trace = Self::parse(Source::read(root, name).map_err(without_text)?)?;
        trace.folder = path.parent().unwrap_or(root).to_owned();
        let sidecar = format!("{name}.blobs");
        if root.join(&sidecar).exists() {
            trace.spilled.sidecar =
                read_sidecar(&Source::read(root, &sidecar).map_err(without_text)?)?;
        }
        Ok(trace)
    }

    /// Reads what a run is about to write.
    pub fn from_files(name: &str, files: &TraceFiles) -> Result<Self, SpecError> {
        let mut trace = Self::parse(Source::new(name, &files.text))?;
        (trace.spilled.sidecar, trace.spilled.files) = (files.sidecar.clone(), files.files.clone());
        Ok(trace)
    }

    /// The id of the run.
    pub fn id(&self) -> &str {
        self.run["id"].as_str().unwrap_or_default()
    }

    /// The texts of the sidecar, by hash.
    pub fn into_sidecar(self) -> BTreeMap<String, String> {
        self.spilled.sidecar
    }

    pub(super) fn is_ours(&self) -> bool {
        self.run["host"] == HOST
    }

    /// Has `redactor` meet every secret that the trace names, so that each is hidden where it has no
    /// name too, even earlier. It is slow, so it is done only before something is shown or stored.
    pub(super) fn teach(&self, redactor: &mut Redactor) {
        redactor.mask_input("", &self.run);
        for record in &self.records {
            let input = self.input(record).unwrap_or_default();
            redactor.mask_input(&record.name, &input);
            if let Ok(reply) = self.reply(record) {
                redactor.learn_from(&record.name, &input, &reply);
            }
        }
    }

    /// As [`Self::teach`], unless we wrote the trace, and so left no secret in it.
    pub(super) fn teach_if_foreign(&self, redactor: &mut Redactor) {
        if !self.is_ours() {
            self.teach(redactor);
        }
    }

    fn parse(source: Source) -> Result<Self, SpecError> {
        let mut lines = lines(&source);
        let Some(first) = lines.next() else {
            let error = SpecError::new("the trace is empty".into());
            return Err(error.at(Place::line(source.name(), 1)).help(RESTORE));
        };
        let run = first.header()?;
        let ours = run["host"] == HOST;
        let (mut records, mut last) = (Vec::new(), first.number);
        for line in lines {
            records.push(line.record(ours)?);
            last = line.number;
        }
        let trace =
            Self { source, folder: PathBuf::new(), run, records, spilled: TraceFiles::default() };
        if ours { trace.check_closed(last).map(|()| trace) } else { Ok(trace) }
    }

    /// A file cut at a line break is still JSONL, but lacks the record that closes every run.
    pub(super) fn check_closed(&self, last_line: usize) -> Result<(), SpecError> {
        match self.records.last() {
            Some(last) if last.kind == Kind::Cell && last.name == super::run::MAIN => Ok(()),
            _ => Err(SpecError::new(
                "the trace is cut short: the run does not end after this line".into(),
            )
            .at(Place::line(self.source.name(), last_line))
            .help(RESTORE)),
        }
    }

    /// The place of a record. It has no text, since a trace from elsewhere may hold secrets.
    pub(super) fn place(&self, record: &Record) -> Place {
        Place::line(self.source.name(), record.line)
    }

    /// The whole record, as it is stored.
    pub(super) fn stored(&self, record: &Record) -> Value {
        value_of(&self.source.text()[record.text.clone()])
    }

    /// A quick test: false only if the record's input has no hole.
    pub(super) fn may_have_holes(&self, record: &Record) -> bool {
        let text = &self.source.text()[record.text.clone()];
        let marks = [super::redact::HOLE, "91,42,42,42,93", "\"input\":{\"__blob\""];
        marks.iter().any(|mark| text.contains(mark))
    }

    pub(super) fn input(&self, record: &Record) -> Result<Value, SpecError> {
        self.resolve(record, self.stored(record)["input"].take())
    }

    pub(super) fn reply(&self, record: &Record) -> Result<Reply, SpecError> {
        let value = value_of(&self.source.text()[record.text.clone()][record.reply.clone()]);
        if record.failed {
            Ok(Err(EffectError::from_json(&value)))
        } else {
            self.resolve(record, value).map(Ok)
        }
    }

    /// The content of a blob, if it is there and of the stated length.
    pub(super) fn blob(
        &self,
        record: &Record,
        reference: &Reference,
    ) -> Result<Vec<u8>, SpecError> {
        let (content, home) = match reference.mime {
            None => {
                let text = self.spilled.sidecar.get(reference.hash);
                (
                    text.map(|text| text.clone().into_bytes()),
                    format!("`{}.blobs`", self.source.name()),
                )
            }
            Some(_) => {
                let kept = self.spilled.files.get(reference.hash).cloned();
                (kept.or_else(|| reference.read(&self.folder)), "the folder `blobs`".to_owned())
            }
        };
        let cause = match content {
            Some(content) if content.len() as u64 == reference.bytes => return Ok(content),
            Some(content) => {
                format!("has {} bytes in {home}, not {}", content.len(), reference.bytes)
            }
            None => format!("is missing from {home}"),
        };
        let error = SpecError::new(format!("the blob {} {cause}", reference.hash));
        Err(error.at(self.place(record)).help("keep a trace and its blobs together, byte for byte"))
    }

    fn resolve(&self, record: &Record, value: Value) -> Result<Value, SpecError> {
        let Some(reference) = Reference::of(&value).filter(Reference::is_spilled) else {
            return Ok(value);
        };
        canonical::parse(&String::from_utf8_lossy(&self.blob(record, &reference)?)).map_err(
            |cause| {
                SpecError::new(format!("the blob {} is not JSON: {cause}", reference.hash))
                    .at(self.place(record))
            },
        )
    }
}

/// Text that loading has already parsed; or null for an absent member.
fn value_of(text: &str) -> Value {
    Tape::parse(text, MAX_LINE_LEVELS).map_or(Value::Null, |tape| tape.root().to_value())
}

/// An error that gives its line and does not quote it, since the line may hold secrets.
pub(super) fn without_text(error: SpecError) -> SpecError {
    match error.place() {
        Some(place) => error.clone().at(Place::line(&place.file, place.line)),
        None => error,
    }
}

fn read_sidecar(source: &Source) -> Result<BTreeMap<String, String>, SpecError> {
    let mut texts = BTreeMap::new();
    for line in lines(source) {
        let mut entry = line.tape()?.root().to_value();
        match (entry["hash"].take(), entry["data"].take()) {
            (Value::String(hash), Value::String(data)) => texts.insert(hash, data),
            _ => return Err(line.error(0, "a blob needs the strings `data` and `hash`")),
        };
    }
    Ok(texts)
}

/// A line that is not blank, without the blanks at its end.
struct Line<'a> {
    file: &'a str,
    number: usize,
    start: usize,
    text: &'a str,
}

fn lines(source: &Source) -> impl Iterator<Item = Line<'_>> {
    let mut offset = 0;
    source.text().split('\n').zip(1..).filter_map(move |(text, number)| {
        let start = offset;
        offset += text.len() + 1;
        let text = text.trim_ascii_end();
        (!text.is_empty()).then_some(Line { file: source.name(), number, start, text })
    })
}

impl Line<'_> {
    fn error(&self, offset: usize, message: &str) -> SpecError {
        let column = self.text[..self.text.floor_char_boundary(offset)].chars().count() + 1;
        let place = Place { column, ..Place::line(self.file, self.number) };
        SpecError::new(message.to_owned()).at(place).help(RESTORE)
    }

    fn tape(&self) -> Result<Tape<'_>, SpecError> {
        let tape = Tape::parse(self.text, MAX_LINE_LEVELS).map_err(|malformed| {
            let message = match malformed.ends_early {
                true if matches!(self.text, "{" | "[") => {
                    "the trace was reformatted: each record must be on one line".to_owned()
                }
                true => "this record is cut short, or was broken over several lines".to_owned(),
                false => format!("this line is not a JSON record: {}", malformed.cause),
            };
            self.error(malformed.offset, &message)
        })?;
        match tape.first_space {
            _ if !tape.root().is(Type::Object) => Err(self.error(0, "a record must be an object")),
            Some(offset) => Err(self.error(
                offset,
                "this record was reformatted: a trace has no blanks between tokens",
            )),
            None => Ok(tape),
        }
    }

    fn header(&self) -> Result<Value, SpecError> {
        let tape = self.tape()?;
        let mut header = tape.root().to_value();
        if header["kind"] != "header" {
            return Err(self.error(0, "the first record of a trace must be its header"));
        }
        if header["schema"] != 2 {
            return Err(self.error(0, &format!("the schema must be 2, not {}", header["schema"])));
        }
        Ok(if header["run"].is_object() { header["run"].take() } else { Value::Null })
    }

    fn record(&self, ours: bool) -> Result<Record, SpecError> {
        let tape = self.tape()?;
        let [mut kind, mut phase, mut effect, mut name, mut cell, mut key, mut ok] = [None; 7];
        let (mut seq, mut hosted, mut output, mut error) = (None, false, 0..0, None);
        for (member, value) in tape.root().members() {
            // Unoptimised, a match on bytes is a jump table, and one on strings a call for each arm.
            match member.as_bytes() {
                b"kind" => kind = Some(value),
                b"phase" => phase = Some(value),
                b"effect" => effect = Some(value),
                b"name" => name = Some(value),
                b"cell" => cell = Some(value),
                b"key" => key = Some(value),
                b"ok" => ok = Some(value),
                b"seq" => seq = value.text().parse().ok(),
                b"output" => output = value.range(),
                b"error" if !value.is(Type::Null) => error = Some(value.range()),
                b"meta" => {
                    hosted = value
                        .members()
                        .any(|(name, flag)| name == "hosted" && flag.text() == "true");
                }
                _ => {}
            }
        }
        let string = |member: &str, value: Option<View>| match value.and_then(View::string) {
            Some(text) => Ok(text.into_owned()),
            None => Err(self.error(0, &format!("this record needs the string `{member}`"))),
        };
        let (kind, name) = match &*string("kind", kind)? {
            "effect" => (Kind::Effect, string("effect", effect)?),
            "span" => match &*string("phase", phase)? {
                "begin" => (Kind::SpanBegin, string("name", name)?),
                "end" => (Kind::SpanEnd, string("name", name)?),
                _ => return Err(self.error(0, "the `phase` of a span must be `begin` or `end`")),
            },
            "cell" => (Kind::Cell, string("cell", cell)?),
            "result" if ours => (Kind::Result, String::new()),
            _ => (Kind::Unknown, String::new()),
        };
        let has_key = matches!(kind, Kind::Effect | Kind::SpanBegin);
        Ok(Record {
            kind,
            line: self.number,
            seq,
            name,
            key: if has_key { string("key", key)? } else { String::new() },
            ok: ok.and_then(View::boolean).unwrap_or(error.is_none()),
            hosted,
            text: self.start..self.start + self.text.len(),
            failed: error.is_some(),
            reply: error.unwrap_or(output),
        })
    }
}
