//! Runs a conformance suite against an implementation.
//!
//! [`conformance_suite!`](crate::conformance_suite) makes a test of each case. [`Suite`] runs the
//! same cases from code, and gives a [`Report`](crate::report::Report). An implementation is a
//! function of a [`Case`], an [`Adapter`] or a set of [`Commands`].

mod adapter;
mod case;
mod commands;
mod comparison;
mod desks;
pub(crate) mod generated;
#[cfg(feature = "harness")]
mod harness;
mod implementation;
pub(crate) mod journal;
pub(crate) mod run;
mod suite;
mod tester;
mod worker;

pub use adapter::Adapter;
pub use case::Case;
pub use commands::Commands;
pub use comparison::Agreement;
#[cfg(feature = "harness")]
pub use harness::Harness;
pub use implementation::Implementation;
pub use suite::Suite;
