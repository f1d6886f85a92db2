//! Which args of a clap command need which. Clap does not tell, so it is found by parsing.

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
    /// The args that need any one of a group, which no rule of a spec can say.
    pub(super) unsayable: Vec<&'a Arg>,
}

/// What clap finds missing.
#[derive(Default)]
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

    fn missing_with(&mut self, base: &[Given<'_>], more: Given<'_>) -> Option<Missing<'a>> {
        self.missing(&[base, &[more]].concat())
    }
}

/// The args that are missing from an empty command line, though they are not marked as required.
pub(super) fn implied(command: &Command) -> Vec<&Arg> {
    let mut missing = Prober::new(command).missing(&[]).unwrap_or_default().args;
    missing.retain(|arg| !arg.is_required_set());
    missing
}

/// `own` is the args that the command declares.
pub(super) fn find<'a>(command: &'a Command, own: &[&'a Arg]) -> Relations<'a> {
    let mut prober = Prober::new(command);
    let conflicts = facts::conflicts(command);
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
            *arg == soft
                || (!missing.args.contains(&soft) && !(arg.is_positional() && soft.is_positional()))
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
    for (arg, missing) in effects.into_iter().filter(|effect| own.contains(&effect.0)) {
        let news = |missing: Missing<'a>| {
            let args: Vec<&Arg> =
                missing.args.into_iter().filter(|it| !at_first.args.contains(it)).collect();
            (args, missing.groups.iter().any(|group| !at_first.groups.contains(group)))
        };
        let (needed, needs_a_group) = news(missing);
        if needed.is_empty() && !needs_a_group {
            continue;
        }
        let harmless = describe::closed_options(arg).into_iter().find(|option| {
            let given = Given { arg, values: vec![option.clone()], by_short: false };
            prober.missing_with(&base, given).is_some_and(|it| news(it) == (Vec::new(), false))
        });
        match harmless {
            Some(option) => relations.harmless.push((arg, option)),
            None if needs_a_group => relations.unsayable.push(arg),
            None => relations.needs.push((arg, needed)),
        }
    }
    relations
}
