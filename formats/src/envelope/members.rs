//! Reads the members of the protocol's objects, and words their paths.

use std::borrow::Cow;
use std::fmt::Write;

use super::error::{Error, ErrorKind as Kind};
use super::text;
use crate::json::tape::Type;
use crate::json::view::View;
use crate::suggest;

/// The path of the innermost value that covers a byte offset. It is worked out only for an error,
/// so valid envelopes pay nothing for it.
pub(super) fn path_to(root: View, offset: usize) -> String {
    path_from("", root, offset)
}

/// As [`path_to`], within a value whose own path is `start`.
pub(super) fn path_from(start: &str, mut json: View, offset: usize) -> String {
    let mut path = start.to_owned();
    loop {
        let covers = |value: &View| value.range().contains(&offset);
        if let Some((name, value)) = json.members().find(|(_, value)| covers(value)) {
            push_name(&mut path, &name);
            json = value;
        } else if json.is(Type::Array)
            && let Some((index, item)) = json.items().enumerate().find(|(_, item)| covers(item))
        {
            let _ = write!(path, "[{index}]");
            json = item;
        } else {
            return path;
        }
    }
}

fn push_name(path: &mut String, name: &str) {
    let plain = |character: char| character.is_alphanumeric() || "_-".contains(character);
    if name.is_empty() || !name.chars().all(plain) {
        let _ = write!(path, "[{name:?}]");
    } else {
        path.push_str(if path.is_empty() { "" } else { "." });
        path.push_str(name);
    }
}

/// A value that knows where it is in the envelope.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    root: View<'a>,
    pub(super) json: View<'a>,
}

impl<'a> Member<'a> {
    pub(super) fn root(root: View<'a>) -> Self {
        Self { root, json: root }
    }

    pub(super) fn child(self, json: View<'a>) -> Self {
        Self { root: self.root, json }
    }

    /// `message` continues a sentence that starts with the path.
    pub(super) fn error(self, kind: Kind, message: &str) -> Error {
        Error::new(kind, &path_to(self.root, self.json.range().start), message)
    }

    pub(super) fn demand(self, holds: bool, kind: Kind, message: &str) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.error(kind, message)) }
    }

    /// Demands that `text`, which is this value or its name, be safe to show.
    pub(super) fn demand_safe(self, text: &str, room: text::Room, kind: Kind) -> Result<(), Error> {
        text::danger(text, room).map_or(Ok(()), |danger| Err(self.error(kind, &danger)))
    }

    pub(super) fn is_null(self) -> bool {
        self.json.is(Type::Null)
    }

    pub(super) fn string(self) -> Result<Cow<'a, str>, Error> {
        self.json.string().ok_or_else(|| self.error(Kind::InvalidEnvelope, "must be a string"))
    }

    pub(super) fn boolean(self) -> Result<bool, Error> {
        self.json.boolean().ok_or_else(|| self.error(Kind::InvalidEnvelope, "must be a boolean"))
    }

    pub(super) fn integer(self) -> Result<i32, Error> {
        let integer = self.json.text().parse();
        integer.map_err(|_| self.error(Kind::InvalidEnvelope, "must be a 32-bit integer"))
    }

    /// The items of an array of at most `most`. Anything else is an error of this kind.
    pub(super) fn array(self, most: usize, kind: Kind) -> Result<Vec<Self>, Error> {
        self.demand(self.json.is(Type::Array), kind, "must be an array")?;
        let mut items = Vec::new();
        for item in self.json.items() {
            if items.len() == most {
                return Err(self.error(kind, &format!("has more than {most} items")));
            }
            items.push(self.child(item));
        }
        Ok(items)
    }

    /// The members with these names. Each object of the protocol is read in one pass.
    pub(super) fn object<const N: usize>(
        self,
        names: &'static [&'static str; N],
    ) -> Result<([Slot<'a>; N], Option<Unknown<'a>>), Error> {
        self.demand(self.json.is(Type::Object), Kind::InvalidEnvelope, "must be an object")?;
        let mut slots = [Slot { owner: self, name: "", json: None }; N];
        let mut unknown = None;
        for index in 0..N {
            slots[index].name = names[index];
        }
        for (position, (name, json)) in self.json.members().enumerate() {
            // Writers keep to the order of `names`, so the first guess is usually right.
            if position < N && names[position] == &*name {
                slots[position].json = Some(json);
            } else if let Some(index) = names.iter().position(|known| *known == name) {
                slots[index].json = Some(json);
            } else if unknown.is_none() {
                unknown = Some(Unknown { member: self.child(json), name, known: names });
            }
        }
        Ok((slots, unknown))
    }
}

/// The place of a member that may be absent.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    owner: Member<'a>,
    name: &'static str,
    json: Option<View<'a>>,
}

impl<'a> Slot<'a> {
    pub(super) fn optional(self) -> Option<Member<'a>> {
        self.json.map(|json| self.owner.child(json))
    }

    pub(super) fn required(self) -> Result<Member<'a>, Error> {
        if let Some(json) = self.json {
            return Ok(self.owner.child(json));
        }
        let mut path = path_to(self.owner.root, self.owner.json.range().start);
        push_name(&mut path, self.name);
        Err(Error::new(Kind::MissingRequiredField, &path, "is missing"))
    }

    pub(super) fn string(self) -> Result<(Member<'a>, Cow<'a, str>), Error> {
        let member = self.required()?;
        Ok((member, member.string()?))
    }

    /// Reads a `helpUri`.
    pub(super) fn help_uri(self) -> Result<Option<String>, Error> {
        let Some(member) = self.optional() else { return Ok(None) };
        match member.json.string() {
            Some(uri) if text::is_help_uri(&uri) => Ok(Some(uri.into_owned())),
            _ => Err(member.error(
                Kind::InvalidHelpUri,
                "must be an `https` address of at most 2048 ASCII characters, with a host and no user",
            )),
        }
    }
}

/// A member that the protocol does not list.
pub(super) struct Unknown<'a> {
    member: Member<'a>,
    name: Cow<'a, str>,
    known: &'static [&'static str],
}

impl Unknown<'_> {
    pub(super) fn error(&self) -> Error {
        let advice = suggest::advice(&self.name, self.known);
        self.member.error(Kind::UnknownMember, &format!("is not part of the protocol; {advice}"))
    }
}
