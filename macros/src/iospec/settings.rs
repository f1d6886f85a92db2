//! Reads the options that an `.io` file has as `@` lines.

use proc_macro::{Delimiter, Span, TokenTree};
use specmill_formats::exact::{Expected, Form};
use specmill_formats::iospec::{Contents, Exit, Setting, rust};

use crate::error::{Error, Result};
use crate::options::Options;
use crate::value::{Value, is_punct};

/// What a suite, a case and a step can each set.
pub(super) const SHARED: &[&str] = &[
    "args",
    "env_clear",
    "env_remove",
    "env",
    "timeout_ms",
    "terminal",
    "stream",
    "merge_stderr",
    "files",
    "needs_program",
    "needs_env",
];

/// What only a case or a step can.
pub(super) const OWN: &[&str] =
    &["stdin", "status", "stdout", "stderr", "files_after", "no_other_files", "steps"];

const COMPUTED: &str = "for a value that is computed, define a name in `placeholders`";

pub(super) type Settings = Vec<(Setting, Span)>;

/// The settings among `options`, which are laid over the `outer` ones.
pub(super) fn read(options: &Options, outer: &[Setting]) -> Result<Settings> {
    let mut settings = Vec::new();
    for &key in SHARED.iter().chain(OWN) {
        let Some(value) = options.get(key) else { continue };
        let setting = match key {
            "args" => Setting::Args(value.strings().map_err(|error| error.and(COMPUTED))?),
            "env_remove" => Setting::EnvRemove(names(value)?),
            "needs_program" => Setting::NeedsProgram(names(value)?),
            "needs_env" => Setting::NeedsEnv(names(value)?),
            "timeout_ms" => Setting::TimeoutMs(value.integer()?),
            "status" => Setting::Status(exit(value)?),
            "stdin" => Setting::Stdin(contents(value)?),
            "stdout" => Setting::Stdout(contents(value)?),
            "stderr" => Setting::Stderr(contents(value)?),
            _ => {
                read_any_number(key, value, outer, &mut settings)?;
                continue;
            }
        };
        settings.push((setting, value.span()));
    }
    Ok(settings)
}

/// Reads an option that may come to no setting, or to several.
fn read_any_number(
    key: &str,
    value: &Value,
    outer: &[Setting],
    settings: &mut Settings,
) -> Result<()> {
    let flag = match key {
        "env" => return env(value, settings),
        "files" | "files_after" => return files(value, key == "files_after", settings),
        "env_clear" => Setting::EnvClear,
        "terminal" => Setting::Terminal,
        "stream" => Setting::Stream,
        "merge_stderr" => Setting::MergeStderr,
        "no_other_files" => Setting::NoOtherFiles,
        _ => return Ok(()),
    };
    if value.boolean()? {
        settings.push((flag, value.span()));
    } else if outer.contains(&flag) {
        let message = format!(
            "`{key}` is turned on above, and cannot be turned off here; set it where it is wanted"
        );
        return Err(Error::new(value.span(), message));
    }
    Ok(())
}

/// Explains a case's setting among the options of a suite.
pub(super) fn misplaced(entries: &[Value]) -> Option<Error> {
    let entry =
        entries.iter().find(|entry| OWN.contains(&entry.trees()[0].to_string().as_str()))?;
    let key = &entry.trees()[0];
    Some(Error::new(
        entry.span(),
        format!("`{key}` belongs to a case: write `name {{ {key} = … }}`"),
    ))
}

fn names(value: &Value) -> Result<Vec<String>> {
    value.one_or_more()?.iter().map(Value::string).collect()
}

fn is_none(value: &Value) -> bool {
    value.word().is_ok_and(|word| word == "None" || word == "absent")
}

fn env(map: &Value, settings: &mut Settings) -> Result<()> {
    for (name, value) in map.map()? {
        if name.contains('=') {
            return Err(Error::new(value.span(), format!("the name {name:?} cannot hold `=`")));
        }
        let setting = match value.string() {
            Ok(text) => Setting::Env(name, text),
            Err(_) if is_none(&value) => Setting::EnvRemove(vec![name]),
            Err(_) => {
                return Err(value
                    .expected("a string, or `None` to remove the variable")
                    .and(COMPUTED));
            }
        };
        settings.push((setting, value.span()));
    }
    Ok(())
}

/// A folder's path, a map of names to contents, or a list of those.
fn files(value: &Value, after: bool, settings: &mut Settings) -> Result<()> {
    if let Ok(folder) = value.string() {
        let setting = if after { Setting::FilesAfter(folder) } else { Setting::Files(folder) };
        settings.push((setting, value.span()));
        return Ok(());
    }
    if value.group(Delimiter::Bracket).is_some() {
        return value.list()?.iter().try_for_each(|item| files(item, after, settings));
    }
    if value.group(Delimiter::Brace).is_none() {
        return Err(
            value.expected("the path of a folder, or a map such as `{ \"a.txt\": \"text\" }`")
        );
    }
    let entries = value.map()?;
    if entries.is_empty() {
        let nothing = if after {
            Setting::NoOtherFiles
        } else {
            Setting::File("./".into(), Contents::Inline("".into()))
        };
        settings.push((nothing, value.span()));
    }
    for (name, value) in entries {
        let setting = match after {
            true if is_none(&value) => Setting::FileAfter(name, None),
            true => Setting::FileAfter(name, Some(contents(&value)?)),
            false => Setting::File(name, contents(&value)?),
        };
        settings.push((setting, value.span()));
    }
    Ok(())
}

/// The parser of `@status` decides which words name a status.
fn exit(value: &Value) -> Result<Exit> {
    let text = match (value.integer(), value.string()) {
        (Ok(code), _) => {
            i64::from(u32::try_from(code).unwrap_or(u32::MAX).cast_signed()).to_string()
        }
        (_, Ok(text)) => text,
        _ => value.tokens().to_string(),
    };
    Ok(Exit::Signal(text.replace(char::is_whitespace, "")))
}

fn contents(value: &Value) -> Result<Contents> {
    let (function, argument) = match value.trees() {
        [TokenTree::Literal(literal)] => {
            let literal = literal.to_string();
            let text = rust::text_of(&literal).map(Expected::from);
            let expected = text.or_else(|| rust::bytes_of(&literal).map(Expected::from));
            return expected.map(Contents::Inline).ok_or_else(|| not_contents(value));
        }
        [TokenTree::Ident(name), TokenTree::Group(group)] => (name.to_string(), group.stream()),
        [TokenTree::Ident(name), bang, TokenTree::Group(group)]
            if is_punct(bang, '!') && name.to_string() == "json" =>
        {
            (name.to_string(), group.stream())
        }
        _ => return Err(not_contents(value)),
    };
    let [argument] = &Value::split(argument)?[..] else { return Err(not_contents(value)) };
    let form = match function.as_str() {
        "file" => return Ok(Contents::File(Form::Text, argument.string()?)),
        "json" => Form::Json,
        "bytes" => Form::Bytes,
        _ => return Err(not_contents(value)),
    };
    Ok(match contents(argument) {
        Ok(Contents::File(_, path)) => Contents::File(form, path),
        Ok(Contents::Inline(inline)) => Contents::Inline(Expected { form, ..inline }),
        Err(_) if form == Form::Json => {
            Contents::Inline(Expected { form, contents: argument.json()?.to_string().into() })
        }
        Err(error) => return Err(error),
    })
}

fn not_contents(value: &Value) -> Error {
    value.expected("a string, a byte string, `json(…)` or `file(\"path\")`").and(COMPUTED)
}
