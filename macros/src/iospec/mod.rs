//! `iospec!`: one test for each inline case, each case of an `.io` file, or each block of a document.

mod conditions;
mod file;
mod inline;
mod runner;
mod settings;

use proc_macro::{Span, TokenStream, TokenTree};
use specmill_formats::hash;
use specmill_formats::iospec::{Commands, Setting};

use crate::code;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::paths::{Taken, past_module};
use crate::value::{Value, is_punct};
use file::Files;

const OPTIONS: &[&str] = &[
    "bin",
    "program",
    "programs",
    "reference",
    "commands",
    "placeholders",
    "file",
    "name",
    "crate",
];

/// The options whose values are Rust expressions.
const EXPRESSIONS: &[&str] = &["program", "programs", "reference", "commands", "placeholders"];

/// What the cases of one use of the macro share.
struct Suite {
    /// The name of the static that its tests call.
    item: String,
    settings: Vec<Setting>,
    /// The user's input commands; `None` if only running their expression would tell.
    commands: Option<Commands>,
    /// Whether its tests are in a module that `name` asks for.
    is_wrapped: bool,
    /// The names that its tests and modules must leave free.
    taken: Taken,
}

pub(crate) fn expand(input: TokenStream) -> Result<TokenStream> {
    // Several uses can share a module, and no two of those are alike.
    let item = format!("__SPECMILL_{:X}", hash::stable(input.to_string().as_bytes()));
    let (mut entries, mut cases) = (Vec::new(), Vec::new());
    for entry in Value::split(input)? {
        match entry.trees() {
            [TokenTree::Ident(_), equals, ..] if is_punct(equals, '=') => entries.push(entry),
            _ => cases.push(entry),
        }
    }
    let options = Options::parse(&entries, &[OPTIONS, settings::SHARED].concat())
        .map_err(|error| settings::misplaced(&entries).unwrap_or(error))?;
    options.at_most_one(&["bin", "program"])?;
    let shared = settings::read(&options, &[])?;
    let (text, settings) = inline::shared_text(shared)?;
    let (name, commands) = (options.module_name()?, runner::command_names(&options)?);
    let taken = if name.is_some() { Taken::default() } else { Taken::by(&options, EXPRESSIONS) };
    let suite = Suite { item, settings, commands, is_wrapped: name.is_some(), taken };

    let paths = options.get("file").map_or(Ok(Vec::new()), Value::one_or_more)?;
    let mut files = Files::default();
    let mut tests = match (&paths[..], cases.first()) {
        ([], None) => {
            let message = "there are no cases; write one as `name: \"transcript\"`, or give `file = \"tests/cases.io\"`";
            return Err(Error::new(Span::call_site(), message.to_owned()));
        }
        ([], Some(_)) => inline::tests(&suite, &cases)?,
        (_, None) => {
            files = Files::read(&paths)?;
            files.tests(&suite)?
        }
        (_, Some(case)) => {
            let message = "a case cannot stand beside `file`; give it an `iospec!` of its own";
            return Err(Error::new(case.span(), message.to_owned()));
        }
    };
    if let Some(name) = &name {
        tests = code::fill("mod $0 { $1 }", &[TokenTree::Ident(name.clone()).into(), tests]);
    }

    let runner =
        runner::expression(&options, files.any(true), paths.is_empty() || files.any(false))?;
    let definition = format!(
        "static {}: $0::__private::IospecSuite = \
         $0::__private::IospecSuite {{ runner: || $1, settings: {} }};",
        suite.item,
        code::string(&text)
    );
    let holes = [options.crate_path(), runner].map(|tokens| past_module(tokens, name.as_ref()));
    tests.extend(code::fill(&definition, &holes));
    Ok(tests)
}
