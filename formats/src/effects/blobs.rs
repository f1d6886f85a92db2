//! Values too large for a line of a trace, and raw bytes.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

use super::canonical;
use super::error::EffectError;
use super::trace::Trace;
use crate::source::MAX_SPEC_BYTES;

/// A longer text leaves its line for the sidecar.
const LONGEST_IN_LINE: usize = 65_536;
/// A longer text gets a file of its own.
const LONGEST_IN_SIDECAR: usize = 716_800;
pub(super) const JSON: &str = "application/json";

/// `{"__blob": hash, "bytes": length}`, with a `mime` if the content is in a file of its own.
pub(super) struct Reference<'a> {
    pub(super) hash: &'a str,
    pub(super) bytes: u64,
    pub(super) mime: Option<&'a str>,
}

impl<'a> Reference<'a> {
    pub(super) fn of(value: &'a Value) -> Option<Self> {
        let (hash, bytes) = (value.get("__blob")?.as_str()?, value.get("bytes")?.as_u64()?);
        Some(Self { hash, bytes, mime: value.get("mime").and_then(Value::as_str) })
    }

    /// Whether it stands for a whole input or output, and not for raw bytes.
    pub(super) fn is_spilled(&self) -> bool {
        self.mime.is_none_or(|mime| mime == JSON)
    }

    /// Adds the references to raw bytes, which may be at any depth.
    pub(super) fn collect_raw(value: &'a Value, found: &mut Vec<Self>) {
        match (Self::of(value), value) {
            (Some(reference), _) if !reference.is_spilled() => found.push(reference),
            (_, Value::Array(items)) => {
                items.iter().for_each(|item| Self::collect_raw(item, found))
            }
            (_, Value::Object(map)) => map.values().for_each(|item| Self::collect_raw(item, found)),
            _ => {}
        }
    }

    /// Reads `blobs/<hex>` in the folder of a trace. No other name can come of a hash.
    pub(super) fn read(&self, folder: &Path) -> Option<Vec<u8>> {
        let hex = self.hash.strip_prefix("sha256:")?;
        let is_digest = hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
        let path = is_digest.then(|| folder.join("blobs").join(hex))?;
        let length = path.metadata().ok().filter(|file| file.is_file())?.len();
        (length <= MAX_SPEC_BYTES).then(|| std::fs::read(path).ok())?
    }
}

/// Raw bytes that cross the boundary as small JSON references. Clones share one store.
#[derive(Clone, Default)]
pub struct Blobs(Arc<Mutex<Store>>);

#[derive(Default)]
struct Store {
    contents: BTreeMap<String, Vec<u8>>,
    /// The folders of the traces that the run reads.
    folders: Vec<PathBuf>,
}

impl Blobs {
    /// Keeps `bytes`, and gives the reference to put in an input or output.
    pub fn put(&self, bytes: impl Into<Vec<u8>>, mime: &str) -> Value {
        let bytes = bytes.into();
        let hash = canonical::hash(&bytes);
        // The bare type would mark a spilled value, which a replay reads back in place.
        let mime = if mime == JSON { "application/json; charset=utf-8" } else { mime };
        let reference = json!({"__blob": hash, "bytes": bytes.len(), "mime": mime});
        self.lock().contents.insert(hash, bytes);
        reference
    }

    /// The bytes of a reference, or the error `blob_missing`.
    pub fn get(&self, reference: &Value) -> Result<Vec<u8>, EffectError> {
        let found = Reference::of(reference).and_then(|reference| self.find(&reference));
        found.ok_or_else(|| EffectError::new("blob_missing", "this value refers to no stored blob"))
    }

    pub(super) fn find(&self, reference: &Reference) -> Option<Vec<u8>> {
        let store = self.lock();
        let kept = store.contents.get(reference.hash).cloned();
        kept.or_else(|| store.folders.iter().find_map(|folder| reference.read(folder)))
    }

    pub(super) fn look_in(&self, trace: &Trace) {
        let mut store = self.lock();
        store.folders.push(trace.folder.clone());
        store.contents.extend(trace.spilled.files.clone());
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Blobs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.lock().contents.keys()).finish()
    }
}

/// All that a trace puts on disk.
#[derive(Default)]
pub struct TraceFiles {
    /// The trace itself.
    pub text: String,
    /// The texts of `<trace>.blobs`, by hash.
    pub sidecar: BTreeMap<String, String>,
    /// The files of the folder `blobs`, by hash.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl TraceFiles {
    /// The content of a `<trace>.blobs` that holds these texts.
    pub fn sidecar_text(texts: &BTreeMap<String, String>) -> String {
        let line = |(hash, data)| canonical::text(&json!({"data": data, "hash": hash})) + "\n";
        texts.iter().map(line).collect()
    }

    /// A whole input or output as its record holds it: itself, or a reference to where it is kept.
    pub(super) fn spill(&mut self, value: Value) -> Value {
        let text = canonical::text(&value);
        let bytes = text.len();
        // A value that only looks like a reference is spilled too, so that it reads back as itself.
        if bytes <= LONGEST_IN_LINE && !Reference::of(&value).is_some_and(|it| it.is_spilled()) {
            return value;
        }
        let hash = canonical::hash(text.as_bytes());
        let mut reference = json!({"__blob": hash, "bytes": bytes});
        if bytes <= LONGEST_IN_SIDECAR {
            self.sidecar.insert(hash, text);
        } else {
            reference["mime"] = JSON.into();
            self.files.insert(hash, text.into_bytes());
        }
        reference
    }
}
