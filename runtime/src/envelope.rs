//! Reads the `runic.commandline/1` envelope: the one line of JSON in which a command reports.
//!
//! [`read`] is the strict reader for tests, [`read_lenient`] is a client's, and [`parse_frame`]
//! checks the framing alone. [`Output::envelope`] reads from a run, and also checks its exit code.
//!
//! ```
//! let stdout = concat!(
//!     r#"{"protocol":"runic.commandline/1","requestId":"r1","command":"greet","success":true,"#,
//!     r#""exitCode":0,"payloadType":"runic.text/1","payload":"Hi","fault":null,"diagnostics":[]}"#,
//!     "\n",
//! );
//! let response = specmill::envelope::read::<String>(stdout, "runic.text/1")?;
//! assert_eq!(response.payload(), "Hi");
//!
//! let error = specmill::envelope::read::<String>(stdout.trim_end(), "runic.text/1").unwrap_err();
//! assert_eq!(error.kind(), "invalid-framing");
//! # Ok::<(), specmill::envelope::Error>(())
//! ```

use serde_core::de::DeserializeOwned;
use specmill_formats::envelope::check_exit_code;
pub use specmill_formats::envelope::{
    Diagnostic, Error, ErrorKind, Fault, FaultData, Phase, Response, Severity, parse_frame, read,
    read_lenient,
};

use crate::support::conclude::or_fail;
use crate::{Failure, Output};

impl Output {
    /// The envelope on stdout. It fails the test unless [`read`] accepts it and its `exitCode` is
    /// how the program ended.
    #[track_caller]
    pub fn envelope<T: DeserializeOwned>(&self, payload_type: &str) -> Response<T> {
        or_fail(
            self.try_envelope(payload_type).map_err(|error| {
                self.explained(self.with_streams(Failure::new(error.to_string())))
            }),
        )
    }

    /// As [`envelope`](Self::envelope), but gives the error.
    pub fn try_envelope<T: DeserializeOwned>(
        &self,
        payload_type: &str,
    ) -> Result<Response<T>, Error> {
        let response = read(self.stdout_bytes(), payload_type)?;
        check_exit_code(response.exit_code, self.ending())?;
        Ok(response)
    }
}
