//! Reads one arg: its shared definition, its own keys, and what is inferred from them.

use super::{marks, refuse_near_misses};
use crate::runspec::document::{Data, Files, Item};
use crate::runspec::model::{Arg, Kind};
use crate::runspec::pattern::Pattern;
use crate::runspec::value::{self, Value};
use crate::source::SpecError;
use crate::suggest;

const KEYS: &[&str] = &[
    "type",
    "required",
    "default",
    "short",
    "options",
    "range",
    "min-length",
    "max-length",
    "pattern",
    "multiple",
    "delimiter",
    "position",
    "env",
    "deprecated",
    "use",
];

/// The keys of an arg by name. Those of the arg itself have replaced the shared ones.
struct Keys<'a>(Vec<(&'a str, &'a Item)>);

impl<'a> Keys<'a> {
    fn add(&mut self, files: &Files, definition: &'a Item) -> Result<(), SpecError> {
        refuse_near_misses(files, definition, KEYS)?;
        let mut set = |key: &'a str, item| match self.0.iter().position(|entry| entry.0 == key) {
            Some(index) => self.0[index].1 = item,
            None => self.0.push((key, item)),
        };
        match &definition.data {
            Data::Table(entries) => {
                for entry in entries {
                    let key = entry.key.as_str();
                    if matches!(key, "description" | "meta" | "include") || KEYS.contains(&key) {
                        set(key, entry);
                    }
                }
            }
            _ => set("default", definition),
        }
        Ok(())
    }

    fn get(&self, key: &str) -> Option<&'a Item> {
        self.0.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }
}

pub(super) fn read(
    files: &Files,
    item: &Item,
    shared: &[&Item],
    runnable: &str,
    depth: usize,
) -> Result<Arg, SpecError> {
    if let Some((fault, help)) = name_fault(&item.key) {
        return Err(files.error(item.at, format!("the name `{}` {fault}", item.key)).help(help));
    }
    let mut keys = Keys(Vec::new());
    if let Some(reference) = item.get("use") {
        let name = files.text(reference)?;
        let Some(definition) = shared.iter().rev().find(|it| it.key == name) else {
            let known: Vec<&str> = shared.iter().map(|it| it.key.as_str()).collect();
            let message = format!("no `shared-args` here or above define `{name}`");
            return Err(files.error(reference.at, message).help(suggest::advice(name, &known)));
        };
        keys.add(files, definition)?;
    }
    keys.add(files, item)?;

    let mut arg = Arg::named(&item.key, runnable);
    (arg.kind, arg.at, arg.depth) = (kind(files, &keys)?, item.at, depth);
    let (mut default, mut required) = (None, None);
    for &(key, value) in &keys.0 {
        match key {
            "default" => default = Some(value),
            "required" => required = Some(files.boolean(value)?),
            _ => set(files, &mut arg, key, value)?,
        }
    }
    if let Some((message, help)) = contradiction(&arg) {
        return Err(files.error(item.at, format!("`{}` {message}", arg.long)).help(help));
    }
    arg.default = match default {
        Some(default) => Some(read_default(files, &arg, default)?),
        None if arg.kind == Kind::Rest => Some(Value::List(Vec::new())),
        None => None,
    };
    arg.required = required.unwrap_or(arg.default.is_none() && arg.kind != Kind::Flag);
    Ok(arg)
}

/// Why an arg cannot have this name, and what to do.
pub fn name_fault(name: &str) -> Option<(&'static str, &'static str)> {
    Some(if name.starts_with("runspec_") || name.starts_with("runspec-") {
        ("starts with `runspec`, which the format keeps for itself", "rename it")
    } else if name == "help" {
        ("is taken: `--help` always prints the help", "rename it")
    } else if name.is_empty() || name.starts_with('-') || name.contains('=') {
        ("cannot be typed as `--name`", "write it with no dash in front and no `=`")
    } else if name.contains('_') && name.contains('-') {
        ("mixes `-` and `_`, so that other runspec parsers lose its type", "use one of the two")
    } else {
        return None;
    })
}

fn kind(files: &Files, keys: &Keys<'_>) -> Result<Kind, SpecError> {
    if let Some(item) = keys.get("type") {
        let name = files.text(item)?;
        return match Kind::NAMES.iter().position(|known| *known == name) {
            Some(index) => Ok(Kind::ALL[index]),
            None => Err(files
                .error(item.at, format!("there is no type `{name}`"))
                .help(suggest::advice(name, &Kind::NAMES))),
        };
    }
    Ok(match keys.get("default").map(|default| &default.data) {
        _ if keys.get("options").is_some() => Kind::Choice,
        Some(Data::Bool(_)) => Kind::Flag,
        Some(Data::Integer(_)) => Kind::Int,
        Some(Data::Float(_)) => Kind::Float,
        _ => Kind::Str,
    })
}

fn set(files: &Files, arg: &mut Arg, key: &str, item: &Item) -> Result<(), SpecError> {
    let types = match (key, arg.kind) {
        ("options", Kind::Choice) | ("range", Kind::Int | Kind::Float) => None,
        ("min-length" | "max-length" | "pattern", Kind::Str | Kind::Password) => None,
        ("options", _) => Some("`choice`"),
        ("range", _) => Some("`int` or `float`"),
        ("min-length" | "max-length" | "pattern", _) => Some("`str` or `password`"),
        _ => None,
    };
    if let Some(types) = types {
        let message = format!(
            "`{key}` is not enforced on `{}`, whose type is `{}`",
            arg.long,
            arg.kind.name()
        );
        return Err(files
            .error(item.at, message)
            .help(format!("remove it, or use the type {types}")));
    }
    let length =
        || usize::try_from(files.integer(item)?).map_err(|_| files.expected(item, "0 or more"));
    let text = || files.text(item).map(|text| (!text.is_empty()).then(|| text.to_owned()));
    match key {
        "description" => {
            if let Data::Text(text) = &item.data {
                arg.description = text.clone();
            }
        }
        "options" => arg.options = files.texts(item)?,
        "range" => arg.range = Some(range(files, item)?),
        "min-length" => arg.min_length = Some(length()?),
        "max-length" => arg.max_length = Some(length()?),
        "pattern" => arg.pattern = Some(pattern(files, files.text(item)?, item)?),
        "multiple" => arg.multiple = files.boolean(item)? && arg.kind != Kind::Rest,
        "delimiter" => arg.delimiter = text()?,
        "short" => arg.short = text()?,
        "deprecated" => arg.deprecated = text()?,
        "position" if arg.kind != Kind::Rest => arg.position = Some(files.integer(item)?),
        "env" => arg.variables.append(&mut files.texts(item)?),
        "meta" => arg.marks = marks(Some(item)),
        "include" => {
            let error = files.error(item.at, "an arg cannot include a file".to_owned());
            return Err(error.help("define it under `shared-args`, and `use` it"));
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn pattern(files: &Files, text: &str, item: &Item) -> Result<Pattern, SpecError> {
    Pattern::new(text)
        .map_err(|why| files.error(item.at, format!("cannot use the pattern `{text}`: {why}")))
}

fn range(files: &Files, item: &Item) -> Result<(Value, Value), SpecError> {
    let number = |end: &Item| match end.data {
        Data::Integer(number) => Some(Value::Int(number)),
        Data::Float(number) => Some(Value::Float(number)),
        _ => None,
    };
    if let [low, high] = item.items()
        && let (Some(low), Some(high)) = (number(low), number(high))
        && value::at_most(&low, &high)
    {
        return Ok((low, high));
    }
    Err(files.expected(item, "two numbers, the lower first"))
}

/// What is wrong with the keys taken together, and what to do.
fn contradiction(arg: &Arg) -> Option<(&'static str, &'static str)> {
    Some(match arg.short.as_deref() {
        Some("-h" | "--help") => ("has a `short` that asks for help", "choose another than `-h`"),
        Some(short) if !short.starts_with('-') || short == "--" || short.contains('=') => {
            ("has a `short` that is no option", "write it with its dash, as `-v`")
        }
        Some(_) if arg.position.is_some() || arg.kind == Kind::Rest => {
            ("is positional, so its `short` does nothing", "remove `short`")
        }
        _ if arg.kind == Kind::Choice && arg.options.is_empty() => {
            ("is a choice with no options", "add `options = [\"a\", \"b\"]`")
        }
        _ if arg.kind == Kind::Flag && arg.multiple => {
            ("is a flag, which cannot be `multiple`", "remove `multiple`, or use an `int`")
        }
        _ if arg.delimiter.is_some() && !arg.multiple => {
            ("has a `delimiter`, but holds one value", "add `multiple = true`")
        }
        _ if arg.min_length.unwrap_or(0) > arg.max_length.unwrap_or(usize::MAX) => {
            ("has a `min-length` above its `max-length`", "swap them")
        }
        _ => return None,
    })
}

fn read_default(files: &Files, arg: &Arg, default: &Item) -> Result<Value, SpecError> {
    // A password's default may stand on a line that does not say `default`, and so is not masked.
    let at = if arg.kind == Kind::Password { arg.at } else { default.at };
    let refuse = |why: &str| files.error(at, format!("bad default for `{}`: {why}", arg.long));
    if matches!(default.data, Data::List(_)) && !arg.is_list() {
        return Err(
            refuse("it is a list, but the arg holds one value").help("add `multiple = true`")
        );
    }
    let mut items = Vec::new();
    for item in default.items() {
        let text = match (&item.data, arg.kind) {
            (Data::Text(text), _) => text.clone(),
            (Data::Integer(number), _) => number.to_string(),
            (Data::Float(number), Kind::Int) => number.to_string(),
            (Data::Float(number), _) => Value::Float(*number).to_string(),
            (Data::Bool(value), Kind::Bool | Kind::Flag) => value.to_string(),
            _ => {
                let error = refuse(&format!("it is not of type `{}`", arg.kind.name()));
                return Err(error.help("write it in quotes, as it would be typed"));
            }
        };
        items.push(arg.read(&text).map_err(|broken| refuse(&arg.complaint(&text, broken)))?);
    }
    Ok(if arg.is_list() { Value::List(items) } else { items.remove(0) })
}
