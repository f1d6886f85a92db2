//! Chooses which args to give so that a command's groups hold.

use crate::runspec::group::Breach;
use crate::runspec::model::Command;

/// The choices that are tried before giving up. The problem is as hard as any, real ones are not.
const MOST_TRIES: usize = 5000;

/// Why no choice was found.
pub(super) enum Stuck {
    Impossible,
    TooHard,
}

pub(super) struct Solver<'a> {
    pub(super) command: &'a Command,
    /// The args that may not be added, by index.
    pub(super) barred: &'a [usize],
    /// The index of a group that is not to be kept.
    pub(super) exempt: Option<usize>,
}

impl Solver<'_> {
    /// Adds to `given` as little as the groups ask for.
    pub(super) fn complete(&self, given: Vec<bool>) -> Result<Vec<bool>, Stuck> {
        let mut pending = vec![given];
        for _ in 0..MOST_TRIES {
            let given = pending.pop().ok_or(Stuck::Impossible)?;
            let Some(remedies) = self.remedies(&given) else { return Ok(given) };
            for remedy in remedies.iter().rev() {
                let mut more = given.clone();
                remedy.iter().for_each(|&index| more[index] = true);
                pending.push(more);
            }
        }
        Err(Stuck::TooHard)
    }

    /// If a group is broken, the sets of args of which one must be added. Adding never ends a
    /// conflict, so the group with the fewest remedies is taken first.
    fn remedies(&self, given: &[bool]) -> Option<Vec<Vec<usize>>> {
        let is_given = |name: &str| self.command.index_of(name).is_some_and(|index| given[index]);
        let addable =
            |name: &str| self.command.index_of(name).filter(|it| !self.barred.contains(it));
        let mut fewest: Option<Vec<Vec<usize>>> = None;
        for (index, group) in self.command.groups.iter().enumerate() {
            let remedies: Vec<Vec<usize>> = match group.breach(&is_given) {
                _ if self.exempt == Some(index) => continue,
                None => continue,
                Some(Breach::Conflict(..)) => return Some(Vec::new()),
                Some(Breach::Lacking(_, absent)) => {
                    Vec::from_iter(absent.into_iter().map(addable).collect::<Option<_>>())
                }
                Some(Breach::NoneGiven) => {
                    group.members.iter().filter_map(|name| Some(vec![addable(name)?])).collect()
                }
            };
            if fewest.as_ref().is_none_or(|fewest| remedies.len() < fewest.len()) {
                fewest = Some(remedies);
            }
        }
        fewest
    }
}
