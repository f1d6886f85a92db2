//! The procedural macros of [specmill](https://docs.rs/specmill), which re-exports and documents
//! them.
//!
//! They stand on `proc_macro` alone: syn and quote would take a fifth of the time that a cold
//! build may cost, and code for thousands of tests is quicker to write as text and parse once.

mod code;
mod error;
mod names;
mod options;
mod package;
mod test_tree;
mod value;
