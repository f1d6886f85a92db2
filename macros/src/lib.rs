//! The procedural macros of [specmill](https://docs.rs/specmill), which re-exports and documents
//! them.
//!
//! The default ones stand on `proc_macro` alone: syn and quote would take a fifth of the time that a cold
//! build may cost, and code for thousands of tests is quicker to write as text and parse once.

mod code;
mod conformance;
#[cfg(feature = "effects")]
mod effects;
mod error;
mod iospec;
mod names;
mod options;
mod package;
mod paths;
mod runspec;
mod test_tree;
mod value;

#[allow(missing_docs, reason = "documented where specmill re-exports it")]
#[proc_macro]
pub fn conformance_suite(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    conformance::expand(input).unwrap_or_else(error::Error::into_tokens)
}

#[allow(missing_docs, reason = "documented where specmill re-exports it")]
#[proc_macro]
pub fn iospec(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    iospec::expand(input).unwrap_or_else(error::Error::into_tokens)
}

#[allow(missing_docs, reason = "documented where specmill re-exports it")]
#[proc_macro_attribute]
pub fn runspec_smoke(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    runspec::expand(options, item)
}

#[cfg(feature = "effects")]
#[allow(missing_docs, reason = "documented where specmill re-exports it")]
#[proc_macro_attribute]
pub fn boundary(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    effects::boundary(options, item)
}

#[cfg(feature = "effects")]
#[allow(missing_docs, reason = "documented where specmill re-exports it")]
#[proc_macro_attribute]
pub fn golden(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    effects::golden(options, item)
}
