//! The options that are Rust expressions, as one expression for a `Runner`.

use std::env;

use proc_macro::{Delimiter, Span, TokenStream};
use specmill_formats::iospec::Commands;

use crate::error::{Error, Result};
use crate::options::Options;
use crate::value::Value;
use crate::{code, package};

pub(super) fn expression(
    options: &Options,
    has_documents: bool,
    has_cases: bool,
) -> Result<TokenStream> {
    let specmill = options.crate_path();
    let program = program(options, has_cases, &specmill)?;
    let mut runner = code::fill("$0::iospec::Runner::new($1)", &[specmill.clone(), program]);
    if let Some(reference) = options.get("reference") {
        runner.extend(code::fill(".reference($0)", &[reference.tokens()]));
    }
    if let Some(commands) = options.get("commands") {
        let mut all = commands.tokens();
        if commands.group(Delimiter::Brace).is_some() {
            all = code::fill("$0::iospec::Commands::new()", std::slice::from_ref(&specmill));
            all.extend(calls("with", commands)?);
        }
        runner.extend(code::fill(".commands($0)", &[all]));
    }
    if let Some(placeholders) = options.get("placeholders") {
        runner.extend(calls("placeholder", placeholders)?);
    }
    for name in package::binaries().iter().filter(|_| has_documents) {
        runner.extend(call("named", name, package::binary(name, Span::call_site(), &specmill)?));
    }
    match options.get("programs") {
        Some(programs) if has_documents => runner.extend(calls("named", programs)?),
        Some(programs) => {
            let message = "`programs` names the commands of a Markdown or `.trycmd` file; here, write `program`";
            return Err(Error::new(programs.span(), message.to_owned()));
        }
        None => {}
    }
    Ok(runner)
}

fn program(options: &Options, is_needed: bool, specmill: &TokenStream) -> Result<TokenStream> {
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    match (options.get("program"), options.get("bin")) {
        (Some(program), _) => Ok(program.tokens()),
        (_, Some(bin)) => package::binary(&bin.string()?, bin.span(), specmill),
        _ if is_needed => package::binary(&package, Span::call_site(), specmill).map_err(|error| {
            error
                .and("with neither `bin` nor `program`, the binary is the one named as the package")
        }),
        _ => {
            let call = format!("$0::Program::cargo_bin({})", code::string(&package));
            Ok(code::fill(&call, std::slice::from_ref(specmill)))
        }
    }
}

/// A call of `method` for each entry of a map.
fn calls(method: &str, map: &Value) -> Result<TokenStream> {
    let mut calls = TokenStream::new();
    for (key, value) in map.map()? {
        calls.extend(call(method, &key, value.tokens()));
    }
    Ok(calls)
}

fn call(method: &str, key: &str, value: TokenStream) -> TokenStream {
    code::fill(&format!(".{method}({}, $0)", code::string(key)), &[value])
}

/// Stand-ins for the user's input commands, if the macro can see their names.
pub(super) fn command_names(options: &Options) -> Result<Option<Commands>> {
    let mut commands = Commands::new();
    match options.get("commands") {
        Some(value) if value.group(Delimiter::Brace).is_none() => return Ok(None),
        Some(map) => {
            for (name, _) in map.map()? {
                commands = commands.with(&name, |_, _| String::new());
            }
        }
        None => {}
    }
    Ok(Some(commands))
}
