//! The two ways into the parser from a program.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::{env, process};

use specmill_formats::visible;

use super::world::{Role, Variables, World};
use super::{Args, Error, ErrorKind, Spec};

/// Parses this process's command line, for a real `main`.
///
/// It reads the environment and the env file, applies `run_as`, asks on a terminal for a required
/// password, and prints warnings on stderr. For `--help` or an error it prints on stdout and exits,
/// with status 0 or 1.
///
/// ```no_run
/// use specmill::runspec::{self, Spec};
///
/// let args = runspec::parse(Spec::find());
/// println!("Hello, {}!", args.get::<&str>("name"));
/// ```
pub fn parse(spec: impl Into<Spec>) -> Args {
    let variables = Variables(env::vars_os().collect());
    match parse_as(Role::Main, spec.into(), env::args_os().collect(), variables) {
        Ok(args) => {
            for warning in args.warnings() {
                let _ = writeln!(io::stderr(), "warning: {}", visible::prose(warning));
            }
            args
        }
        Err(error) => {
            // A reader that has gone, as `head` does, changes nothing about the status.
            let _ = io::stdout().write_all(error.output().as_bytes());
            process::exit(error.exit_code().into())
        }
    }
}

/// As [`parse`], but with the command line and the environment given, and with errors returned.
/// It never prints, asks or exits. `argv` starts with the program's name.
///
/// # Errors
///
/// If help is asked for, the spec is faulty, `run_as` names another user, or the command line is
/// refused. [`Error::kind`] tells which.
pub fn try_parse(
    spec: impl Into<Spec>,
    argv: impl IntoIterator<Item = impl AsRef<OsStr>>,
    environment: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
) -> Result<Args, Error> {
    let argv = argv.into_iter().map(|token| token.as_ref().to_owned()).collect();
    let mut variables = Variables::default();
    for (name, value) in environment {
        variables.set(name.as_ref(), value.as_ref());
    }
    parse_as(Role::QuietMain, spec.into(), argv, variables)
}

fn parse_as(
    role: Role,
    spec: Spec,
    argv: Vec<OsString>,
    variables: Variables,
) -> Result<Args, Error> {
    let runnable = spec.load(argv.first().map_or(OsStr::new(""), |name| name), &variables)?;
    let mut tokens = Vec::with_capacity(argv.len());
    for (index, token) in argv.iter().enumerate().skip(1) {
        // The token is not shown, as it could be a password.
        let message = || format!("argument {index} is not UTF-8");
        tokens.push(
            token
                .to_str()
                .ok_or_else(|| Error::new(ErrorKind::UnknownArg, message(), Vec::new()))?,
        );
    }
    let folder = env::current_dir().unwrap_or_default();
    runnable.parse(&tokens, &World::new(role, &runnable, &variables, &folder))
}
