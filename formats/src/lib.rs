//! The parsers, rules and reports behind [specmill](https://docs.rs/specmill): text to model and
//! back. Nothing here starts a process or holds global state.
//!
//! Depend on `specmill`, which re-exports what is meant for use. This crate's own interface
//! follows no version rules.

pub mod runspec;
pub mod source;
pub mod suggest;
pub mod visible;

#[cfg(feature = "testing")]
pub mod conformance;
#[cfg(feature = "testing")]
pub mod exact;
#[cfg(feature = "testing")]
pub mod exchange;
#[cfg(feature = "testing")]
pub mod failure;
#[cfg(feature = "testing")]
pub mod hash;
#[cfg(feature = "testing")]
pub mod iospec;
#[cfg(feature = "testing")]
pub mod json;
#[cfg(feature = "testing")]
pub mod outcome;
#[cfg(feature = "testing")]
pub mod paths;
#[cfg(feature = "testing")]
pub mod report;

#[cfg(feature = "effects")]
pub mod effects;
#[cfg(feature = "envelope")]
pub mod envelope;
