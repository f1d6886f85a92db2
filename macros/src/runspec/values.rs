//! The option `values(region = "eu", create.symbols = ["A", "B"])`.

use std::fmt::Write;

use proc_macro::{Delimiter, TokenTree};
use specmill_formats::runspec::Runnable;
use specmill_formats::runspec::smoke::Preset;

use crate::code;
use crate::error::{Error, Result};
use crate::value::{Value, is_punct};

/// The values, each of which names an arg that accepts it.
pub(super) fn read(option: Option<&Value>, runnables: &[Runnable]) -> Result<Vec<Preset>> {
    let Some(option) = option else { return Ok(Vec::new()) };
    let inside = option.group(Delimiter::Parenthesis);
    let entries =
        Value::split(inside.ok_or_else(|| option.expected("`values(name = value, …)`"))?)?;
    let mut presets: Vec<Preset> = Vec::new();
    for entry in &entries {
        let preset = preset(entry)?;
        if presets.iter().any(|earlier| earlier.has_key(&preset.key)) {
            return Err(Error::new(
                entry.span(),
                format!("`{}` is given twice; remove one", preset.key),
            ));
        }
        presets.push(preset);
    }
    let runnables: Vec<&Runnable> = runnables.iter().collect();
    let mut mistakes = None;
    for (index, entry) in entries.iter().enumerate() {
        if let Err(why) = Preset::check(&presets, index, &runnables) {
            Error::new(entry.span(), why).add_to(&mut mistakes);
        }
    }
    mistakes.map_or(Ok(presets), Err)
}

/// The items of an array of each key with its texts.
pub(super) fn code(presets: &[Preset]) -> String {
    let mut items = String::new();
    for Preset { key, texts } in presets {
        let _ = write!(items, "({}, &{texts:?}),", code::string(key));
    }
    items
}

fn preset(entry: &Value) -> Result<Preset> {
    let mut sides = entry.trees().splitn(2, |token| is_punct(token, '=')).map(Value::new);
    let (Some(Some(name)), Some(Some(value))) = (sides.next(), sides.next()) else {
        return Err(entry.expected("`name = value`"));
    };
    let key = name.string().unwrap_or_else(|_| spelling(&name).replace("r#", ""));
    let items = if value.group(Delimiter::Bracket).is_some() { value.list()? } else { vec![value] };
    Ok(Preset { key, texts: items.iter().map(text).collect::<Result<_>>()? })
}

/// A value as it would be typed.
fn text(value: &Value) -> Result<String> {
    let spelling = spelling(value);
    if value.boolean().is_ok() || spelling.replace('_', "").parse::<f64>().is_ok() {
        return Ok(spelling.replace('_', ""));
    }
    value
        .string()
        .map_err(|_| value.expected("a string, a number, `true`, `false`, or a list of them"))
}

fn spelling(value: &Value) -> String {
    value.trees().iter().map(TokenTree::to_string).collect()
}
