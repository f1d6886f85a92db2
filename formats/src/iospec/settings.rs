//! The `@` lines at the head of a case. Each has the name of the `iospec!` option that it mirrors.

use super::cfg;
use super::lines::{INDENT, Lines, Mistake, Result, nothing_after};
use super::words::{self, take_word};
use crate::exact::{Expected, Form};
use crate::json::Json;

/// One `@` line at the head of a case or a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Setting {
    /// `@args`: arguments, after any that were given before.
    Args(Vec<String>),
    /// `@env`: sets a variable.
    Env(String, String),
    /// `@env_remove`: removes variables.
    EnvRemove(Vec<String>),
    /// `@env_clear`: inherits no variables.
    EnvClear,
    /// `@stdin`: all of the input, given at once.
    Stdin(Contents),
    /// `@status`: how the program ends.
    Status(Exit),
    /// `@stdout`: all that it prints there.
    Stdout(Contents),
    /// `@stderr`: all that it prints there.
    Stderr(Contents),
    /// `@timeout_ms`: the deadline of each run.
    TimeoutMs(u64),
    /// `@terminal`: runs it on a pseudo-terminal.
    Terminal,
    /// `@stream`: sends all inputs at once, and compares all outputs joined together.
    Stream,
    /// `@merge_stderr`: puts stderr into stdout.
    MergeStderr,
    /// `@file`: a file in the scratch folder, or a folder if its name ends in `/`.
    File(String, Contents),
    /// `@files`: a fixture folder, whose contents are copied to the scratch folder.
    Files(String),
    /// `@file_after`: what a file holds at the end, or `None` if it is absent.
    FileAfter(String, Option<Contents>),
    /// `@files_after`: a folder that the whole scratch folder equals at the end.
    FilesAfter(String),
    /// `@no_other_files`: nothing is there at the end but what `@file_after` names.
    NoOtherFiles,
    /// `@needs_program`: programs that must be on the `PATH`.
    NeedsProgram(Vec<String>),
    /// `@needs_env`: variables that must be set.
    NeedsEnv(Vec<String>),
    /// `@cfg`: a predicate, as in `#[cfg(…)]`.
    Cfg(String),
    /// `@ignore`: why the case is not run unless that is asked for.
    Ignore(String),
}

/// The contents of a stream or a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// Written in the spec.
    Inline(Expected),
    /// Kept in the file at this path, which is relative to the package root.
    File(Form, String),
}

/// The end that `@status` names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// This status.
    Code(i32),
    /// The signal of this name, such as `SIGTERM`.
    Signal(String),
    /// `failure`: any status but 0 that is not a crash.
    Failure,
}

pub(super) const NAMES: &[&str] = &[
    "args",
    "env",
    "env_remove",
    "env_clear",
    "stdin",
    "status",
    "stdout",
    "stderr",
    "timeout_ms",
    "terminal",
    "stream",
    "merge_stderr",
    "file",
    "files",
    "file_after",
    "files_after",
    "no_other_files",
    "needs_program",
    "needs_env",
    "cfg",
    "ignore",
];

const SIGNALS: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM XCPU \
                       XFSZ VTALRM PROF IO SYS";

impl Setting {
    /// The word after its `@`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Args(_) => "args",
            Self::Env(..) => "env",
            Self::EnvRemove(_) => "env_remove",
            Self::EnvClear => "env_clear",
            Self::Stdin(_) => "stdin",
            Self::Status(_) => "status",
            Self::Stdout(_) => "stdout",
            Self::Stderr(_) => "stderr",
            Self::TimeoutMs(_) => "timeout_ms",
            Self::Terminal => "terminal",
            Self::Stream => "stream",
            Self::MergeStderr => "merge_stderr",
            Self::File(..) => "file",
            Self::Files(_) => "files",
            Self::FileAfter(..) => "file_after",
            Self::FilesAfter(_) => "files_after",
            Self::NoOtherFiles => "no_other_files",
            Self::NeedsProgram(_) => "needs_program",
            Self::NeedsEnv(_) => "needs_env",
            Self::Cfg(_) => "cfg",
            Self::Ignore(_) => "ignore",
        }
    }

    /// The contents that it gives or expects.
    pub fn contents(&self) -> Option<&Contents> {
        match self {
            Self::Stdin(contents) | Self::Stdout(contents) | Self::Stderr(contents) => {
                Some(contents)
            }
            Self::File(_, contents) => Some(contents),
            Self::FileAfter(_, contents) => contents.as_ref(),
            _ => None,
        }
    }
}

/// Takes the next line, and the block under it, if it is a setting.
pub(super) fn take<'a>(lines: &mut Lines<'a>) -> Result<'a, Option<Setting>> {
    let Some((word, mut rest)) = lines.directive() else { return Ok(None) };
    let before = lines.clone();
    lines.take();
    let flag = |setting| nothing_after(word, rest).map(|()| setting);
    Ok(Some(match word {
        "args" => Setting::Args(words::split(rest)?),
        "stdout" => Setting::Stdout(contents(rest, lines)?),
        "stderr" => Setting::Stderr(contents(rest, lines)?),
        "stdin" => Setting::Stdin(contents(rest, lines)?),
        "status" => Setting::Status(exit(rest)?),
        "env" => match one_word(rest, "`NAME=value`")?.split_once('=') {
            Some((name, value)) if !name.is_empty() => Setting::Env(name.into(), value.into()),
            _ => return Err(Mistake::new(rest, "expected `NAME=value`", "")),
        },
        "env_remove" => Setting::EnvRemove(names(rest)?),
        "env_clear" => flag(Setting::EnvClear)?,
        "timeout_ms" => match rest.parse() {
            Ok(milliseconds @ 1..) => Setting::TimeoutMs(milliseconds),
            _ => return Err(Mistake::new(rest, "expected milliseconds, from 1 up", "")),
        },
        "terminal" => flag(Setting::Terminal)?,
        "stream" => flag(Setting::Stream)?,
        "merge_stderr" => flag(Setting::MergeStderr)?,
        "file" => Setting::File(file_name(&mut rest)?, contents(rest, lines)?),
        "files" => Setting::Files(one_word(rest, "the path of a folder")?),
        "file_after" => {
            let name = file_name(&mut rest)?;
            Setting::FileAfter(
                name,
                if rest == "absent" { None } else { Some(contents(rest, lines)?) },
            )
        }
        "files_after" => Setting::FilesAfter(one_word(rest, "the path of a folder")?),
        "no_other_files" => flag(Setting::NoOtherFiles)?,
        "needs_program" => Setting::NeedsProgram(names(rest)?),
        "needs_env" => Setting::NeedsEnv(names(rest)?),
        "cfg" if cfg::is_well_formed(rest) => Setting::Cfg(rest.to_owned()),
        "cfg" => {
            let message = "expected a predicate such as `unix` or `not(target_os = \"macos\")`";
            return Err(Mistake::new(rest, message, ""));
        }
        "ignore" => Setting::Ignore(rest.to_owned()),
        _ => {
            *lines = before;
            return Ok(None);
        }
    }))
}

fn one_word<'a>(text: &'a str, what: &str) -> Result<'a, String> {
    let mut rest = text;
    let word = take_word(&mut rest)?;
    match (word.is_empty(), rest.is_empty()) {
        (false, true) => Ok(word),
        (true, _) => Err(Mistake::new(text, &format!("expected {what}"), "")),
        _ => Err(Mistake::new(rest, &format!("expected only {what}"), "put quotes around spaces")),
    }
}

fn names(text: &str) -> Result<'_, Vec<String>> {
    let names = words::split(text)?;
    if names.is_empty() || names.iter().any(|name| name.is_empty() || name.contains(['=', '\0'])) {
        return Err(Mistake::new(text, "expected one or more names", ""));
    }
    Ok(names)
}

fn file_name<'a>(rest: &mut &'a str) -> Result<'a, String> {
    let at = *rest;
    let name = take_word(rest)?;
    if name.is_empty() || name.starts_with('/') || name.split('/').any(|part| part == "..") {
        let help = "write a path such as `src/main.rs`, with no `..`";
        return Err(Mistake::new(at, "expected the name of a file in the scratch folder", help));
    }
    Ok(name)
}

fn exit(text: &str) -> Result<'_, Exit> {
    let is_signal = |name| SIGNALS.split(' ').any(|signal| signal == name);
    match text.parse() {
        Ok(code) => Ok(Exit::Code(code)),
        _ if text == "failure" => Ok(Exit::Failure),
        _ if text.strip_prefix("SIG").is_some_and(is_signal) => Ok(Exit::Signal(text.to_owned())),
        _ => Err(Mistake::new(
            text,
            "expected a status",
            "write a number, a signal such as `SIGTERM`, or `failure` for any status but 0",
        )),
    }
}

/// Reads `[json | bytes]`, and then `file PATH`, a value on this line, or the block below.
fn contents<'a>(text: &'a str, lines: &mut Lines<'a>) -> Result<'a, Contents> {
    let after = |text: &'a str, word| {
        let rest = text.strip_prefix(word)?;
        (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some(rest.trim_ascii_start())
    };
    let (form, rest) = match (after(text, "json"), after(text, "bytes")) {
        (Some(rest), _) => (Form::Json, rest),
        (_, Some(rest)) => (Form::Bytes, rest),
        _ => (Form::Text, text),
    };
    if let Some(path) = after(rest, "file") {
        return Ok(Contents::File(form, one_word(path, "the path of a file")?));
    }
    let below = lines.clone();
    let value = match form {
        _ if rest.is_empty() => lines.take_text(INDENT, false)?,
        Form::Text if rest.starts_with('"') => words::whole_string(rest)?,
        Form::Text => {
            let help = "write a string in double quotes, `file PATH`, or lines below, indented by 4; \
                        `json` or `bytes` may come first";
            return Err(Mistake::new(rest, "expected contents", help));
        }
        Form::Json | Form::Bytes => rest.to_owned(),
    };
    let mistake = |offset: usize, message: &str| {
        let mut below = below.clone();
        for _ in value[..value.floor_char_boundary(offset)].matches('\n') {
            below.take();
        }
        let at =
            if rest.is_empty() && !value.is_empty() { below.line.trim_ascii_start() } else { rest };
        Mistake::new(at, message, "")
    };
    let contents = match form {
        Form::Text => value.into_bytes(),
        Form::Json => match Json::parse_text(&value) {
            Ok(_) => value.trim_ascii().into(),
            Err((offset, message)) => {
                return Err(mistake(offset, &format!("this is not JSON: {message}")));
            }
        },
        Form::Bytes => from_hex(&value).map_err(|offset| {
            mistake(offset, "expected pairs of hexadecimal digits, such as `00 ff`")
        })?,
    };
    Ok(Contents::Inline(Expected { form, contents }))
}

fn from_hex(text: &str) -> std::result::Result<Vec<u8>, usize> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes().trim_ascii_start());
    while !rest.is_empty() {
        let digit = |index| char::from(*rest.get(index)?).to_digit(16);
        let (high, low) = digit(0).zip(digit(1)).ok_or(text.len() - rest.len())?;
        bytes.push((high * 16 + low) as u8);
        rest = rest[2..].trim_ascii_start();
    }
    Ok(bytes)
}
