//! What a valid envelope says.

use super::{Diagnostic, Fault};

/// What a valid envelope says. It may well report a failure: see [`outcome`](Self::outcome).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "a valid envelope may report a failure"]
pub struct Response<T> {
    /// The id of the request.
    pub request_id: String,
    /// The command and its subcommands, joined by spaces.
    pub command: String,
    /// The exit code that the envelope states.
    pub exit_code: i32,
    /// The payload of a success, or the fault of a failure.
    pub outcome: Result<T, Fault>,
    /// The diagnostics, in order.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Response<T> {
    /// Whether the command succeeded.
    pub fn is_success(&self) -> bool {
        self.outcome.is_ok()
    }

    /// The payload. Fails the test, and shows the fault, if the command failed.
    #[track_caller]
    pub fn payload(&self) -> &T {
        let fault = match &self.outcome {
            Ok(payload) => return payload,
            Err(fault) => fault,
        };
        let mut report = format!("{}: {}", fault.code, fault.message);
        for diagnostic in &self.diagnostics {
            report += &format!("\n{}: {}", diagnostic.code, diagnostic.message);
        }
        let title = format!("`{}` failed with exit code {}", self.command, self.exit_code);
        panic!("error: {}", crate::failure::Failure::new(title).head("fault", &report))
    }

    /// The fault. Fails the test if the command succeeded.
    #[track_caller]
    pub fn fault(&self) -> &Fault {
        match &self.outcome {
            Ok(_) => panic!("error: `{}` succeeded, and was expected to fail", self.command),
            Err(fault) => fault,
        }
    }
}
