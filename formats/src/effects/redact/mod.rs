//! Keeps secrets out of traces, keys and messages, in two steps.
//!
//! *Masking* goes by names and forms, so a recording and its replay mask alike and get one key.
//! *Hiding* goes by value: what was masked in one place becomes a hole wherever else it turns up.
//! A replay may never see those values, so it matches around the holes.

mod holes;
mod known;
mod names;
#[cfg(test)]
mod tests;
mod text;
mod walk;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Map, Value};

use super::error::{EffectError, Reply};
use crate::failure::Failure;
use known::Known;
use names::Class;
use walk::Walk;

/// What stands for a value that is secret by its name.
const MASK: &str = "***";
/// What stands for a UUID in a reply, which a typed boundary may have to decode.
const UUID_MASK: &str = "00000000-0000-0000-0000-000000000000";
/// What stands for a known secret. It is not [`MASK`], which is common in Markdown.
pub(super) const HOLE: &str = "[***]";
/// A hole after its bracket, which free text takes for the start of a list.
const HOLE_INSIDE: &str = "***]";

type Rewrite = Box<dyn Fn(&str, &mut Value) + Send + Sync>;

/// The user's own rules. Globs are in lower case.
#[derive(Default)]
struct Rules {
    redacted: Vec<String>,
    revealed: Vec<String>,
    volatile: Vec<String>,
    rewrites: Vec<Rewrite>,
}

/// The rules of one run, and the secrets that it has met.
#[derive(Default)]
pub struct Redactor {
    rules: Rules,
    declared: Known,
    learnt: Known,
}

/// A [`Redactor`] that errors and calls keep, in order to display safely.
#[derive(Clone, Default)]
pub struct SharedRedactor(Arc<Mutex<Redactor>>);

impl SharedRedactor {
    /// The redactor, whatever has panicked.
    pub fn lock(&self) -> MutexGuard<'_, Redactor> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Redactor {
    /// Makes the values under names that match `glob` secret.
    pub fn redact(&mut self, glob: &str) {
        self.rules.redacted.push(glob.to_lowercase());
    }

    /// Makes the values under names that match `glob` plain.
    pub fn reveal(&mut self, glob: &str) {
        self.rules.revealed.push(glob.to_lowercase());
    }

    /// Leaves names that match `glob` out of inputs.
    pub fn volatile(&mut self, glob: &str) {
        self.rules.volatile.push(glob.to_lowercase());
    }

    /// Hides this value wherever it turns up.
    pub fn secret(&mut self, value: &str) {
        self.declared.add(value);
    }

    /// Has `rewrite` edit every value first. It gets the name of the effect or span.
    pub fn rewrite(&mut self, rewrite: Rewrite) {
        self.rules.rewrites.push(rewrite);
    }

    /// Hides the values given to [`Self::secret`], and nothing else.
    pub fn hide_declared(&mut self, value: &mut Value) {
        self.declared.hide(value);
    }

    /// Text that is safe to show.
    pub fn shown(&mut self, text: &str) -> String {
        let masked = self.mask_text(text);
        self.hide_text(masked)
    }

    /// An input that is safe to show or store.
    pub fn shown_input(&mut self, name: &str, input: &Value) -> Value {
        let masked = self.mask_input(name, input);
        self.hide(masked)
    }

    /// An output that is safe to show or store.
    pub fn shown_output(&mut self, name: &str, input: &Value, output: &Value) -> Value {
        let masked = self.mask_output(name, input, output);
        self.hide(masked)
    }

    /// An error that is safe to show or store.
    pub fn shown_error(&mut self, error: &EffectError) -> EffectError {
        EffectError::new(self.shown(error.kind()), self.shown(error.message()))
    }

    pub(super) fn mask_text(&mut self, text: &str) -> String {
        let text = self.declared.hide_in_text(text).unwrap_or_else(|| text.to_owned());
        self.walk(true, false).text(&text, Class::Plain).unwrap_or(text)
    }

    pub(super) fn mask_input(&mut self, name: &str, input: &Value) -> Value {
        let mut input = self.prepared(name, input);
        self.walk(true, true).value(&mut input, Class::Plain);
        mask_shell_environment(name, &mut input);
        input
    }

    /// An output is secret as a whole if the call asks for a secret: `auth.get_token`, or
    /// `env.get` of `API_TOKEN`.
    pub(super) fn mask_output(&mut self, name: &str, input: &Value, output: &Value) -> Value {
        let mut output = self.prepared(name, output);
        let mut walk = self.walk(true, false);
        let asked = ["name", "key", "var", "variable"].iter().find_map(|member| input.get(member));
        let (family, _) = name.split_once('.').unwrap_or_default();
        let is_secret = |label: &str| {
            matches!(walk.classify_label(label), Class::Secret | Class::SecretText)
                && !walk.is_revealed(name)
        };
        let asked = asked.unwrap_or(input).as_str().filter(|label| !label.contains('/'));
        let is_store = matches!(family, "keyring" | "secret" | "secrets" | "vault");
        let is_asked_for = asked.is_some_and(is_secret) || (is_store && is_secret("secret"));
        let secret = match name.rsplit('.').next().is_some_and(is_secret) {
            _ if is_asked_for => Some(&mut output),
            // The other members of an object have names that speak for them.
            true if output.is_object() => output.get_mut("value"),
            true => Some(&mut output),
            false => None,
        };
        if let Some(secret) = secret {
            walk.value(secret, Class::SecretText);
        }
        walk.value(&mut output, Class::Plain);
        output
    }

    /// Masks a reply for the sake of the secrets that this finds.
    pub(super) fn learn_from(&mut self, name: &str, input: &Value, reply: &Reply) {
        match reply {
            Ok(output) => drop(self.mask_output(name, input, output)),
            Err(error) => drop(self.mask_text(error.message())),
        }
    }

    /// A value without its volatile members, and with its secrets.
    pub(super) fn steady(&mut self, value: &Value) -> Value {
        let mut value = value.clone();
        if !self.rules.volatile.is_empty() {
            self.walk(false, true).value(&mut value, Class::Plain);
        }
        value
    }

    /// Hides the secrets that masking has met so far.
    pub(super) fn hide(&mut self, mut masked: Value) -> Value {
        self.learnt.hide(&mut masked);
        masked
    }

    fn hide_text(&mut self, masked: String) -> String {
        self.learnt.hide_in_text(&masked).unwrap_or(masked)
    }

    /// A failure without the secrets that have come to light since it was worded.
    pub fn hide_in_failure(&mut self, failure: Failure) -> Failure {
        let text = failure.to_string();
        let [title, hidden] = [failure.title(), &text].map(|text| {
            let hidden = self.declared.hide_in_text(text).unwrap_or_else(|| text.to_owned());
            self.hide_text(hidden)
        });
        if hidden == text { failure } else { Failure::restore(&title, &hidden) }
    }

    pub(super) fn finds_secret_in(&mut self, bytes: &[u8]) -> bool {
        self.declared.occurs_in(bytes)
            || self.learnt.occurs_in(bytes)
            || str::from_utf8(bytes).is_ok_and(|text| self.mask_text(text) != text)
    }

    fn prepared(&mut self, name: &str, value: &Value) -> Value {
        let mut value = value.clone();
        for rewrite in &self.rules.rewrites {
            rewrite(name, &mut value);
        }
        self.declared.hide(&mut value);
        value
    }

    fn walk(&mut self, secrets: bool, is_input: bool) -> Walk<'_> {
        Walk::new(&self.rules, &mut self.learnt, secrets, is_input)
    }
}

/// The one mask that the trace format itself lays down, and so the only one in other hosts' keys.
pub(super) fn mask_shell_environment(name: &str, input: &mut Value) {
    const MARKS: [&str; 6] = ["TOKEN", "KEY", "SECRET", "PASSWORD", "PASSWD", "CREDENTIAL"];
    if name.starts_with("sh.")
        && let Some(Value::Object(variables)) = input.get_mut("env")
    {
        for (name, value) in variables {
            if MARKS.iter().any(|mark| name.to_uppercase().contains(mark)) {
                *value = MASK.into();
            }
        }
    }
}

fn as_bytes(items: &[Value]) -> Option<Vec<u8>> {
    items.iter().map(|item| u8::try_from(item.as_u64()?).ok()).collect()
}

/// The text of a string, or of the array of numbers that serde makes of bytes.
fn text_of(value: &Value) -> Option<std::borrow::Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Array(items) if items.len() >= MASK.len() => {
            let text = String::from_utf8(as_bytes(items)?).ok()?;
            text.bytes().all(|byte| byte >= b' ' || byte.is_ascii_whitespace()).then(|| text.into())
        }
        _ => None,
    }
}

/// Replaces the text of a value with what `edit` gives, if anything. False if it has no text.
fn edit_text(value: &mut Value, edit: &mut dyn FnMut(&str) -> Option<String>) -> bool {
    let Some(text) = text_of(value) else { return false };
    if let Some(edited) = edit(&text) {
        *value = if value.is_string() { edited.into() } else { edited.as_bytes().into() };
    }
    true
}

/// Replaces each name with what `edit` gives, if anything. Names that become one are numbered.
fn edit_names(map: &mut Map<String, Value>, edit: &mut dyn FnMut(&str) -> Option<String>) {
    let mut edits = Vec::new();
    for name in map.keys() {
        if let Some(edited) = edit(name) {
            edits.push((name.clone(), edited));
        }
    }
    edits.sort_unstable();
    for (index, (name, edited)) in edits.into_iter().enumerate() {
        let value = map.remove(&name).unwrap_or_default();
        let edited = if map.contains_key(&edited) { format!("{edited} {index}") } else { edited };
        map.insert(edited, value);
    }
}
