//! Effect traces (schema 2), and the rules of a run: redaction, strict replay and the loose mock.

mod blobs;
pub mod canonical;
mod compare;
mod divergence;
mod error;
mod journal;
mod mock;
mod mock_spec;
mod probe;
mod redact;
mod replay;
mod run;
mod secrets;
mod show;
mod trace;
mod verify;
mod wildcard;

pub use blobs::{Blobs, TraceFiles};
pub use compare::{first_difference, same_behaviour};
pub use error::{EffectError, Reply};
pub use journal::{Call, Header};
pub use mock_spec::MockSpec;
pub use redact::{Redactor, SharedRedactor};
pub use run::{Answers, Caller, Fault, Faults, Run, Step};
pub use secrets::read_secrets;
pub use show::show;
pub use trace::Trace;
pub use verify::verify;
pub use wildcard::matches_glob;
