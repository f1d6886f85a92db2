//! What one of the spec and clap has, and the other lacks.

use specmill_formats::runspec::smoke::Aspect;
use specmill_formats::runspec::{Arg, Kind, Value, marks, same_name};

use super::counterpart::Pair;
use super::{describe, facts, relations};
use crate::Failure;

pub(super) fn compare(pair: &Pair<'_>, aspect: Aspect) -> Result<(), Failure> {
    let mut drift = Drift(Vec::new());
    let title = pair.runnable.title(pair.command);
    let subject = match aspect {
        Aspect::Commands => {
            drift.commands(pair);
            format!("the commands of `{title}`")
        }
        Aspect::ExtraArgs => {
            drift.extra_args(pair);
            drift.redeclared_args(pair);
            format!("the args of `{title}`")
        }
        Aspect::Conflicts => {
            drift.conflicts(pair);
            format!("the conflicts of `{title}`")
        }
        Aspect::Arg(index) => {
            let arg = &pair.command.args[index];
            drift.arg_in(pair, pair.leaf(), pair.depth(), arg);
            format!("`{}` of `{title}`", arg.long)
        }
    };
    if drift.0.is_empty() {
        return Ok(());
    }
    drift.0.dedup();
    let failure =
        Failure::new(format!("clap and the spec differ on {subject}:\n- {}", drift.0.join("\n- ")));
    Err(failure
        .help("change one of the two; `specmill::runspec::from_clap` writes clap's side as a spec"))
}

/// The differences found, in words.
struct Drift(Vec<String>);

impl Drift {
    fn sets<A: AsRef<str>, B: AsRef<str>>(&mut self, what: &str, ours: &[A], theirs: &[B]) {
        let ours: Vec<&str> = ours.iter().map(A::as_ref).collect();
        let theirs: Vec<&str> = theirs.iter().map(B::as_ref).collect();
        for (side, has, other, lacks) in
            [("the spec", &ours, "clap", &theirs), ("clap", &theirs, "the spec", &ours)]
        {
            for name in has.iter().filter(|name| !lacks.contains(name)) {
                self.0.push(format!("{side} has {what} `{name}`, and {other} does not"));
            }
        }
    }

    fn fact(&mut self, what: &str, ours: bool, theirs: bool) {
        if ours != theirs {
            let (side, other) = if ours { ("the spec", "clap") } else { ("clap", "the spec") };
            self.0.push(format!("it {what} in {side}, but not in {other}"));
        }
    }

    /// Something of clap's that the format cannot say, and that a mark must own up to.
    fn unmarked(&mut self, what: &str, holds: bool, written: &[String], mark: &str) {
        if holds && !marks::has(written, mark) {
            self.0.push(format!("clap {what} (if that is meant, add `meta.clap = [\"{mark}\"]`)"));
        }
    }

    fn commands(&mut self, pair: &Pair<'_>) {
        let (command, leaf) = (pair.command, pair.leaf());
        let mut ours: Vec<&str> = command.commands.iter().map(|child| child.name()).collect();
        let theirs: Vec<&str> = facts::commands(leaf).map(clap::Command::get_name).collect();
        // The spec may list an alias, or clap's own `help`, as a command.
        ours.retain(|name| theirs.contains(name) || leaf.find_subcommand(name).is_none());
        self.sets("the command", &ours, &theirs);
        let path: Vec<&str> = command.path.iter().map(String::as_str).collect();
        let mut aliases = facts::command_aliases(leaf);
        let parent = path.split_last().and_then(|(_, above)| pair.runnable.command(above).ok());
        aliases.retain(|alias| parent.is_none_or(|parent| parent.child(alias).is_none()));
        let mut known = marks::remarks(&command.marks, marks::ALSO);
        known.retain(|it| !it.starts_with('-'));
        self.sets("the alias", &known, &aliases);
        let needs_something = command.requires_command && leaf.is_arg_required_else_help_set();
        self.fact(
            "requires a command",
            command.requires_command,
            leaf.is_subcommand_required_set() || needs_something,
        );
        let takes_either = leaf.is_args_conflicts_with_subcommands_set()
            && !theirs.is_empty()
            && !command.args.is_empty();
        self.unmarked(
            "refuses a command after an arg",
            takes_either,
            &command.marks,
            marks::ARGS_OR_COMMAND,
        );
    }

    fn extra_args(&mut self, pair: &Pair<'_>) {
        let extra = pair.own_args().into_iter().filter(|theirs| pair.in_spec(theirs).is_none());
        let mut known = marks::remarks(&pair.command.marks, marks::ALSO);
        known.retain(|it| it.starts_with('-'));
        self.sets("the arg", &known, &extra.map(facts::spelling).collect::<Vec<_>>());
        let skips = pair.leaf().is_allow_missing_positional_set();
        self.unmarked("may skip a positional", skips, &pair.command.marks, marks::SKIPS_POSITIONAL);
    }

    /// The args that the spec inherits, and that clap declares here in another way than above.
    fn redeclared_args(&mut self, pair: &Pair<'_>) {
        let Some(above) = pair.depth().checked_sub(1) else { return };
        for arg in pair.command.args.iter().filter(|arg| arg.depth <= above) {
            if let Some(global) = pair.find(pair.levels[above], above, arg)
                && global.is_global_set()
                && let Some(theirs) = pair.leaf().get_arguments().find(|it| *it == global)
                && !facts::are_alike(global, theirs)
            {
                let mut drift = Self(Vec::new());
                drift.arg(pair, pair.leaf(), arg, theirs);
                let line = |why| format!("clap declares `{}` anew here: {why}", arg.long);
                self.0.extend(drift.0.iter().map(line));
            }
        }
    }

    /// The other way round, a group that clap lacks, is found by the group's own trials.
    fn conflicts(&mut self, pair: &Pair<'_>) {
        let own = pair.own_args();
        for theirs in relations::conflicts(pair.leaf()) {
            let [Some(first), Some(second)] = theirs.map(|arg| pair.in_spec(arg)) else { continue };
            let is_excluded = pair.command.groups.iter().any(|group| {
                let has = |arg: &Arg| group.members.iter().any(|name| same_name(name, &arg.name));
                group.at_most_one && has(first) && has(second)
            });
            if !is_excluded && theirs.iter().any(|arg| own.contains(arg)) {
                let (first, second) = (&first.long, &second.long);
                self.0
                    .push(format!("clap refuses `{first}` with `{second}`, and the spec does not"));
            }
        }
    }

    /// Where a command is required, each one below may declare the arg in place of their parent.
    fn arg_in<'a>(&mut self, pair: &Pair<'a>, holder: &'a clap::Command, level: usize, arg: &Arg) {
        let has_it = |child| pair.find(child, level + 1, arg).is_some();
        match pair.find(holder, level, arg) {
            Some(theirs) => self.arg(pair, holder, arg, theirs),
            None if arg.kind == Kind::Password => {}
            None if holder.is_subcommand_required_set() && facts::commands(holder).any(has_it) => {
                facts::commands(holder).for_each(|child| self.arg_in(pair, child, level + 1, arg));
            }
            None => {
                self.0.push(format!("the spec has it, and clap's `{}` does not", holder.get_name()))
            }
        }
    }

    fn arg(&mut self, pair: &Pair<'_>, holder: &clap::Command, arg: &Arg, theirs: &clap::Arg) {
        let marked = |mark| marks::has(&arg.marks, mark);
        self.spellings(pair, arg, theirs);
        let is_positional = arg.position.is_some() || arg.kind == Kind::Rest;
        self.fact("is positional", is_positional, theirs.is_positional());
        let rank = facts::slots(holder).iter().position(|slot| *slot == theirs);
        if let (Some(_), Some(rank), true) = (arg.position, rank, std::ptr::eq(holder, pair.leaf()))
            && rank != pair.rank(arg)
        {
            self.0.push(format!(
                "it is positional {} in the spec, but {} in clap",
                pair.rank(arg) + 1,
                rank + 1
            ));
        }
        self.fact("takes a value", arg.kind != Kind::Flag, !facts::is_flag(theirs));
        self.restrictions(arg, theirs);
        // Clap lifts a requirement where something conflicts with it: that is a group.
        let is_one_of = pair.command.groups.iter().any(|group| {
            group.at_least_one && group.members.iter().any(|name| same_name(name, &arg.name))
        });
        if arg.kind == Kind::Rest {
            let is_required = theirs.is_required_set() && !is_one_of && !arg.required;
            self.unmarked("requires it", is_required, &arg.marks, marks::REQUIRED);
        } else {
            self.fact("is a list", arg.multiple, facts::is_list(theirs));
            // What clap requires through another arg is shown by the trial that leaves it out.
            if !is_one_of && (theirs.is_required_set() || !describe::may_be_implied(holder)) {
                self.fact("is required", arg.must_be_given(), theirs.is_required_set());
            }
            self.values(arg, theirs);
        }
        let variable = theirs.get_env().map(|name| name.to_string_lossy());
        if !variable.as_ref().is_some_and(|name| arg.variables.iter().any(|ours| ours == name)) {
            self.sets("the variable", &arg.variables[1..], variable.as_slice());
        }
        // A required arg or a positional cannot be global in clap.
        if facts::commands(holder).next().is_some() && !is_positional && !arg.must_be_given() {
            let is_global = theirs.is_global_set();
            self.fact("is accepted after a command", !marked(marks::PARENT_ONLY), is_global);
            if !is_global && !marked(marks::PARENT_ONLY) {
                self.0.push(format!(
                    "(make it `global`, or add `meta.clap = [\"{}\"]`)",
                    marks::PARENT_ONLY
                ));
            }
        }
    }

    /// Trials are spelt as clap wants them, so they miss where it refuses the spec's spelling.
    fn restrictions(&mut self, arg: &Arg, theirs: &clap::Arg) {
        let needs_several = !theirs.is_positional() && facts::value_count(theirs).0 > 1;
        for (what, holds, mark) in [
            ("refuses it beside any other arg", theirs.is_exclusive_set(), marks::ALONE),
            ("takes its value only after `=`", theirs.is_require_equals_set(), marks::NEEDS_EQUALS),
            ("needs several values at once", needs_several, marks::SEVERAL_VALUES),
        ] {
            self.unmarked(what, holds, &arg.marks, mark);
        }
    }

    fn spellings(&mut self, pair: &Pair<'_>, arg: &Arg, theirs: &clap::Arg) {
        if theirs.is_positional() {
            return;
        }
        let mut ours = marks::remarks(&arg.marks, marks::ALSO);
        ours.extend(arg.short.as_deref());
        let mut spellings = facts::aliases(theirs);
        spellings.extend(facts::short(theirs));
        spellings.extend(theirs.get_long().map(|long| format!("--{long}")));
        let is_ours = |long: &String| same_name(long, &arg.long);
        if arg.kind == Kind::Password {
            if ours.is_empty() {
                let (long, also) = (facts::spelling(theirs), marks::ALSO);
                self.0.push(format!(
                    "clap takes this password on the command line (to allow that, add `meta.clap = [\"{also}: {long}\"]`)"
                ));
            }
        } else if !marks::has(&arg.marks, marks::SHORT_ONLY) && !spellings.iter().any(is_ours) {
            ours.push(&arg.long);
        }
        ours.retain(|it| !spellings.iter().any(|spelling| spelling == it && is_ours(spelling)));
        // The spec may list an alias as an arg of its own.
        spellings.retain(|it| {
            !is_ours(it)
                && (ours.contains(&it.as_str())
                    || !it.starts_with("--")
                    || pair.command.index_of(&it[2..]).is_none())
        });
        self.sets("the spelling", &ours, &spellings);
    }

    fn values(&mut self, arg: &Arg, theirs: &clap::Arg) {
        let marked = |mark| marks::has(&arg.marks, mark);
        let mut options = describe::closed_options(theirs);
        if !options.is_empty() {
            let is_due =
                |alias: &String| arg.options.contains(alias) || !marked(marks::OPTION_ALIASES);
            options.extend(facts::option_aliases(theirs).into_iter().filter(is_due));
        }
        if arg.kind != Kind::Bool && !(options.is_empty() && marked(marks::CHECKED_LATER)) {
            self.sets("the choice", &arg.options, &options);
        }
        // A range that the spec has is tried at both ends.
        if arg.kind == Kind::Int
            && arg.range.is_none()
            && let Some((low, high)) = describe::narrowed_range(theirs)
        {
            self.0.push(format!("clap has the range `[{low}, {high}]`, and the spec does not"));
        }
        let delimiter = theirs.get_value_delimiter().map(String::from);
        if arg.multiple {
            self.sets("the delimiter", arg.delimiter.as_slice(), delimiter.as_slice());
        }
        let ours = arg.default.as_ref().map_or(&[][..], Value::items);
        let defaults = facts::defaults(theirs);
        let is_same = match arg.kind {
            Kind::Flag => ours != [Value::Bool(true)] || theirs.get_default_values() == ["true"],
            _ => {
                let mut pairs = ours.iter().zip(&defaults);
                ours.len() == defaults.len()
                    && pairs.all(|(ours, text)| arg.read(text).as_ref() == Ok(ours))
            }
        };
        if !is_same && !marked(marks::OWN_DEFAULT) {
            let is_secret = arg.kind == Kind::Password || theirs.is_hide_default_value_set();
            let show = |items: Vec<String>| match &items[..] {
                [] => "none".to_owned(),
                _ if is_secret => "hidden".to_owned(),
                _ => format!("`{}`", items.join(", ")),
            };
            let (ours, theirs) =
                (show(ours.iter().map(Value::to_string).collect()), show(defaults));
            self.0.push(format!("its default is {ours} in the spec, but {theirs} in clap"));
        }
    }
}
