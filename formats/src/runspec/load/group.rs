//! Reads a group, and checks that it names real args.

use super::refuse_near_misses;
use crate::runspec::document::{Files, Item};
use crate::runspec::group::Group;
use crate::runspec::model::{Command, Runnable};
use crate::source::SpecError;
use crate::suggest;

const KEYS: &[&str] =
    &["args", "exclusive", "inclusive", "at-least-one", "exactly-one", "if", "requires"];

pub(super) fn read(files: &Files, item: &Item, depth: usize) -> Result<Group, SpecError> {
    refuse_near_misses(files, item, KEYS)?;
    let mut group = Group { name: item.key.clone(), depth, at: item.at, ..Group::default() };
    for entry in files.table(item)? {
        match entry.key.as_str() {
            "args" => group.members = files.texts(entry)?,
            "exclusive" => group.at_most_one |= files.boolean(entry)?,
            "inclusive" => group.all_or_none = files.boolean(entry)?,
            "at-least-one" => group.at_least_one |= files.boolean(entry)?,
            "exactly-one" if files.boolean(entry)? => {
                (group.at_most_one, group.at_least_one) = (true, true);
            }
            "if" => group.condition = Some(files.text(entry)?.to_owned()),
            "requires" => group.requires = files.texts(entry)?,
            _ => {}
        }
    }
    let counts_members = group.at_most_one || group.all_or_none || group.at_least_one;
    let (fault, help) = if counts_members && group.members.is_empty() {
        ("has a rule, but no members", "add `args = [\"a\", \"b\"]`")
    } else if group.condition.is_some() == group.requires.is_empty() {
        ("has only one of `if` and `requires`", "write both, as `if = \"a\", requires = [\"b\"]`")
    } else {
        return Ok(group);
    };
    Err(files.error(item.at, format!("group `{}` {fault}", item.key)).help(help))
}

/// A group may name an arg that only a command below it declares, but not one that none does.
pub(in crate::runspec) fn check_group_members(
    runnable: &Runnable,
    command: &Command,
) -> Result<(), SpecError> {
    for group in &command.groups {
        for name in group.names() {
            if group.depth == command.path.len() && !is_declared(command, name) {
                let known: Vec<&str> = command.args.iter().map(|arg| arg.name.as_str()).collect();
                let message = format!("group `{}` names `{name}`, which is no arg", group.name);
                return Err(runnable.error(group.at, message).help(suggest::advice(name, &known)));
            }
        }
    }
    for child in &command.commands {
        check_group_members(runnable, child)?;
    }
    Ok(())
}

fn is_declared(command: &Command, name: &str) -> bool {
    command.index_of(name).is_some() || command.commands.iter().any(|it| is_declared(it, name))
}
