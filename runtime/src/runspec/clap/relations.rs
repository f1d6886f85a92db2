//! Which args of a clap command need or exclude which. What clap does not tell is found by parsing.

use clap::error::ErrorKind;
use clap::{Arg, Command};

use super::spelling::{self, Given};
use super::{describe, facts};

/// What a command requires.
#[derive(Default)]
pub(super) struct Relations<'a> {
    pub(super) required: Vec<&'a Arg>,
    /// Sets of which at least one must be given.
    pub(super) alternatives: Vec<Vec<&'a Arg>>,
    /// Each arg with those that it needs.
    pub(super) needs: Vec<(&'a Arg, Vec<&'a Arg>)>,
    /// Each arg that needs others only for some values, with a value for which it does not.
    pub(super) harmless: Vec<(&'a Arg, String)>,
    /// Each arg that needs any one of a group, which no rule of a spec can say, with that group.
    pub(super) needs_one_of: Vec<(&'a Arg, String)>,
}

/// What clap finds missing.
#[derive(Clone, Default, PartialEq)]
struct Missing<'a> {
    args: Vec<&'a Arg>,
    groups: Vec<String>,
}

struct Prober<'a> {
    command: &'a Command,
    parser: Command,
}

impl<'a> Prober<'a> {
    fn new(command: &'a Command) -> Self {
        let parser =
            super::sealed(command).subcommand_required(false).arg_required_else_help(false);
        Self { command, parser }
    }

    /// What is missing when these are given; `None` if they are refused for another reason.
    fn missing(&mut self, given: &[Given<'_>]) -> Option<Missing<'a>> {
        let mut missing = Missing::default();
        match super::parse(&mut self.parser, &spelling::tokens(self.command, given, None, true)?) {
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::MissingRequiredArgument => {
                for line in facts::message(&error).lines().skip(1).map(str::trim) {
                    let is_group =
                        line.starts_with("<-") || (line.starts_with('<') && line.contains('|'));
                    match self.command.get_arguments().find(|arg| facts::shows(line, arg)) {
                        Some(arg) if !is_group => missing.args.push(arg),
                        _ => missing.groups.push(line.to_owned()),
                    }
                }
            }
            Err(_) => return None,
        }
        Some(missing)
    }

    fn is_conflict(&mut self, given: &[Given<'_>]) -> bool {
        let tokens = spelling::tokens(self.command, given, None, true);
        let error = tokens.and_then(|tokens| super::parse(&mut self.parser, &tokens).err());
        error.is_some_and(|error| error.kind() == ErrorKind::ArgumentConflict)
    }

    fn missing_with(&mut self, base: &[Given<'_>], more: Given<'_>) -> Option<Missing<'a>> {
        self.missing(&[base, &[more]].concat())
    }

    /// What goes missing when this is added to any of some command lines, beyond what they lack.
    fn needs(
        &mut self,
        contexts: &[(Vec<Given<'_>>, Missing<'a>)],
        more: &Given<'_>,
    ) -> Missing<'a> {
        let mut needed = Missing::default();
        for (given, before) in
            contexts.iter().filter(|it| !it.0.iter().any(|it| it.arg == more.arg))
        {
            let after = self.missing_with(given, more.clone()).unwrap_or_default();
            for arg in after.args {
                if !before.args.contains(&arg) && !needed.args.contains(&arg) {
                    needed.args.push(arg);
                }
            }
            needed.groups.extend(after.groups.into_iter().filter(|it| !before.groups.contains(it)));
        }
        needed
    }
}

/// The args that are missing from an empty command line, though they are not marked as required.
pub(super) fn implied(command: &Command) -> Vec<&Arg> {
    let mut missing = Prober::new(command).missing(&[]).unwrap_or_default().args;
    missing.retain(|arg| !arg.is_required_set());
    missing
}

/// Each pair of args that may not be given together, once.
pub(super) fn conflicts(command: &Command) -> Vec<[&Arg; 2]> {
    let mut pairs: Vec<[&Arg; 2]> = Vec::new();
    let mut add = |first, second| {
        if first != second && !pairs.contains(&[first, second]) && !pairs.contains(&[second, first])
        {
            pairs.push([first, second]);
        }
    };
    for group in command.get_groups().filter(|&group| !group.clone().is_multiple()) {
        let members = facts::members(command, group);
        for (rank, &first) in members.iter().enumerate() {
            members[rank + 1..].iter().for_each(|&second| add(first, second));
        }
    }
    for arg in command.get_arguments() {
        // For a global arg, clap looks in the commands below too, and panics at a group.
        let local = arg.clone().global(false);
        for other in command.get_arg_conflicts_with(&local) {
            add(arg, other);
        }
    }
    for [first, second] in conflicts_of_groups(command) {
        add(first, second);
    }
    pairs
}

/// The pairs that a group's own `conflicts_with` rules out.
fn conflicts_of_groups(command: &Command) -> Vec<[&Arg; 2]> {
    let mut pairs = Vec::new();
    // Only `Debug` tells that a group has none. If its form changes, this just gets slower.
    for group in command.get_groups().filter(|it| !format!("{it:?}").contains("conflicts: []")) {
        let mut prober = Prober::new(command);
        let args = command.get_arguments().filter(|it| !it.is_exclusive_set());
        let (members, others): (Vec<Given<'_>>, Vec<_>) = args
            .filter_map(Given::sample)
            .partition(|it| group.get_args().any(|id| id == it.arg.get_id()));
        for member in &members {
            for other in &others {
                if prober.is_conflict(&[member.clone(), other.clone()]) {
                    pairs.push([member.arg, other.arg]);
                }
            }
        }
    }
    pairs
}

/// `own` is the args that the command declares.
pub(super) fn find<'a>(command: &'a Command, own: &[&'a Arg]) -> Relations<'a> {
    let mut prober = Prober::new(command);
    let conflicts = conflicts(command);
    let mut relations = Relations::default();
    let is_firm =
        |arg: &&Arg| arg.is_required_set() && !conflicts.iter().any(|pair| pair.contains(arg));
    relations.required = own.iter().copied().filter(is_firm).collect();
    let base: Vec<Given<'_>> =
        relations.required.iter().filter_map(|arg| Given::sample(arg)).collect();
    let at_first = prober.missing(&base).unwrap_or_default();

    let mut effects = Vec::new();
    for arg in command
        .get_arguments()
        .filter(|arg| !is_firm(arg) && !facts::is_built_in(arg) && !arg.is_exclusive_set())
    {
        if let Some(missing) =
            Given::sample(arg).and_then(|given| prober.missing_with(&base, given))
        {
            effects.push((arg, missing));
        }
    }
    for &soft in at_first.args.iter().filter(|arg| !is_firm(arg)) {
        // A later positional can be given only with this one, so it is no alternative.
        let cures = |(arg, missing): &&(&Arg, Missing<'_>)| {
            let are_positional = arg.is_positional() && soft.is_positional();
            *arg == soft || !(are_positional || missing.args.contains(&soft))
        };
        let set: Vec<&Arg> = effects.iter().filter(cures).map(|effect| effect.0).collect();
        if set.len() < 2 {
            relations.required.push(soft);
        } else if !relations.alternatives.contains(&set) {
            relations.alternatives.push(set);
        }
    }
    for group in command.get_groups().filter(|group| group.is_required_set()) {
        relations.alternatives.push(facts::members(command, group));
    }
    // What is missing anyway hides what an arg needs, so each alternative is given in turn.
    let mut contexts = vec![(base.clone(), at_first)];
    for (arg, missing) in
        effects.iter().filter(|it| relations.alternatives.concat().contains(&it.0))
    {
        contexts.push((base.iter().cloned().chain(Given::sample(arg)).collect(), missing.clone()));
    }
    for (arg, _) in effects.into_iter().filter(|effect| own.contains(&effect.0)) {
        relations.add_needs(arg, &mut |given| prober.needs(&contexts, given));
    }
    relations
}

impl<'a> Relations<'a> {
    fn add_needs(&mut self, arg: &'a Arg, needs: &mut dyn FnMut(&Given<'_>) -> Missing<'a>) {
        let needed = Given::sample(arg).map(|given| needs(&given)).unwrap_or_default();
        let (harmless, needy): (Vec<_>, Vec<_>) =
            describe::closed_options(arg).into_iter().partition(|option| {
                needs(&Given { arg, values: vec![option.clone()], by_short: false })
                    == Missing::default()
            });
        if needed == Missing::default() && needy.is_empty() {
            return;
        }
        if let Some(option) = harmless.into_iter().next() {
            return self.harmless.push((arg, option));
        }
        self.needs.push((arg, needed.args));
        self.needs_one_of.extend(needed.groups.into_iter().map(|group| (arg, group)));
        self.needs_one_of.dedup();
    }
}
