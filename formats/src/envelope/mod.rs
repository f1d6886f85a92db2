//! Reads the `runic.commandline/1` envelope: the one JSON line in which a command reports.
//!
//! The protocol fixes the order of the checks, since the first that fails names the error.

mod decode;
mod diagnostic;
mod error;
mod fault;
mod frame;
mod members;
mod reader;
mod response;
mod text;

pub use diagnostic::{Diagnostic, Phase, Severity};
pub use error::{Error, ErrorKind};
pub use fault::{Fault, FaultData};
pub use frame::{MAX_BYTES, parse_frame};
pub use reader::{check_exit_code, read, read_lenient};
pub use response::Response;
