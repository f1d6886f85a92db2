//! The package being compiled: its files and its binaries.

use std::env;
use std::path::{Path, PathBuf};

use proc_macro::{Span, TokenStream};
use specmill_formats::source::Source;
use specmill_formats::suggest;

use crate::code;
use crate::error::{Error, Result};
use crate::value::Value;

/// The folder that paths in macros are relative to.
pub(crate) fn root() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}

/// Reads the spec that a string literal names.
pub(crate) fn read(path: &Value) -> Result<Source> {
    Source::read(&root(), &path.string()?).map_err(|error| {
        let error = if error.place().is_none() {
            error.help("paths are relative to the folder of `Cargo.toml`")
        } else {
            error
        };
        Error::in_spec(path.span(), &error)
    })
}

/// An item that has Cargo expand the macro again when this file changes. Nothing uses it, so
/// neither the file nor its absolute path reaches the binary.
pub(crate) fn watch(path: &str) -> String {
    format!("const _: &[::core::primitive::u8] = {};\n", contents(path))
}

/// An expression for the bytes of a file, which Cargo then watches.
pub(crate) fn contents(path: &str) -> String {
    let root = if Path::new(path).is_absolute() {
        ""
    } else {
        r#"::core::env!("CARGO_MANIFEST_DIR"), "/", "#
    };
    format!("::core::include_bytes!(::core::concat!({root}{}))", code::string(path))
}

/// The names of the binaries that Cargo builds for this target.
pub(crate) fn binaries() -> Vec<String> {
    let mut names = Vec::new();
    for (key, _) in env::vars_os() {
        if let Some(name) = key.to_str().and_then(|key| key.strip_prefix("CARGO_BIN_EXE_")) {
            names.push(name.to_owned());
        }
    }
    names.sort_unstable();
    names
}

/// An expression for the `Program` that is the package's binary `name`.
pub(crate) fn binary(name: &str, span: Span, specmill: &TokenStream) -> Result<TokenStream> {
    let binaries = binaries();
    let known: Vec<&str> = binaries.iter().map(String::as_str).collect();
    // rust-analyzer builds no binaries, and runs no tests.
    if !known.contains(&name) && env::var_os("RUST_ANALYZER_INTERNALS_DO_NOT_USE").is_none() {
        let message = if known.is_empty() {
            format!(
                "Cargo builds no binary `{name}` for this target: only the integration tests of a package get its \
                 binaries; move this to `tests/`, or name a `Program`"
            )
        } else {
            format!("this package has no binary `{name}`; {}", suggest::advice(name, &known))
        };
        return Err(Error::new(span, message));
    }
    let variable = code::string(&format!("CARGO_BIN_EXE_{name}"));
    let call =
        format!("$0::__private::binary({}, ::core::option_env!({variable}))", code::string(name));
    Ok(code::fill(&call, std::slice::from_ref(specmill)))
}
