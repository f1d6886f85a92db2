//! The lines of one command's groups.

use std::fmt::Write;

use clap::{Arg, Command};
use specmill_formats::runspec::write::{key, string};

use super::{Scope, WrittenGroup, list};
use crate::runspec::clap::facts;
use crate::runspec::clap::relations::{self, Relations};

pub(super) fn lines(
    command: &Command,
    own: &[&Arg],
    relations: &Relations<'_>,
    scope: &mut Scope<'_>,
) -> String {
    // An arg that the spec leaves out takes its rules with it.
    let names = |args: &[&Arg]| -> Vec<String> {
        args.iter().filter_map(|arg| scope.name_of(arg)).map(str::to_owned).collect()
    };
    let mut exclusive: Vec<Vec<&Arg>> = Vec::new();
    for group in command.get_groups().filter(|&group| !group.clone().is_multiple()) {
        exclusive.push(facts::members(command, group));
    }
    for pair in relations::conflicts(command) {
        if !exclusive.iter().any(|set| pair.iter().all(|arg| set.contains(arg))) {
            exclusive.push(pair.to_vec());
        }
    }
    exclusive.retain(|set| set.iter().any(|arg| own.contains(arg)));

    let mut groups = Vec::new();
    let mut add = |rule: &str, members: Vec<String>| {
        groups.push((
            members.join("-or-"),
            format!("{rule} = true, args = {}", list(&members)),
            members,
        ));
    };
    let is_same = |left: &[&Arg], right: &[&Arg]| {
        left.len() == right.len() && left.iter().all(|it| right.contains(it))
    };
    for set in relations.alternatives.iter().filter(|set| names(set).len() == set.len()) {
        add(
            if exclusive.iter().any(|it| is_same(it, set)) {
                "exactly-one"
            } else {
                "at-least-one"
            },
            names(set),
        );
        exclusive.retain(|it| !is_same(it, set));
    }
    for members in exclusive.iter().map(|set| names(set)).filter(|members| members.len() > 1) {
        add("exclusive", members);
    }
    for (arg, needed) in &relations.needs {
        if let (Some(name), needed @ [_, ..]) = (scope.name_of(arg), &names(needed)[..]) {
            let rule = format!("if = {}, requires = {}", string(name), list(needed));
            groups.push((format!("{name}-needs"), rule, [needed, &[name.to_owned()]].concat()));
        }
    }

    let mut lines = String::new();
    for (mut name, rule, members) in groups {
        while scope.groups.iter().any(|group| group.name == name) {
            name.push_str("-too");
        }
        let _ = writeln!(lines, "{} = {{ {rule} }}", key(&name));
        scope.groups.push(WrittenGroup {
            name,
            members,
            stays_here: command.is_subcommand_negates_reqs_set(),
        });
    }
    lines
}
