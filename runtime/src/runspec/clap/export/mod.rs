//! Writes a spec from a clap command.

mod arg;
mod groups;

use std::fmt::Write;

use clap::{Arg, ArgAction, Command};
use specmill_formats::runspec::write::{key, string};
use specmill_formats::runspec::{marks, name_fault, same_name};

use super::{facts, relations};

const HEADER: &str = "\
# Written from a clap command by `specmill::runspec::from_clap`.
# Each `meta.clap` lists what the program does there that this format cannot say.
";

/// The text of a `runspec.toml` for a clap command.
///
/// What the format cannot say, such as a counted flag, is listed under `meta.clap` where it
/// applies. Types, ranges and requirements are found by parsing, so value parsers are called.
///
/// ```
/// use clap::{Arg, Command};
///
/// let command = Command::new("greet").arg(Arg::new("name").long("name").required(true));
/// let spec = specmill::runspec::from_clap(&command);
/// assert!(spec.ends_with("[greet.args]\nname = { type = \"str\", required = true }\n"));
/// ```
#[must_use]
pub fn from_clap(command: &Command) -> String {
    let mut command = command.clone();
    command.build();
    let mut text = HEADER.to_owned();
    write_command(&mut text, &key(command.get_name()), &command, None, Scope::default());
    text
}

/// An arg that has been written, and that the commands below inherit.
#[derive(Clone)]
struct Written<'a> {
    arg: &'a Arg,
    name: String,
    short: Option<String>,
    /// Whether it was declared by the command being written.
    is_own: bool,
    /// Whether the commands below cannot be given it, and would be held to it.
    stays_here: bool,
}

#[derive(Clone)]
struct WrittenGroup {
    name: String,
    /// The args that it names; none once it has been replaced.
    members: Vec<String>,
    stays_here: bool,
}

/// What is in force at a command.
#[derive(Clone, Default)]
struct Scope<'a> {
    args: Vec<Written<'a>>,
    groups: Vec<WrittenGroup>,
    positions: usize,
}

impl Scope<'_> {
    /// The name in the spec of an arg of the current command.
    fn name_of(&self, arg: &Arg) -> Option<&str> {
        let is_it = |it: &&Written<'_>| {
            it.arg.get_id() == arg.get_id() && (it.is_own || it.arg.is_global_set())
        };
        self.args.iter().rev().find(is_it).map(|written| written.name.as_str())
    }

    /// A name for an arg, or `None` if the format cannot have its spelling.
    fn name_for(&self, arg: &Arg, own: &[&Arg]) -> Option<String> {
        let clashes = |name: &str| {
            self.args.iter().any(|it| same_name(&it.name, name) && (it.name != name || it.is_own))
        };
        if let Some(long) = arg.get_long() {
            return (name_fault(long).is_none() && !clashes(long)).then(|| long.to_owned());
        }
        // There is one `rest` in force, so a deeper one must replace it.
        if let Some(rest) = self.args.iter().find(|it| arg.is_last_set() && it.arg.is_last_set()) {
            return Some(rest.name.clone());
        }
        let mut name = arg.get_id().as_str().to_lowercase().replace(['_', '=', ' '], "-");
        if name_fault(&name).is_some() {
            name.insert_str(0, "arg-");
        }
        while self.args.iter().any(|it| same_name(&it.name, &name))
            || own.iter().any(|it| it.get_long().is_some_and(|long| same_name(long, &name)))
        {
            name.push_str("-arg");
        }
        Some(name)
    }
}

fn write_command<'a>(
    text: &mut String,
    header: &str,
    command: &'a Command,
    parent: Option<&Command>,
    mut scope: Scope<'a>,
) {
    let mut own = facts::own_args(command, parent);
    // Positionals take their ranks in clap's order, whatever the order of their declarations.
    own.sort_by_key(|arg| (!arg.is_positional(), arg.get_index()));
    let relations = relations::find(command, &own);
    let has_commands = facts::commands(command).next().is_some();
    let mut notes = command_notes(command, has_commands);
    let (mut args, mut groups) = leave_behind(&mut scope, &own);

    for &arg in &own {
        let Some(name) = scope.name_for(arg, &own) else {
            notes.push(note(marks::ALSO, &facts::spelling(arg)));
            continue;
        };
        scope.args.retain(|earlier| earlier.name != name);
        let is_free = |short: &String| {
            short != "-h" && !scope.args.iter().any(|it| it.short.as_ref() == Some(short))
        };
        let short = facts::short(arg).filter(is_free);
        if short.is_none() && arg.get_long().is_none() && !arg.is_positional() {
            notes.push(note(marks::ALSO, &facts::spelling(arg)));
            continue;
        }
        let is_lifted = command.is_subcommand_negates_reqs_set()
            && (arg.is_positional() || relations.required.contains(&arg));
        let stays_here = is_lifted || (facts::is_variadic(arg) && !arg.is_last_set());
        let written = Written { arg, name, short, is_own: true, stays_here };
        scope.positions += usize::from(arg.is_positional());
        args += &arg::line(&written, scope.positions, has_commands, &relations);
        scope.args.push(written);
    }
    groups += &groups::lines(command, &own, &relations, &mut scope);

    let _ = writeln!(text, "\n[{header}]");
    if let Some(about) = command.get_about() {
        let _ = writeln!(text, "description = {}", string(&about.to_string()));
    }
    if has_commands && command.is_subcommand_required_set() {
        text.push_str("require-command = true\n");
    }
    if !notes.is_empty() {
        let _ = writeln!(text, "meta.clap = {}", list(&notes));
    }
    for (section, lines) in [("args", args), ("groups", groups)] {
        if !lines.is_empty() {
            let _ = write!(text, "\n[{header}.{section}]\n{lines}");
        }
    }
    for child in facts::commands(command) {
        let header = format!("{header}.commands.{}", key(child.get_name()));
        write_command(text, &header, child, Some(command), scope.clone());
    }
}

/// Lines that replace the parent's args and groups which do not hold here with ones that do nothing.
fn leave_behind(scope: &mut Scope<'_>, own: &[&Arg]) -> (String, String) {
    let (mut args, mut groups, mut gone) = (String::new(), String::new(), Vec::new());
    for written in &mut scope.args {
        let is_replaced = own.iter().any(|arg| arg.get_long() == Some(&written.name));
        written.is_own = false;
        if is_replaced || written.stays_here {
            gone.push(written.name.clone());
        }
        if std::mem::take(&mut written.stays_here) && !is_replaced {
            written.short = None;
            let absent = list(&[marks::ABSENT]);
            let _ = writeln!(
                args,
                "{} = {{ required = false, meta.clap = {absent} }}",
                key(&written.name)
            );
        }
    }
    for group in &mut scope.groups {
        if group.members.iter().any(|name| group.stays_here || gone.contains(name)) {
            group.members.clear();
            let _ = writeln!(groups, "{} = {{}}", key(&group.name));
        }
    }
    (args, groups)
}

fn command_notes(command: &Command, has_commands: bool) -> Vec<String> {
    let mut notes: Vec<String> =
        facts::command_aliases(command).iter().map(|it| note(marks::ALSO, it)).collect();
    let has_version =
        command.get_arguments().any(|arg| matches!(arg.get_action(), ArgAction::Version));
    let requires_command = has_commands && command.is_subcommand_required_set();
    for (applies, remark) in [
        (command.is_hide_set(), marks::HIDDEN),
        (command.is_arg_required_else_help_set() && !requires_command, marks::NEEDS_ARGUMENT),
        (has_version, "version: a flag prints it"),
        (command.is_args_conflicts_with_subcommands_set(), marks::ARGS_OR_COMMAND),
        (command.is_allow_missing_positional_set(), marks::SKIPS_POSITIONAL),
    ] {
        notes.extend(applies.then(|| remark.to_owned()));
    }
    notes
}

fn note(mark: &str, remark: &str) -> String {
    format!("{mark}: {remark}")
}

/// A TOML array of strings.
fn list(items: &[impl AsRef<str>]) -> String {
    format!("[{}]", items.iter().map(|item| string(item.as_ref())).collect::<Vec<_>>().join(", "))
}
