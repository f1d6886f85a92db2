//! Finds, for a command and its args in the spec, what stands for them in clap.

use specmill_formats::runspec::{Arg, Command, Kind, Runnable, same_name};

use super::facts;
use crate::Failure;

/// One command on both sides.
pub(super) struct Pair<'a> {
    pub(super) runnable: &'a Runnable,
    pub(super) command: &'a Command,
    /// Clap's commands from the root to this one.
    pub(super) levels: Vec<&'a clap::Command>,
}

impl<'a> Pair<'a> {
    pub(super) fn new(
        root: &'a clap::Command,
        runnable: &'a Runnable,
        command: &'a Command,
    ) -> Result<Self, Failure> {
        let mut levels = vec![root];
        for name in &command.path {
            let child = levels[levels.len() - 1].find_subcommand(name).ok_or_else(|| {
                Failure::new(format!(
                    "clap has no command `{name}` for `{}`",
                    runnable.title(command)
                ))
            })?;
            levels.push(child);
        }
        Ok(Self { runnable, command, levels })
    }

    pub(super) fn depth(&self) -> usize {
        self.command.path.len()
    }

    pub(super) fn leaf(&self) -> &'a clap::Command {
        self.levels[self.depth()]
    }

    pub(super) fn own_args(&self) -> Vec<&'a clap::Arg> {
        facts::own_args(self.leaf(), self.levels.iter().rev().nth(1).copied())
    }

    /// Clap's arg and the level at which to give it. A global one goes last, unless it is in a
    /// group, which clap checks only among the args that are given at the group's own level.
    pub(super) fn locate(&self, arg: &Arg) -> Option<(usize, &'a clap::Arg)> {
        let (first, found) = (arg.depth..=self.depth())
            .find_map(|level| Some((level, self.find(self.levels[level], level, arg)?)))?;
        let groups = self.command.groups.iter();
        let naming = groups.filter(|group| group.names().any(|name| same_name(name, &arg.name)));
        let level = naming.map(|group| group.depth).max().unwrap_or(self.depth()).max(first);
        let copy = facts::copy_in(self.levels[level], found).filter(|_| found.is_global_set());
        Some(copy.map_or((first, found), |copy| (level, copy)))
    }

    /// The arg in force that one of this command's args in clap stands for.
    pub(super) fn in_spec(&self, theirs: &clap::Arg) -> Option<&'a Arg> {
        self.command.args.iter().map(|arg| &**arg).find(|arg| {
            self.locate(arg).is_some_and(|(level, found)| {
                found.get_id() == theirs.get_id()
                    && (level == self.depth() || found.is_global_set())
            })
        })
    }

    /// Clap's arg in one command, which is at this level.
    pub(super) fn find(
        &self,
        holder: &'a clap::Command,
        level: usize,
        arg: &Arg,
    ) -> Option<&'a clap::Arg> {
        let is_long = |long: &str| long == arg.name || long == arg.name.replace('-', "_");
        let by_long = || holder.get_arguments().find(|it| it.get_long().is_some_and(is_long));
        let by_id = || holder.get_positionals().find(|it| is_named(it, arg));
        if arg.kind == Kind::Rest {
            let last = holder.get_positionals().find(|it| it.is_last_set());
            let trailing = || {
                facts::slots(holder)
                    .pop()
                    .filter(|it| self.is_spare(it, level) && facts::is_variadic(it))
            };
            return last.or_else(by_id).or_else(trailing);
        }
        if arg.position.is_some() {
            let by_rank = || {
                facts::slots(holder)
                    .get(self.rank(arg))
                    .copied()
                    .filter(|it| self.is_spare(it, level))
            };
            let by_rank = || by_rank().filter(|_| level == arg.depth);
            return by_id().or_else(by_rank).or_else(by_long);
        }
        let by_alias = || holder.get_arguments().find(|it| facts::aliases(it).contains(&arg.long));
        let by_short = || {
            let mut longless = holder.get_arguments().filter(|it| it.get_long().is_none());
            longless.find(|it| arg.short.is_some() && facts::short(it) == arg.short)
        };
        by_long().or_else(by_alias).or_else(by_short)
    }

    /// The place of a positional among those that its command declares.
    pub(super) fn rank(&self, arg: &Arg) -> usize {
        let slots = self.command.slots.iter().map(|&slot| &self.command.args[slot]);
        slots.filter(|it| it.depth == arg.depth && it.position < arg.position).count()
    }

    /// Nobody types a positional's name, so the two sides may differ in it.
    fn is_spare(&self, positional: &clap::Arg, level: usize) -> bool {
        let mut ours =
            self.command.args.iter().filter(|arg| arg.position.is_some() && arg.depth == level);
        !ours.any(|arg| is_named(positional, arg))
    }
}

fn is_named(positional: &clap::Arg, arg: &Arg) -> bool {
    same_name(&positional.get_id().as_str().to_lowercase(), &arg.name.to_lowercase())
}
