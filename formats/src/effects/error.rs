//! The error that an effect gives to the program.

use std::{fmt, io};

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::{Value, json};

use super::canonical;
use super::redact::SharedRedactor;

/// What a call of an effect gives.
pub type Reply = Result<Value, EffectError>;

/// An error that the program can catch: a type, such as `capability_denied`, and a message.
///
/// It displays with its secrets redacted, so `unwrap` does not print them.
#[derive(Clone)]
pub struct EffectError {
    kind: String,
    message: String,
    /// That of the run it came out of, which knows more secrets than the default rules do.
    redactor: Option<SharedRedactor>,
}

impl EffectError {
    /// The type of an error that is only a message. It displays as that message.
    const UNTYPED: &str = "error";

    /// An error that has only a message, as any error displays. Its type is `error`.
    pub fn other(error: impl fmt::Display) -> Self {
        Self::new(Self::UNTYPED, format_args!("{error:#}"))
    }

    /// An error of the type `kind`.
    pub fn new(kind: impl Into<String>, message: impl fmt::Display) -> Self {
        Self { kind: kind.into(), message: message.to_string(), redactor: None }
    }

    /// Carries one of the application's own errors, as JSON in the message. A typed boundary gives
    /// it back to the program as that type.
    pub fn typed<E: Serialize>(error: &E) -> Self {
        match canonical::to_value(error) {
            Ok(value) => Self::new(Self::kind_of::<E>(), canonical::text(&value)),
            Err(cause) => Self::new("unserializable", cause),
        }
    }

    /// The error that [`typed`](Self::typed) was given, if it is an `E`. Failing that, the variant
    /// that the type names, or the message if `E` is text.
    pub fn decode<E: DeserializeOwned>(&self) -> Option<E> {
        let (kind, message) = (&self.kind, &self.message);
        let text =
            if kind == Self::UNTYPED { message.clone() } else { format!("{kind}: {message}") };
        let forms = [json!({kind: message}), json!(text), json!(kind)];
        canonical::parse(message)
            .into_iter()
            .chain(forms)
            .find_map(|form| E::deserialize(form).ok())
    }

    /// The name of a Rust type, without its path and parameters.
    fn kind_of<E>() -> &'static str {
        let name = std::any::type_name::<E>();
        name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(name)
    }

    /// The member `type` of a trace.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The message as the handler wrote it, with any secrets in it.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(super) fn redacted_by(mut self, redactor: &SharedRedactor) -> Self {
        self.redactor = Some(redactor.clone());
        self
    }

    /// The error that a trace holds.
    #[doc(hidden)]
    pub fn from_json(error: &Value) -> Self {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match (error.get("type"), error.get("message")) {
            (Some(kind), message) => Self::new(text(kind), message.map(text).unwrap_or_default()),
            (None, message) => Self::other(text(message.unwrap_or(error))),
        }
    }

    /// The object that a trace holds, before redaction.
    #[doc(hidden)]
    pub fn to_json(&self) -> Value {
        json!({"message": self.message, "type": self.kind})
    }
}

impl PartialEq for EffectError {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.message == other.message
    }
}

impl Eq for EffectError {}

impl fmt::Display for EffectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let redactor = self.redactor.clone().unwrap_or_default();
        let [kind, message] = [&self.kind, &self.message].map(|text| redactor.lock().shown(text));
        if kind == Self::UNTYPED { f.write_str(&message) } else { write!(f, "{kind}: {message}") }
    }
}

impl fmt::Debug for EffectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for EffectError {}

/// The kinds that keep their identity in a trace. `ErrorKind` cannot be parsed or listed.
const IO_KINDS: &[io::ErrorKind] = {
    use io::ErrorKind::*;
    &[
        AddrInUse,
        AddrNotAvailable,
        AlreadyExists,
        ArgumentListTooLong,
        BrokenPipe,
        ConnectionAborted,
        ConnectionRefused,
        ConnectionReset,
        CrossesDevices,
        Deadlock,
        DirectoryNotEmpty,
        ExecutableFileBusy,
        FileTooLarge,
        HostUnreachable,
        Interrupted,
        InvalidData,
        InvalidFilename,
        InvalidInput,
        IsADirectory,
        NetworkDown,
        NetworkUnreachable,
        NotADirectory,
        NotConnected,
        NotFound,
        NotSeekable,
        OutOfMemory,
        PermissionDenied,
        QuotaExceeded,
        ReadOnlyFilesystem,
        ResourceBusy,
        StaleNetworkFileHandle,
        StorageFull,
        TimedOut,
        TooManyLinks,
        UnexpectedEof,
        Unsupported,
        WouldBlock,
        WriteZero,
    ]
};

/// The type is `io.` and the kind, as `io.NotFound`.
impl From<io::Error> for EffectError {
    fn from(error: io::Error) -> Self {
        Self::new(format!("io.{:?}", error.kind()), error)
    }
}

impl From<EffectError> for io::Error {
    fn from(error: EffectError) -> Self {
        match error.kind.strip_prefix("io.") {
            Some(name) => {
                let kind = IO_KINDS.iter().find(|kind| format!("{kind:?}") == name);
                let redactor = error.redactor.unwrap_or_default();
                let message = redactor.lock().shown(&error.message);
                Self::new(kind.copied().unwrap_or(io::ErrorKind::Other), message)
            }
            None if error.kind == "capability_denied" => {
                Self::new(io::ErrorKind::PermissionDenied, error)
            }
            None => Self::other(error),
        }
    }
}
