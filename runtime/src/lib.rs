#![cfg_attr(feature = "macros", doc = include_str!("guide.md"))]
#![cfg_attr(not(feature = "macros"), doc = "specmill without its macros: see [`runspec`].")]

pub use specmill_formats::source::{Place, SpecError};

#[cfg(feature = "testing")]
pub use specmill_formats::exact::{Expected, Form, Placeholder};
#[cfg(feature = "testing")]
pub use specmill_formats::{failure::Failure, outcome::Outcome};

#[cfg(feature = "testing")]
pub use specmill_formats::exchange::Ending;
#[cfg(feature = "testing")]
pub use {
    console::{Capabilities, Console, ConsoleInput, ConsoleOutput, Unshared},
    program::Program,
    run::{Output, Run},
};

#[cfg(feature = "macros")]
#[doc = include_str!("conformance/macro.md")]
pub use specmill_macros::conformance_suite;
#[cfg(feature = "macros")]
#[doc = include_str!("iospec/macro.md")]
pub use specmill_macros::iospec;
#[cfg(feature = "macros")]
#[doc = include_str!("runspec/macro.md")]
pub use specmill_macros::runspec_smoke;

#[cfg(feature = "testing")]
pub mod conformance;
#[cfg(feature = "testing")]
mod console;
#[cfg(feature = "effects")]
pub mod effects;
#[cfg(feature = "testing")]
mod engine;
#[cfg(feature = "envelope")]
pub mod envelope;
#[cfg(feature = "testing")]
mod files;
#[cfg(feature = "testing")]
pub mod iospec;
mod platform;
#[cfg(feature = "testing")]
mod program;
#[cfg(feature = "testing")]
mod run;
pub mod runspec;
#[cfg(feature = "screen")]
pub mod screen;
#[cfg(feature = "testing")]
mod support;

/// What generated code and the `specmill` command call. It follows no version rules.
#[cfg(feature = "testing")]
#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

/// The results of a run, and the formats that they are written in.
#[cfg(feature = "testing")]
pub mod report {
    pub use specmill_formats::report::{CaseResult, Format, Level, Report, Summary};
}
