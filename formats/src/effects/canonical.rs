//! Canonical JSON and keys. Neither depends on the features or the version of serde_json.

use std::fmt::Write;

use serde_core::Serialize;
use serde_json::{Map, Number, Value};
use sha2::{Digest, Sha256};

use crate::json::tape::Tape;

/// How deep an input, output or result may nest.
pub const MAX_LEVELS: usize = 120;
/// A line of a trace has levels of its own around a value.
pub(super) const MAX_LINE_LEVELS: usize = MAX_LEVELS + 7;

/// The canonical text: compact, with members sorted by their bytes.
pub fn text(value: &Value) -> String {
    let mut text = String::with_capacity(128);
    write(&mut text, value);
    text
}

/// The key of a call: the hash of its name, a zero byte and its canonical input.
pub fn key(name: &str, input: &Value) -> String {
    let mut subject = String::with_capacity(128);
    subject.push_str(name);
    subject.push('\0');
    write(&mut subject, input);
    hash(subject.as_bytes())
}

/// `sha256:` and the digest in lower-case hex.
pub fn hash(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let digest: [u8; 32] = Sha256::digest(bytes).into();
    let mut hash = *b"sha256:0000000000000000000000000000000000000000000000000000000000000000";
    let mut at = 0;
    while at < 32 {
        hash[7 + at * 2] = DIGITS[digest[at] as usize >> 4];
        hash[8 + at * 2] = DIGITS[digest[at] as usize & 15];
        at += 1;
    }
    String::from_utf8_lossy(&hash).into_owned()
}

/// Reads JSON with every float exact, which serde_json does only with `float_roundtrip`.
pub fn parse(text: &str) -> Result<Value, String> {
    match Tape::parse(text, MAX_LEVELS) {
        Ok(tape) => Ok(tape.root().to_value()),
        Err(malformed) => Err(malformed.cause),
    }
}

/// As `serde_json::to_value`, whose `f32`s and 128-bit integers vary with `arbitrary_precision`.
pub fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, String> {
    parse(&serde_json::to_string(value).map_err(|error| error.to_string())?)
}

/// Whether a value has at most this many levels of arrays and objects.
pub(super) fn fits(value: &Value, levels: usize) -> bool {
    match value {
        Value::Array(items) => levels > 0 && items.iter().all(|item| fits(item, levels - 1)),
        Value::Object(map) => levels > 0 && map.values().all(|item| fits(item, levels - 1)),
        _ => true,
    }
}

pub(super) fn write(out: &mut String, value: &Value) {
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
        Value::Number(number) => write_number(out, number),
        Value::String(text) => write_string(out, text),
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    out.push(',');
                }
                write(out, item);
            }
            out.push(']');
        }
        Value::Object(map) => write_object(out, map),
    }
}

fn write_object(out: &mut String, map: &Map<String, Value>) {
    // With `preserve_order` a map keeps the order of insertion.
    let mut members = Vec::with_capacity(map.len());
    for (name, value) in map {
        members.push((name.as_str(), value));
    }
    members.sort_unstable_by(|left, right| left.0.cmp(right.0));
    let mut separator = "";
    out.push('{');
    for &(name, value) in &members {
        out.push_str(separator);
        write_string(out, name);
        out.push(':');
        write(out, value);
        separator = ",";
    }
    out.push('}');
}

// With `arbitrary_precision` a number is its text, so `-0` passes for an integer and `1e999` exists.
fn write_number(out: &mut String, number: &Number) {
    let _ = match (number.as_u64(), number.as_i64()) {
        (Some(integer), _) => write!(out, "{integer}"),
        (_, Some(integer)) if integer != 0 => write!(out, "{integer}"),
        _ => match number.as_f64() {
            Some(float) => out.write_str(zmij::Buffer::new().format_finite(float)),
            None => out.write_str("null"),
        },
    };
}

pub(super) fn write_string(out: &mut String, text: &str) {
    let (bytes, length) = (text.as_bytes(), text.len());
    let (mut copied, mut at) = (0, 0);
    out.push('"');
    while at < length {
        let byte = bytes[at];
        at += 1;
        if byte >= b' ' && byte != b'"' && byte != b'\\' {
            continue;
        }
        out.push_str(&text[copied..at - 1]);
        copied = at;
        let _ = match byte {
            b'"' => out.write_str("\\\""),
            b'\\' => out.write_str("\\\\"),
            8 => out.write_str("\\b"),
            b'\t' => out.write_str("\\t"),
            b'\n' => out.write_str("\\n"),
            12 => out.write_str("\\f"),
            b'\r' => out.write_str("\\r"),
            _ => write!(out, "\\u{byte:04x}"),
        };
    }
    out.push_str(&text[copied..]);
    out.push('"');
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn any_float_is_read_back_exactly() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let float = json!([f64::from_bits(random.u64(..)), random.f64()]);
            assert_eq!(parse(&text(&float)).unwrap(), float);
        }
    }

    #[test]
    fn any_string_is_written_as_serde_json_writes_it() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let top = ['\u{7f}', '\u{2100}', char::MAX][random.usize(..3)];
            let string = json!((0..8).map(|_| random.char(..=top)).collect::<String>());
            assert_eq!(text(&string), string.to_string());
        }
    }
}
