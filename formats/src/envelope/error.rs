//! Why some output is not a valid envelope.

use std::fmt;

use crate::visible;

macro_rules! kinds {
    ($($(#[$meaning:meta])* $variant:ident = $name:literal,)*) => {
        /// The kind of an [`Error`]. It compares equal to its name, such as `"malformed-json"`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $($(#[$meaning])* $variant,)*
        }

        impl ErrorKind {
            /// The name that the protocol gives this kind.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

kinds! {
    /// There is no output.
    MissingEnvelope = "missing-envelope",
    /// The output is over 1 MiB.
    FramedByteLimit = "framed-byte-limit",
    /// The output starts with a byte-order mark.
    Utf8Bom = "utf8-bom",
    /// The output is not UTF-8.
    InvalidUtf8 = "invalid-utf8",
    /// The final LF is missing, or white space pads the value.
    InvalidFraming = "invalid-framing",
    /// Something is printed before the envelope.
    StdoutContamination = "stdout-contamination",
    /// The envelope has more than 32 levels.
    JsonDepthLimit = "json-depth-limit",
    /// Something is printed after the envelope.
    MultipleJsonValues = "multiple-json-values",
    /// The envelope is not JSON.
    MalformedJson = "malformed-json",
    /// An object has a name twice.
    DuplicateProperty = "duplicate-property",
    /// A required member is absent.
    MissingRequiredField = "missing-required-field",
    /// A member has the wrong JSON type, or too many items.
    InvalidEnvelope = "invalid-envelope",
    /// `protocol` is not `runic.commandline/1`.
    UnsupportedProtocol = "unsupported-protocol",
    /// `requestId` is not valid.
    InvalidRequestId = "invalid-request-id",
    /// `command` is not valid.
    InvalidCommand = "invalid-command",
    /// A member of a diagnostic is not valid.
    InvalidDiagnostic = "invalid-diagnostic",
    /// A segment of a diagnostic's `commandPath` is not a name.
    InvalidDiagnosticCommandPath = "invalid-diagnostic-command-path",
    /// A diagnostic's `messageKey` is not valid.
    InvalidDiagnosticMessageKey = "invalid-diagnostic-message-key",
    /// A diagnostic holds text that is not safe to show.
    UnsafeDiagnosticContent = "unsafe-diagnostic-content",
    /// A `helpUri` is not a plain `https` address.
    InvalidHelpUri = "invalid-help-uri",
    /// Members contradict `success`.
    OutcomeInvariant = "outcome-invariant",
    /// A success has no `payloadType`.
    MissingPayloadType = "missing-payload-type",
    /// `payloadType` is not the name of a type.
    InvalidPayloadType = "invalid-payload-type",
    /// `payloadType` is not the expected one.
    UnsupportedPayloadType = "unsupported-payload-type",
    /// The payload does not decode as the expected Rust type.
    PayloadShapeMismatch = "payload-shape-mismatch",
    /// A failure has no `fault`.
    MissingFault = "missing-fault",
    /// A fault has a bad code, or text that is not safe to show.
    UnsafeFaultContent = "unsafe-fault-content",
    /// The `type` of a fault's data is not the name of a type.
    InvalidFailureData = "invalid-failure-data",
    /// A fault's data is over 64 KiB.
    FailureDataByteLimit = "failure-data-byte-limit",
    /// A fault's data has more than 24 levels.
    FailureDataDepthLimit = "failure-data-depth-limit",
    /// A member is not part of the protocol. Only the strict reader gives this.
    UnknownMember = "unknown-member",
    /// `exitCode` is not how the program ended. Only reading from a run gives this.
    ExitCodeMismatch = "exit-code-mismatch",
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl PartialEq<&str> for ErrorKind {
    fn eq(&self, name: &&str) -> bool {
        self.as_str() == *name
    }
}

/// Why some output is not a valid envelope. It displays as its kind, the member and the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    path: String,
    message: String,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, path: &str, message: &str) -> Self {
        // Names and serde's messages quote the output, which may be a megabyte of anything.
        let cut = |text: &str| match text.char_indices().nth(400) {
            Some((end, _)) => visible::inline(&text[..end]) + "…",
            None => visible::inline(text),
        };
        Self { kind, path: cut(path), message: cut(message) }
    }

    /// Which rule is broken.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The member at fault, such as `diagnostics[1].code`; empty if it is the frame as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => write!(f, "{}: {}", self.kind, self.message),
            path => write!(f, "{}: `{path}` {}", self.kind, self.message),
        }
    }
}

// `unwrap` prints `Debug`, and should read as well as `Display`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
