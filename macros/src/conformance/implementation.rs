//! The options that say what is tested.

use proc_macro::{Span, TokenStream};
use specmill_formats::conformance::checks;

use crate::error::{Error, Result};
use crate::options::Options;
use crate::value::Value;
use crate::value::is_punct;
use crate::{code, package};

/// An expression for the library's `Implementation`.
pub(super) fn expression(options: &Options) -> Result<TokenStream> {
    options.at_most_one(&["implementation", "bin"])?;
    options.at_most_one(&["implementation", "check"])?;
    let specmill = options.crate_path();
    let binary = match options.get("bin") {
        Some(name) => Some(package::binary(&name.string()?, name.span(), &specmill)?),
        None => None,
    };
    let (mut constructor, mut span) = ("of", Span::call_site());
    let value = match (options.get("implementation"), binary) {
        (Some(given), _) => {
            let first = &given.trees()[0];
            // Only a bound that names `Fn` lets a closure leave out the type of its parameter.
            if is_punct(first, '|') || first.to_string() == "move" {
                constructor = "function";
            }
            span = given.span();
            given.tokens()
        }
        (None, binary) if options.get("check").is_some() => commands(options, binary)?,
        (None, Some(binary)) => {
            code::fill("$0::conformance::Adapter::new($1)", &[specmill.clone(), binary])
        }
        (None, None) => code::parse("implementation"),
    };
    let call = format!("$0::conformance::Implementation::{constructor}($1)");
    Ok(code::spanned(&call, span, &[specmill, value]))
}

/// A command whose first word is the name in `bin` runs that binary of the package.
fn commands(options: &Options, binary: Option<TokenStream>) -> Result<TokenStream> {
    let mut calls = String::from("$0::conformance::Commands::new()");
    let (bin, mut uses_bin, mut keys) = (options.string("bin")?, false, Vec::new());
    for check in options.get("check").map(Value::one_or_more).transpose()?.unwrap_or_default() {
        let text = check.string()?;
        let (key, words) =
            checks::parse(&text).map_err(|error| Error::in_spec(check.span(), &error))?;
        let key = code::string(key);
        if keys.contains(&key) {
            return Err(Error::new(check.span(), format!("{key} has two checks; remove one")));
        }
        let program = match &bin {
            Some(bin) if *bin == words[0] => {
                uses_bin = true;
                "$1".to_owned()
            }
            _ => format!("$0::Program::new({})", code::string(&words[0])),
        };
        calls += &format!(".check({key}, {program}");
        for word in &words[1..] {
            calls += &format!(".arg({})", code::string(word));
        }
        calls.push(')');
        keys.push(key);
    }
    if let Some(bin) = options.get("bin").filter(|_| !uses_bin) {
        return Err(Error::new(
            bin.span(),
            "no check starts with this binary's name; remove `bin`".into(),
        ));
    }
    Ok(code::fill(&calls, &[options.crate_path(), binary.unwrap_or_default()]))
}
