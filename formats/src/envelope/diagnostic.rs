//! A diagnostic: a remark on the command line or on the run.

use super::error::{Error, ErrorKind as Kind};
use super::members::{Member, Slot, Unknown};
use super::text;

const MEMBERS: &[&str; 11] = &[
    "code",
    "kind",
    "commandPath",
    "messageKey",
    "message",
    "phase",
    "severity",
    "tokenIndex",
    "arguments",
    "binding",
    "helpUri",
];

/// A remark on the command line or on the run. A success can have them too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// `RCLI` and four digits.
    pub code: String,
    /// What is remarked on, such as `missing-argument`.
    pub kind: String,
    /// The command and subcommands it concerns.
    pub command_path: Vec<String>,
    /// The key of the message, for translation.
    pub message_key: String,
    /// The message for people.
    pub message: String,
    /// When it arose.
    pub phase: Phase,
    /// How grave it is.
    pub severity: Severity,
    /// The index of the argument it concerns.
    pub token_index: Option<u32>,
    /// The values that were put into the message.
    pub arguments: Vec<String>,
    /// The option or argument it concerns.
    pub binding: Option<String>,
    /// Where to read more.
    pub help_uri: Option<String>,
}

/// When a [`Diagnostic`] arose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// While the command line was split up.
    Parse,
    /// While its values were converted and validated.
    Binding,
    /// While the command ran.
    Execution,
}

/// How grave a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Something failed.
    Error,
    /// Something may be wrong.
    Warning,
    /// Nothing is wrong.
    Information,
}

pub(super) fn read(member: Member<'_>) -> Result<(Diagnostic, Option<Unknown<'_>>), Error> {
    const INVALID: Kind = Kind::InvalidDiagnostic;
    const UNSAFE: Kind = Kind::UnsafeDiagnosticContent;
    let (slots, unknown) = member.object(MEMBERS)?;
    let [code, kind, path, key, message, phase, severity, index, arguments, binding, help] = slots;

    let (code_at, code) = code.string()?;
    let (kind_at, kind) = kind.string()?;
    let command_path = command_path(path.required()?)?;
    let (key_at, key) = key.string()?;
    let rule = "must match `[A-Za-z][A-Za-z0-9._-]*`, in at most 128 bytes";
    key_at.demand(text::is_message_key(&key), Kind::InvalidDiagnosticMessageKey, rule)?;
    let (message_at, message) = message.string()?;
    kind_at.demand(kind.len() <= 128, UNSAFE, "is over 128 bytes")?;
    message_at.demand_safe(&message, text::MESSAGE, UNSAFE)?;

    let (phase, severity) = (read_phase(phase)?, read_severity(severity)?);
    let index_at = index.required()?;
    let index = if index_at.is_null() { None } else { Some(index_at.integer()?) };
    let mut texts = Vec::new();
    for argument in arguments.required()?.array(16, Kind::InvalidEnvelope)? {
        let text = argument.string()?;
        argument.demand_safe(&text, text::VALUE, UNSAFE)?;
        texts.push(text.into_owned());
    }

    code_at.demand(text::is_diagnostic_code(&code), INVALID, "must be `RCLI0001` to `RCLI9999`")?;
    let is_kind = text::is_name(&kind) && !kind.ends_with('-') && !kind.contains("--");
    kind_at.demand(is_kind, INVALID, "must be lower-case words joined by single hyphens")?;
    index_at.demand(index.unwrap_or(0) >= 0, INVALID, "must not be negative")?;
    message_at.demand(!text::is_blank(&message), INVALID, "is blank")?;
    let help_uri = help.help_uri()?;
    let diagnostic = Diagnostic {
        code: code.into_owned(),
        kind: kind.into_owned(),
        command_path,
        message_key: key.into_owned(),
        message: message.into_owned(),
        phase,
        severity,
        token_index: index.map(i32::unsigned_abs),
        arguments: texts,
        binding: binding.optional().map(read_binding).transpose()?,
        help_uri,
    };
    Ok((diagnostic, unknown))
}

fn command_path(path: Member) -> Result<Vec<String>, Error> {
    let segments = path.array(64, Kind::InvalidDiagnostic)?;
    let (mut names, mut bytes) = (Vec::new(), 0);
    for segment in &segments {
        let Some(name) = segment.json.string() else {
            return Err(segment.error(Kind::InvalidDiagnostic, "must be a string"));
        };
        bytes += name.len() + usize::from(!names.is_empty());
        names.push(name.into_owned());
    }
    path.demand(bytes <= 512, Kind::InvalidDiagnostic, "is over 512 bytes when joined by spaces")?;
    for (segment, name) in segments.iter().zip(&names) {
        segment.demand(text::is_name(name), Kind::InvalidDiagnosticCommandPath, text::NAME_RULE)?;
    }
    Ok(names)
}

fn read_phase(slot: Slot) -> Result<Phase, Error> {
    let (member, name) = slot.string()?;
    match &*name {
        "parse" => Ok(Phase::Parse),
        "binding" => Ok(Phase::Binding),
        "execution" => Ok(Phase::Execution),
        _ => {
            Err(member.error(Kind::InvalidDiagnostic, "must be `parse`, `binding` or `execution`"))
        }
    }
}

fn read_severity(slot: Slot) -> Result<Severity, Error> {
    let (member, name) = slot.string()?;
    match &*name {
        "error" => Ok(Severity::Error),
        "warning" => Ok(Severity::Warning),
        "information" => Ok(Severity::Information),
        _ => {
            Err(member
                .error(Kind::InvalidDiagnostic, "must be `error`, `warning` or `information`"))
        }
    }
}

fn read_binding(member: Member) -> Result<String, Error> {
    match member.json.string() {
        Some(name) if name.len() <= 128 && text::is_name(&name) => Ok(name.into_owned()),
        _ => {
            let rule = format!("{}, in at most 128 bytes", text::NAME_RULE);
            Err(member.error(Kind::InvalidDiagnostic, &rule))
        }
    }
}
