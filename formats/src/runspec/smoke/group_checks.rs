//! The checks of one group: each of its rules is broken, with all else in order.

use super::check::Unmade;
use super::plan::{Plan, impossible};
use super::trial::{Expect, Trial};
use crate::runspec::error::ErrorKind;
use crate::runspec::group::Breach;

/// How many of the members after it each member of an exclusive group is given with. That is every
/// pair of a real group, and keeps the checks of a huge one linear.
const MOST_PARTNERS: usize = 16;

impl Plan<'_> {
    pub(super) fn group_checks(&mut self, index: usize) {
        let command = self.command;
        let group = &*command.groups[index];
        let in_force = |names: &[String]| -> Vec<usize> {
            names.iter().filter_map(|name| command.index_of(name)).collect()
        };
        let members = in_force(&group.members);
        if group.at_least_one {
            let trial = self.breaking(index, &[], &members, |it| matches!(it, Breach::NoneGiven));
            self.add_group_check(index, "none", trial);
        }
        for (rank, &member) in members.iter().enumerate() {
            let partners = if group.at_most_one { &members[rank + 1..] } else { &[] };
            for &other in partners.iter().take(MOST_PARTNERS) {
                let (name, other_name) = (&command.args[member].name, &command.args[other].name);
                let trial = self.breaking(index, &[member, other], &[], |it| {
                    matches!(it, Breach::Conflict(..))
                });
                self.add_group_check(index, &format!("{name} with {other_name}"), trial);
            }
            if group.all_or_none && members.len() > 1 {
                let others: Vec<usize> =
                    members.iter().copied().filter(|&it| it != member).collect();
                self.lacking(index, &others, member, "without");
            }
        }
        if let Some(condition) = group.condition.as_ref().and_then(|name| command.index_of(name)) {
            let needed = in_force(&group.requires);
            for &lacking in &needed {
                let mut given: Vec<usize> =
                    needed.iter().copied().filter(|&it| it != lacking).collect();
                given.push(condition);
                self.lacking(index, &given, lacking, "requires");
            }
        }
    }

    fn lacking(&mut self, index: usize, given: &[usize], lacking: usize, what: &str) {
        let trial = self.breaking(index, given, &[lacking], |it| matches!(it, Breach::Lacking(..)));
        self.add_group_check(index, &format!("{what} {}", self.command.args[lacking].name), trial);
    }

    /// An invocation that breaks only this group, and that in the intended way.
    fn breaking(
        &self,
        index: usize,
        pinned: &[usize],
        barred: &[usize],
        is_intended: fn(&Breach<'_>) -> bool,
    ) -> Result<Trial, Unmade> {
        let group = &self.command.groups[index];
        let given = self.choose(pinned, barred, Some(index))?;
        let is_given = |name: &str| self.command.index_of(name).is_some_and(|index| given[index]);
        if barred.iter().any(|&barred| given[barred])
            || !group.breach(&is_given).is_some_and(|breach| is_intended(&breach))
        {
            return Err(impossible("this rule cannot be broken alone".to_owned()));
        }
        let expect = Expect::Refused(ErrorKind::Group, vec![group.name.clone()]);
        Ok(Trial { group: Some(index), ..Trial::of(self.settings(given)?, expect) })
    }

    fn add_group_check(&mut self, index: usize, what: &str, trial: Result<Trial, Unmade>) {
        let group = &self.command.groups[index];
        let label = format!("-> group {}: {what}", group.name);
        self.add(&label, &format!("group {} {what}", group.name), group.at, trial);
    }
}
