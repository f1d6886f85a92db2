//! The options that name the user's own command line: `clap`, `bin`, `program` and `execute`.

use proc_macro::{Delimiter, TokenStream, TokenTree};
use specmill_formats::runspec::smoke::Against;
use specmill_formats::runspec::{Command, Runnable};
use specmill_formats::suggest;

use crate::error::{Error, Result};
use crate::options::Options;
use crate::value::Value;
use crate::{code, package};

pub(super) struct Subjects {
    /// Statements that give them to `specmill_subjects`, for a function beside the module.
    pub(super) code: TokenStream,
    pub(super) against: Against,
    /// The paths of the commands that may really run.
    executed: Vec<Vec<String>>,
}

impl Subjects {
    pub(super) fn read(options: &Options, runnables: &[Runnable]) -> Result<Self> {
        let specmill = &options.crate_path();
        options.at_most_one(&["bin", "program"])?;
        let clap = options.get("clap");
        let given = clap.or(options.get("bin")).or(options.get("program"));
        if let (Some(given), [_, _, ..]) = (given, runnables) {
            let names: Vec<&str> =
                runnables.iter().map(|runnable| runnable.name.as_str()).collect();
            let message = format!(
                "the spec has several runnables; say which this is with `runnable = \"…\"`, one of {}",
                suggest::list(&names)
            );
            return Err(Error::new(given.span(), message));
        }
        let program = match options.get("bin") {
            Some(bin) => Some(package::binary(&bin.string()?, bin.span(), specmill)?),
            None => options.get("program").map(program).transpose()?,
        };
        let against = Against { clap: clap.is_some(), help: program.is_some(), runs: false };
        let executed = match options.get("execute") {
            Some(value) if !against.help => {
                let message = "`execute` needs a program to run: add `bin = \"…\"`";
                return Err(Error::new(value.span(), message.to_owned()));
            }
            Some(value) => executed(value, &runnables[0])?,
            None => Vec::new(),
        };
        let mut steps = TokenStream::new();
        if let Some(clap) = clap {
            steps
                .extend(code::fill("specmill_subjects.set_clap($0);", &[command(clap, specmill)?]));
        }
        if let Some(program) = program {
            steps.extend(code::fill(
                "specmill_subjects.program = ::core::option::Option::Some($0);",
                &[program],
            ));
        }
        Ok(Self { code: steps, against, executed })
    }

    pub(super) fn executes(&self, command: &Command) -> bool {
        self.executed.contains(&command.path)
    }
}

fn program(value: &Value) -> Result<TokenStream> {
    match value.trees() {
        [TokenTree::Literal(_)] => Err(value.expected("a `Program`, as `Program::new(\"app\")`")),
        _ => Ok(value.tokens()),
    }
}

/// An expression for the `clap::Command` of a type, or of a call that builds one.
fn command(clap: &Value, specmill: &TokenStream) -> Result<TokenStream> {
    if !cfg!(feature = "clap") {
        let message = "`clap` needs specmill's feature of that name: add `features = [\"clap\"]`";
        return Err(Error::new(clap.span(), message.to_owned()));
    }
    Ok(match clap.trees() {
        [.., TokenTree::Group(call)] if call.delimiter() == Delimiter::Parenthesis => clap.tokens(),
        [TokenTree::Literal(_)] => {
            return Err(clap.expected(
                "a type that derives `clap::Parser`, or a call that gives a `clap::Command`",
            ));
        }
        _ => {
            let template = "<$1 as $0::__private::runspec::DerivedParser>::command()";
            code::spanned(template, clap.span(), &[specmill.clone(), clap.tokens()])
        }
    })
}

/// `true` for every command, or a list of paths with blanks between their words.
fn executed(value: &Value, runnable: &Runnable) -> Result<Vec<Vec<String>>> {
    if let Ok(all) = value.boolean() {
        let commands = if all { runnable.commands() } else { Vec::new() };
        return Ok(commands.iter().map(|command| command.path.clone()).collect());
    }
    let mut paths = Vec::new();
    for item in value.list()? {
        let path = item.string()?;
        let words: Vec<&str> = path.split_whitespace().collect();
        paths.push(
            runnable.command(&words).map_err(|why| Error::new(item.span(), why))?.path.clone(),
        );
    }
    Ok(paths)
}
