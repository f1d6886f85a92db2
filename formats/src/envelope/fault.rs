//! A fault: why a command failed.

use std::collections::BTreeMap;

use serde_core::de::DeserializeOwned;
use serde_json::Value;

use super::decode::decode;
use super::error::{Error, ErrorKind as Kind};
use super::members::{Member, Unknown};
use super::{frame, text};
use crate::json::tape::Type;

const MAX_DETAILS: usize = 32;
const MAX_DATA_BYTES: usize = 65_536;
const MAX_DATA_LEVELS: usize = 24;

/// Why a command failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// A code for programs, such as `RCLI4000`.
    pub code: String,
    /// The message for people.
    pub message: String,
    /// Further facts, by name.
    pub details: BTreeMap<String, String>,
    /// Whether the same command may succeed later.
    pub retryable: bool,
    /// Where to read more.
    pub help_uri: Option<String>,
    /// A payload that the command declares for this failure.
    pub data: Option<FaultData>,
}

/// The typed payload of a [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FaultData {
    /// The member `type`, such as `app.conflict/1`.
    pub payload_type: String,
    /// The payload, as JSON.
    pub payload: Value,
}

impl Fault {
    /// The failure data, which must be there and of this type.
    pub fn data_as<T: DeserializeOwned>(&self, payload_type: &str) -> Result<T, Error> {
        let Some(data) = &self.data else {
            return Err(Error::new(Kind::MissingRequiredField, "fault.data", "is missing"));
        };
        if data.payload_type != payload_type {
            let message = format!("is `{}`, not `{payload_type}`", data.payload_type);
            return Err(Error::new(Kind::UnsupportedPayloadType, "fault.data.type", &message));
        }
        decode(frame::parse(&data.payload.to_string())?.root(), "fault.data.payload")
    }
}

pub(super) fn read(member: Member<'_>) -> Result<(Fault, Option<Unknown<'_>>), Error> {
    let ([code, message, details, retryable, help, data], mut unknown) =
        member.object(&["code", "message", "details", "retryable", "helpUri", "data"])?;
    let (code_at, code) = code.string()?;
    let (message_at, message) = message.string()?;
    let rule = "must match `[A-Z][A-Z0-9_.-]*`, in at most 64 bytes";
    code_at.demand(text::is_fault_code(&code), Kind::UnsafeFaultContent, rule)?;
    message_at.demand_safe(&message, text::MESSAGE, Kind::UnsafeFaultContent)?;
    let retryable = retryable.required()?.boolean()?;
    let (details, blank_key) = read_details(details.required()?)?;
    message_at.demand(!text::is_blank(&message), Kind::InvalidEnvelope, "is blank")?;
    if let Some(entry) = blank_key {
        return Err(entry.error(Kind::InvalidEnvelope, "has a blank name"));
    }
    let help_uri = help.help_uri()?;
    let data = data.optional().map(|data| read_data(data, &mut unknown)).transpose()?;
    let (code, message) = (code.into_owned(), message.into_owned());
    Ok((Fault { code, message, details, retryable, help_uri, data }, unknown))
}

/// The entries, and the first whose key is blank.
fn read_details(
    details: Member<'_>,
) -> Result<(BTreeMap<String, String>, Option<Member<'_>>), Error> {
    details.demand(details.json.is(Type::Object), Kind::InvalidEnvelope, "must be an object")?;
    let (mut entries, mut blank_key) = (BTreeMap::new(), None);
    for (key, value) in details.json.members() {
        details.demand(
            entries.len() < MAX_DETAILS,
            Kind::InvalidEnvelope,
            "has over 32 entries",
        )?;
        let entry = details.child(value);
        let value = entry.string()?;
        if let Some(danger) = text::danger(&key, text::DETAIL_KEY) {
            return Err(entry.error(Kind::UnsafeFaultContent, &format!("has a name that {danger}")));
        }
        entry.demand_safe(&value, text::VALUE, Kind::UnsafeFaultContent)?;
        if blank_key.is_none() && text::is_blank(&key) {
            blank_key = Some(entry);
        }
        entries.insert(key.into_owned(), value.into_owned());
    }
    Ok((entries, blank_key))
}

fn read_data<'a>(data: Member<'a>, unknown: &mut Option<Unknown<'a>>) -> Result<FaultData, Error> {
    let ([payload_type, payload], unknown_here) = data.object(&["type", "payload"])?;
    *unknown = unknown.take().or(unknown_here);
    let (type_at, payload_type) = payload_type.string()?;
    let payload = payload.required()?;
    type_at.demand(text::is_type(&payload_type), Kind::InvalidFailureData, text::TYPE_RULE)?;
    let (bytes, levels) = frame::measure(payload.json);
    payload.demand(bytes <= MAX_DATA_BYTES, Kind::FailureDataByteLimit, "is over 65536 bytes")?;
    payload.demand(levels <= MAX_DATA_LEVELS, Kind::FailureDataDepthLimit, "has over 24 levels")?;
    Ok(FaultData { payload_type: payload_type.into_owned(), payload: payload.json.to_value() })
}
