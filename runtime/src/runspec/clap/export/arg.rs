//! The line of one arg.

use clap::{Arg, ArgAction};
use specmill_formats::runspec::write::{key, string};
use specmill_formats::runspec::{Kind, Value, marks};

use super::{Written, list, note};
use crate::runspec::clap::describe::{self, Values};
use crate::runspec::clap::facts;
use crate::runspec::clap::relations::Relations;

pub(super) fn line(
    written: &Written<'_>,
    position: usize,
    has_commands: bool,
    relations: &Relations<'_>,
) -> String {
    let arg = written.arg;
    let values = describe::values(arg);
    let is_rest = values.kind == Kind::Rest;
    let mut notes = notes(written, has_commands);
    let mut keys = vec![format!("type = {}", string(values.kind.name()))];
    if arg.is_positional() && !is_rest {
        keys.push(format!("position = {position}"));
    }
    keys.extend(written.short.as_ref().map(|short| format!("short = {}", string(short))));
    let is_required = relations.required.contains(&arg);
    match default(arg, &values) {
        _ if is_required && is_rest => notes.push(marks::REQUIRED.to_owned()),
        _ if is_required => keys.push("required = true".to_owned()),
        Some(default) => keys.push(format!("default = {default}")),
        None if is_rest => {}
        None => keys.push("required = false".to_owned()),
    }
    if !facts::defaults(arg).is_empty() && (is_required || default(arg, &values).is_none()) {
        notes.push(marks::OWN_DEFAULT.to_owned());
    }
    if values.kind == Kind::Choice {
        keys.push(format!("options = {}", list(&facts::options(arg))));
    }
    keys.extend(values.range.map(|(low, high)| format!("range = [{low}, {high}]")));
    if facts::is_list(arg) && !is_rest {
        keys.push("multiple = true".to_owned());
        keys.extend(
            arg.get_value_delimiter().map(|it| format!("delimiter = {}", string(&it.to_string()))),
        );
    }
    keys.extend(arg.get_env().map(|name| format!("env = {}", string(&name.to_string_lossy()))));
    keys.extend(arg.get_help().map(|help| format!("description = {}", string(&help.to_string()))));

    for (_, group) in relations.needs_one_of.iter().filter(|entry| entry.0 == arg) {
        notes.push(note(marks::NEEDS_ONE_OF, group));
    }
    if let Some((_, value)) = relations.harmless.iter().find(|entry| entry.0 == arg) {
        notes.extend(["needs-others: for some values".to_owned(), note(marks::SAMPLE, value)]);
    } else if values.is_choosy {
        notes.push("own-parser".to_owned());
        notes.push(
            describe::sample(arg).map_or(marks::UNTRIED.to_owned(), |it| note(marks::SAMPLE, &it)),
        );
    }
    if !notes.is_empty() {
        keys.push(format!("meta.clap = {}", list(&notes)));
    }
    format!("{} = {{ {} }}\n", key(&written.name), keys.join(", "))
}

/// The default in TOML, unless there is none, it is hidden, or the spec would refuse it.
fn default(arg: &Arg, values: &Values) -> Option<String> {
    if values.kind == Kind::Flag {
        return Some("false".to_owned());
    }
    let item = |text: &String| match values.kind {
        Kind::Int => {
            let (low, high) = values.range.unwrap_or((i64::MIN, i64::MAX));
            text.parse()
                .ok()
                .filter(|number| (low..=high).contains(number))
                .map(|it: i64| it.to_string())
        }
        Kind::Float => text.parse().ok().map(|number| Value::Float(number).to_string()),
        Kind::Bool => text.parse().ok().map(|value: bool| value.to_string()),
        Kind::Choice if !facts::options(arg).contains(text) => None,
        _ => Some(string(text)),
    };
    let items: Vec<String> = facts::defaults(arg).iter().map(item).collect::<Option<_>>()?;
    match &items[..] {
        _ if items.is_empty()
            || arg.is_hide_default_value_set()
            || arg.is_hide_env_values_set() =>
        {
            None
        }
        _ if facts::is_list(arg) || values.kind == Kind::Rest => {
            Some(format!("[{}]", items.join(", ")))
        }
        [only] => Some(only.clone()),
        _ => None,
    }
}

fn notes(written: &Written<'_>, has_commands: bool) -> Vec<String> {
    let arg = written.arg;
    let mut spellings = facts::aliases(arg);
    spellings.extend(facts::short(arg).filter(|_| written.short.is_none()));
    let mut notes: Vec<String> = spellings.iter().map(|it| note(marks::ALSO, it)).collect();
    let options = arg.get_possible_values();
    let hides_options =
        arg.is_hide_possible_values_set() || options.iter().any(|it| it.is_hide_set());
    let (fewest, most) = facts::value_count(arg);
    let is_named = !arg.is_positional();
    for (applies, remark) in [
        (has_commands && !arg.is_global_set(), marks::PARENT_ONLY),
        (is_named && arg.get_long().is_none(), marks::SHORT_ONLY),
        (arg.is_hide_set() || arg.is_hide_long_help_set(), marks::HIDDEN),
        (hides_options && !options.is_empty(), marks::HIDDEN_OPTIONS),
        (!facts::option_aliases(arg).is_empty(), marks::OPTION_ALIASES),
        (arg.is_ignore_case_set(), "ignores-case"),
        (matches!(arg.get_action(), ArgAction::Count), "counted"),
        (facts::is_variadic(arg) && !arg.is_last_set(), "variadic"),
        (is_named && fewest == 0 && most > 0, "optional-value"),
        (is_named && most > 1, marks::SEVERAL_VALUES),
        (arg.is_require_equals_set(), marks::NEEDS_EQUALS),
        (arg.is_allow_hyphen_values_set() || arg.is_allow_negative_numbers_set(), "dashed-values"),
        (arg.is_exclusive_set(), marks::ALONE),
    ] {
        notes.extend(applies.then(|| remark.to_owned()));
    }
    let shown = arg
        .get_value_names()
        .and_then(<[_]>::first)
        .map_or(arg.get_id().as_str(), |it| it.as_str());
    if !is_named && shown.to_lowercase().replace('_', "-") != written.name {
        notes.push(note(marks::SHOWN_AS, shown));
    }
    notes
}
