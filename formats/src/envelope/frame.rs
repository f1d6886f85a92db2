//! From bytes to JSON: the checks that come before any member is read.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value;

use super::error::{Error, ErrorKind as Kind};
use super::members::path_to;
use crate::json::tape::{Malformed, Tape, Type};
use crate::json::view::View;
use crate::visible;

/// The largest envelope, in bytes, with its LF.
pub const MAX_BYTES: usize = 1 << 20;
const MAX_LEVELS: usize = 32;

/// Checks the framing alone: any JSON value on one line, unpadded, and one LF.
pub fn parse_frame(stdout: impl AsRef<[u8]>) -> Result<Value, Error> {
    let text = unframe(stdout.as_ref(), 2)?;
    if text.contains('\n') {
        return Err(whole(Kind::InvalidFraming, "the output has more than one line"));
    }
    Ok(parse(text)?.root().to_value())
}

/// The envelope's JSON, which is an object and has no name twice.
pub(super) fn open(stdout: &[u8]) -> Result<Tape<'_>, Error> {
    let text = unframe(stdout, 3)?;
    if !text.starts_with('{') {
        let message = format!("the output must start with `{{`, not with `{}`", excerpt(text));
        return Err(whole(Kind::StdoutContamination, &message));
    }
    let tape = parse(text)?;
    match repeated_member(tape.root(), &mut Vec::new()) {
        None => Ok(tape),
        Some(value) => {
            let path = path_to(tape.root(), value.range().start);
            Err(Error::new(Kind::DuplicateProperty, &path, "is given twice"))
        }
    }
}

fn whole(kind: Kind, message: &str) -> Error {
    Error::new(kind, "", message)
}

fn excerpt(text: &str) -> String {
    visible::line(text.lines().next().unwrap_or_default())
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

/// The text before the final LF.
fn unframe(stdout: &[u8], shortest: usize) -> Result<&str, Error> {
    let Some((&last, body)) = stdout.split_last() else {
        return Err(whole(Kind::MissingEnvelope, "nothing was printed"));
    };
    if stdout.len() > MAX_BYTES {
        return Err(whole(Kind::FramedByteLimit, &format!("the output is over {MAX_BYTES} bytes")));
    }
    if stdout.starts_with(b"\xef\xbb\xbf") {
        return Err(whole(Kind::Utf8Bom, "the output starts with a byte-order mark"));
    }
    let text = std::str::from_utf8(body).map_err(|error| {
        whole(
            Kind::InvalidUtf8,
            &format!("the output is not UTF-8 at byte {}", error.valid_up_to()),
        )
    })?;
    let cause = match body {
        _ if last != b'\n' => "the output does not end with LF",
        _ if stdout.len() < shortest => "the output is too short to hold a value",
        [.., b'\r'] => "the output ends with CR LF, and must end with LF alone",
        [.., end] if is_space(*end) => "white space stands before the final LF",
        [start, ..] if is_space(*start) => "the output starts with white space",
        _ => return Ok(text),
    };
    Err(whole(Kind::InvalidFraming, cause))
}

pub(super) fn parse(text: &str) -> Result<Tape<'_>, Error> {
    Tape::parse(text, MAX_LEVELS).map_err(|malformed| name_the_fault(text, &malformed))
}

/// The protocol scans brackets before it parses, so what that scan finds comes first even where
/// the syntax goes wrong earlier. It finds nothing in valid JSON, so it runs only now.
fn name_the_fault(text: &str, malformed: &Malformed) -> Error {
    let mut level = 0_usize;
    let mut closed = false;
    for (offset, byte) in outside_strings(text) {
        match byte {
            _ if is_space(byte) => {}
            _ if closed => {
                let message = format!("`{}` follows the envelope", excerpt(&text[offset..]));
                return whole(Kind::MultipleJsonValues, &message);
            }
            b'{' | b'[' if level == MAX_LEVELS => {
                let message = format!(
                    "at byte {offset}, the JSON nests past the limit of {MAX_LEVELS} levels"
                );
                return whole(Kind::JsonDepthLimit, &message);
            }
            b'{' | b'[' => level += 1,
            b'}' | b']' => {
                closed = level == 1;
                level = level.saturating_sub(1);
            }
            _ => {}
        }
    }
    whole(Kind::MalformedJson, &format!("at byte {}, {}", malformed.offset, malformed.cause))
}

/// The bytes that are not in a string, and each string's opening quote, with their offsets.
fn outside_strings(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut in_string, mut escaped) = (false, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let outside = !in_string;
        in_string ^= byte == b'"' && !escaped;
        escaped = in_string && !escaped && byte == b'\\';
        outside
    })
}

/// The size of a value without the white space between its tokens, and its levels of nesting.
pub(super) fn measure(json: View) -> (usize, usize) {
    if !json.is(Type::Object) && !json.is(Type::Array) {
        return (json.range().len(), 0);
    }
    // A colon or comma follows each item, and a bracket the last.
    let (mut bytes, mut levels) = (1, 0);
    for (item_bytes, item_levels) in json.items().map(measure) {
        bytes += item_bytes + 1;
        levels = levels.max(item_levels);
    }
    (bytes.max(2), levels + 1)
}

/// The value of the first member whose name came before in its object. `names` is a stack that
/// all the objects share.
fn repeated_member<'a>(json: View<'a>, names: &mut Vec<Cow<'a, str>>) -> Option<View<'a>> {
    /// Up to this many names, comparing with each is quicker than hashing.
    const FEW: usize = 16;
    if json.is(Type::Array) {
        for item in json.items() {
            if let Some(found) = repeated_member(item, names) {
                return Some(found);
            }
        }
    } else if json.is(Type::Object) {
        let first = names.len();
        let mut many: Option<HashSet<Cow<str>>> = None;
        for (name, value) in json.members() {
            let few = &names[first..];
            if few.len() == FEW {
                if !many.get_or_insert_with(|| few.iter().cloned().collect()).insert(name) {
                    return Some(value);
                }
            } else if few.contains(&name) {
                return Some(value);
            } else {
                names.push(name);
            }
            if let Some(found) = repeated_member(value, names) {
                return Some(found);
            }
        }
        names.truncate(first);
    }
    None
}
