//! A call or span of the program, ready to be compared with records.

use serde_json::Value;

use super::canonical;
use super::redact::{self, Redactor};
use super::trace::{Record, Trace};

pub(super) struct Probe<'a> {
    /// The name, masked.
    pub(super) name: String,
    pub(super) raw: &'a Value,
    pub(super) masked: Value,
    pub(super) key: String,
}

impl<'a> Probe<'a> {
    pub(super) fn new(redactor: &mut Redactor, name: &str, raw: &'a Value) -> Self {
        let (name, masked) = (redactor.mask_text(name), redactor.mask_input(name, raw));
        Self { key: canonical::key(&name, &masked), name, raw, masked }
    }

    /// The key that another host would give this call: it masks less than we do.
    pub(super) fn foreign_key(&self) -> String {
        let mut input = self.raw.clone();
        redact::mask_shell_environment(&self.name, &mut input);
        canonical::key(&self.name, &input)
    }

    /// The stored key decides, and not the stored input, which may disagree with it.
    pub(super) fn matches(&self, redactor: &mut Redactor, trace: &Trace, record: &Record) -> bool {
        (record.name == self.name && (record.key == self.key || record.key == self.foreign_key()))
            || self.fills_holes(redactor, trace, record)
    }

    /// Whether this is the record, but for secrets that its recording hid by value.
    pub(super) fn fills_holes(
        &self,
        redactor: &mut Redactor,
        trace: &Trace,
        record: &Record,
    ) -> bool {
        let text = trace.source.text();
        trace.is_ours()
            && redactor.fills_text(&record.name, &self.name, text)
            && trace.input(record).is_ok_and(|input| {
                redactor.fills_holes(&input, &self.masked, text)
                    && canonical::key(&record.name, &input) == record.key
            })
    }
}
