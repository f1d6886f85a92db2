//! Args that clap may require and that the spec is known not to: a `rest`, one that it leaves out,
//! one that a deeper arg of the same name replaces, and a member of a `needs-one-of` group.

use specmill_formats::runspec::smoke::Trial;
use specmill_formats::runspec::{Kind, marks};

use super::counterpart::Pair;
use super::facts;
use super::spelling::Given;

/// Adds one such arg that clap's message asks for, and says whether there was one.
pub(super) fn supply<'a>(
    pair: &Pair<'a>,
    trial: &Trial,
    levels: &mut [Vec<Given<'a>>],
    message: &str,
) -> bool {
    let is_cited = |theirs| facts::cited(message).any(|citation| facts::shows(citation, theirs));
    for (level, given) in levels.iter_mut().enumerate().rev() {
        for theirs in pair.levels[level].get_arguments().filter(|&it| is_cited(it)) {
            if !given.iter().any(|it| it.arg == theirs)
                && (is_needed(pair, trial, level, theirs) || is_left_out(pair, level, theirs))
                && let Some(sample) = Given::sample(theirs)
            {
                given.push(sample);
                return true;
            }
        }
    }
    false
}

fn is_needed(pair: &Pair<'_>, trial: &Trial, level: usize, theirs: &clap::Arg) -> bool {
    let args = trial.settings.iter().map(|setting| &pair.command.args[setting.index]);
    args.filter(|arg| arg.depth == level)
        .flat_map(|arg| marks::remarks(&arg.marks, marks::NEEDS_ONE_OF))
        .any(|group| facts::shows(group, theirs))
}

fn is_left_out(pair: &Pair<'_>, level: usize, theirs: &clap::Arg) -> bool {
    let path: Vec<&str> = pair.command.path[..level].iter().map(String::as_str).collect();
    let Ok(ours) = pair.runnable.command(&path) else { return false };
    let matching =
        ours.args.iter().filter(|arg| pair.find(pair.levels[level], level, arg) == Some(theirs));
    match matching.max_by_key(|arg| arg.depth) {
        None => {
            marks::remarks(&ours.marks, marks::ALSO).contains(&facts::spelling(theirs).as_str())
        }
        Some(arg) => {
            let in_force = pair.command.index_of(&arg.name).map(|index| &pair.command.args[index]);
            arg.kind == Kind::Rest || in_force.is_some_and(|it| it.depth > level)
        }
    }
}
