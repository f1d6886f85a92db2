//! Reads the envelope's own members, and decodes its payload.

use serde_core::de::DeserializeOwned;

use super::decode::decode;
use super::error::{Error, ErrorKind as Kind};
use super::members::{Member, Slot};
use super::response::Response;
use super::{diagnostic, fault, frame, text};
use crate::exchange::Ending;
use crate::json::tape::Type;

const PROTOCOL: &str = "runic.commandline/1";
const MEMBERS: &[&str; 9] = &[
    "protocol",
    "requestId",
    "command",
    "success",
    "exitCode",
    "payloadType",
    "payload",
    "fault",
    "diagnostics",
];

/// The strict reader, for tests: every rule of the protocol, and no member that it does not list.
///
/// A success must have this `payload_type`, and a payload that decodes as `T`.
pub fn read<T: DeserializeOwned>(
    stdout: impl AsRef<[u8]>,
    payload_type: &str,
) -> Result<Response<T>, Error> {
    read_envelope(stdout.as_ref(), payload_type, true)
}

/// The reader that a client uses: as [`read`], but it skips members that it does not know.
pub fn read_lenient<T: DeserializeOwned>(
    stdout: impl AsRef<[u8]>,
    payload_type: &str,
) -> Result<Response<T>, Error> {
    read_envelope(stdout.as_ref(), payload_type, false)
}

/// Checks the stated exit code against how the program ended.
pub fn check_exit_code(stated: i32, ending: &Ending) -> Result<(), Error> {
    let real = if let Ending::Exited(code) = ending { Some(*code) } else { None };
    // Unix keeps the low byte alone. 256 would reach a caller as success, so it does not agree.
    let cut = stated & 0xff;
    if real == Some(stated) || (cfg!(unix) && cut != 0 && real == Some(cut)) {
        return Ok(());
    }
    let message = format!("is {stated}, but the program {ending}");
    Err(Error::new(Kind::ExitCodeMismatch, "exitCode", &message))
}

fn read_envelope<T: DeserializeOwned>(
    stdout: &[u8],
    expected_type: &str,
    strict: bool,
) -> Result<Response<T>, Error> {
    let tape = frame::open(stdout)?;
    let (response, unknown) = read_members(Member::root(tape.root()), expected_type)?;
    let Response { request_id, command, exit_code, outcome, diagnostics } = response;
    let outcome = match outcome {
        Ok(payload) => Ok(decode(payload.json, "payload")?),
        Err(fault) => Err(fault),
    };
    match unknown {
        Some(unknown) if strict => Err(unknown.error()),
        _ => Ok(Response { request_id, command, exit_code, outcome, diagnostics }),
    }
}

type Undecoded<'a> = (Response<Member<'a>>, Option<super::members::Unknown<'a>>);

fn read_members<'a>(root: Member<'a>, expected_type: &str) -> Result<Undecoded<'a>, Error> {
    let (slots, mut unknown) = root.object(MEMBERS)?;
    let [protocol, id, command, success, exit_code, payload_type, payload, fault, list] = slots;
    let (request_id, command) = read_identity(protocol, id, command)?;

    let success = success.required()?.boolean()?;
    let exit_code_at = exit_code.required()?;
    let exit_code = exit_code_at.integer()?;
    let type_at = payload_type.required()?;
    let payload_type = if type_at.is_null() { None } else { Some(type_at.string()?) };
    let (payload, fault) = (payload.required()?, fault.required()?);

    let (mut diagnostics, mut unknown_in_list) = (Vec::new(), None);
    for item in list.required()?.array(64, Kind::InvalidEnvelope)? {
        let (diagnostic, unknown) = diagnostic::read(item)?;
        diagnostics.push(diagnostic);
        unknown_in_list = unknown_in_list.or(unknown);
    }

    let outcome = if success {
        check_payload_type(type_at, payload_type.as_deref(), expected_type)?;
        fault.demand(fault.is_null(), Kind::OutcomeInvariant, "must be null on success")?;
        check_built_in(payload, expected_type)?;
        Ok(payload)
    } else {
        exit_code_at.demand(exit_code != 0, Kind::OutcomeInvariant, "must not be 0 on failure")?;
        for member in [type_at, payload] {
            member.demand(member.is_null(), Kind::OutcomeInvariant, "must be null on failure")?;
        }
        fault.demand(!fault.is_null(), Kind::MissingFault, "must not be null on failure")?;
        let (fault, unknown_in_fault) = fault::read(fault)?;
        unknown = unknown.or(unknown_in_fault);
        Err(fault)
    };
    let response = Response { request_id, command, exit_code, outcome, diagnostics };
    Ok((response, unknown.or(unknown_in_list)))
}

fn read_identity(protocol: Slot, id: Slot, command: Slot) -> Result<(String, String), Error> {
    let (protocol_at, protocol) = protocol.string()?;
    if protocol != PROTOCOL {
        let message = format!("must be `{PROTOCOL}`, not `{protocol}`");
        return Err(protocol_at.error(Kind::UnsupportedProtocol, &message));
    }
    let id_at = id.required()?;
    let Some(id) = id_at.json.string() else {
        return Err(id_at.error(Kind::InvalidRequestId, "must be a string"));
    };
    let (command_at, command) = command.string()?;
    let rule = "must be 1 to 128 bytes, with no white space, control character or noncharacter";
    id_at.demand(text::is_request_id(&id), Kind::InvalidRequestId, rule)?;
    let rule = "must be lower-case names joined by single spaces, in at most 512 bytes";
    command_at.demand(text::is_command(&command), Kind::InvalidCommand, rule)?;
    Ok((id.into_owned(), command.into_owned()))
}

fn check_payload_type(at: Member, stated: Option<&str>, expected: &str) -> Result<(), Error> {
    let Some(stated) = stated else {
        return Err(at.error(Kind::MissingPayloadType, "must not be null on success"));
    };
    at.demand(text::is_type(stated), Kind::InvalidPayloadType, text::TYPE_RULE)?;
    if stated == expected {
        return Ok(());
    }
    Err(at.error(Kind::UnsupportedPayloadType, &format!("is `{stated}`, not `{expected}`")))
}

/// The protocol's own types have their shape, whatever Rust type they are read as.
fn check_built_in(payload: Member, payload_type: &str) -> Result<(), Error> {
    let (shape, rule) = match payload_type {
        "runic.text/1" => (Type::String, "must be a string"),
        "runic.unit/1" => (Type::Object, "must be `{}`"),
        _ => return Ok(()),
    };
    payload.demand(payload.json.is(shape), Kind::PayloadShapeMismatch, rule)
}
