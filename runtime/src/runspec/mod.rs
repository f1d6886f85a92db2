//! Command lines described by a `runspec.toml`: a parser for a real `main`, and a harness for tests.
//!
//! ```
//! use specmill::runspec::{self, Spec};
//!
//! const SPEC: &str = r#"
//!     [greet]
//!     run_as = ""
//!     args.name = { position = 1 }
//!     args.times = { default = 1, range = [1, 9] }
//! "#;
//!
//! // A real `main` calls `runspec::parse(Spec::embedded(SPEC))`.
//! let args = runspec::try_parse(Spec::embedded(SPEC), ["greet", "Ada"], [("LANG", "C")])?;
//! assert_eq!(args.get::<&str>("name"), "Ada");
//! assert_eq!(args.get::<u8>("times"), 1);
//! # Ok::<(), runspec::Error>(())
//! ```
//!
//! With `default-features = false` the crate is this parser alone.

mod entry;
mod gate;
mod locate;
mod paths;
mod world;

#[cfg(feature = "testing")]
mod checker;
#[cfg(feature = "clap")]
pub(crate) mod clap;
#[cfg(feature = "testing")]
pub(crate) mod executable;
#[cfg(feature = "testing")]
mod harness;
#[cfg(feature = "testing")]
mod smoke;
#[cfg(feature = "testing")]
pub(crate) mod suite;
#[cfg(feature = "testing")]
mod words;

pub use entry::{parse, try_parse};
pub use locate::Spec;
pub use specmill_formats::runspec::{
    Arg, Args, Constraint, Error, ErrorKind, Kind, Origin, Pattern, Secret, Value,
};

#[cfg(feature = "clap")]
pub use clap::from_clap;
#[cfg(feature = "testing")]
pub use {
    gate::{NoRunAsCheck, no_run_as_check},
    harness::ParseHarness,
    words::Words,
};
