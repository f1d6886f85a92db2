//! `specmill runspec`: parse one command line, or test every runnable that can be found.

mod discover;
mod executables;
mod report;
mod test;

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::{Args, Subcommand};
use specmill::__private::formats::json::{Json, Kind};
use specmill::__private::formats::runspec::MASK;
use specmill::__private::formats::visible;
use specmill::runspec::{ParseHarness, Value};

use crate::{Finished, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Parse a command line against a spec, and print the command and values as JSON
    Parse(Parse),
    /// Smoke-test every runnable found, and each executable's --help
    Test(test::Test),
}

#[derive(Args)]
pub(crate) struct Parse {
    /// The runspec.toml
    spec: PathBuf,

    /// The runnable in it
    runnable: String,

    /// The runnable's arguments
    #[arg(last = true, value_name = "ARG")]
    argv: Vec<String>,
}

impl Command {
    pub(crate) fn run(self) -> Finished {
        match self {
            Self::Parse(parse) => parse.run(),
            Self::Test(test) => test.run(),
        }
    }
}

impl Parse {
    fn run(self) -> Finished {
        let harness = ParseHarness::try_from_path(&self.spec)?.try_runnable(&self.runnable)?;
        let harness =
            env::vars_os().fold(harness, |harness, (name, value)| harness.env(name, value));
        let args = match harness.parse(&self.argv) {
            Ok(args) => args,
            Err(error) => {
                output::print(&error.output())?;
                return Ok(error.exit_code() == 0);
            }
        };
        for warning in args.warnings() {
            eprintln!("warning: {}", visible::prose(warning));
        }
        // A script needs a password's value; somebody looking over a shoulder does not.
        let masks = io::stdout().is_terminal();
        let mut values = Json::object();
        for (name, value) in args.iter() {
            values = values.with(name, value.map_or(Json::new(Kind::Null), |it| json(it, masks)));
        }
        let parsed = Json::object().with("command", strings(args.command())).with("values", values);
        output::print(&(parsed.to_text() + "\n"))?;
        Ok(true)
    }
}

/// A float that is not finite is a string.
fn json(value: &Value, masks: bool) -> Json {
    match value {
        Value::Secret(secret) => Json::string(if masks { MASK } else { secret.expose() }),
        Value::Float(number) if !number.is_finite() => Json::string(&value.to_string()),
        Value::Int(_) | Value::Float(_) => Json::new(Kind::Number(value.to_string())),
        Value::Bool(value) => Json::new(Kind::Bool(*value)),
        Value::List(items) => {
            Json::new(Kind::Array(items.iter().map(|it| json(it, masks)).collect()))
        }
        Value::Text(_) | Value::Path(_) => Json::string(&value.to_string()),
    }
}

fn strings(texts: &[String]) -> Json {
    Json::new(Kind::Array(texts.iter().map(|text| Json::string(text)).collect()))
}
