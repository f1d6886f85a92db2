//! What a built clap command says of itself, in the terms of a spec.

use clap::{Arg, ArgAction, Command};

/// What `also` calls the commands that a program passes on to other programs.
pub(super) const ANY_COMMAND: &str = "<any command>";

/// Whether clap answers this arg itself, as it does `--help` and `--version`.
pub(super) fn is_built_in(arg: &Arg) -> bool {
    use ArgAction::{Help, HelpLong, HelpShort, Version};
    matches!(arg.get_action(), Help | HelpShort | HelpLong | Version)
}

/// The commands below this one, without the `help` that clap adds.
pub(super) fn commands(command: &Command) -> impl Iterator<Item = &Command> {
    let adds_help = !command.is_disable_help_subcommand_set();
    command.get_subcommands().filter(move |child| !(adds_help && child.get_name() == "help"))
}

/// The copy of a global arg that another command has.
pub(super) fn copy_in<'a>(command: &'a Command, global: &Arg) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| {
        arg.get_id() == global.get_id()
            && arg.is_global_set()
            && arg.get_long() == global.get_long()
    })
}

/// Whether two args look the same to a user. A command may declare a global one anew.
pub(super) fn are_alike(first: &Arg, second: &Arg) -> bool {
    let spellings = |arg| (spelling(arg), short(arg), aliases(arg));
    let values = |arg| (value_count(arg), is_list(arg), options(arg), defaults(arg));
    spellings(first) == spellings(second)
        && values(first) == values(second)
        && first.is_required_set() == second.is_required_set()
        && first.get_env() == second.get_env()
}

/// The args that a command declares, without those that it has from its parent or from clap.
pub(super) fn own_args<'a>(command: &'a Command, parent: Option<&Command>) -> Vec<&'a Arg> {
    let is_inherited = |arg: &Arg| {
        arg.is_global_set()
            && parent.and_then(|it| copy_in(it, arg)).is_some_and(|it| are_alike(it, arg))
    };
    command.get_arguments().filter(|arg| !is_built_in(arg) && !is_inherited(arg)).collect()
}

/// The positionals before `--`, in order.
pub(super) fn slots(command: &Command) -> Vec<&Arg> {
    let mut slots: Vec<&Arg> = command.get_positionals().filter(|arg| !arg.is_last_set()).collect();
    slots.sort_by_key(|arg| arg.get_index());
    slots
}

/// The fewest and the most values that one use of the arg takes.
pub(super) fn value_count(arg: &Arg) -> (usize, usize) {
    arg.get_num_args().map_or((1, 1), |range| (range.min_values(), range.max_values()))
}

pub(super) fn is_flag(arg: &Arg) -> bool {
    value_count(arg).1 == 0
}

pub(super) fn is_list(arg: &Arg) -> bool {
    !is_flag(arg)
        && (matches!(arg.get_action(), ArgAction::Append)
            || value_count(arg).1 > 1
            || arg.get_value_delimiter().is_some())
}

/// Whether a positional takes any number of tokens.
pub(super) fn is_variadic(arg: &Arg) -> bool {
    arg.is_positional() && (matches!(arg.get_action(), ArgAction::Append) || value_count(arg).1 > 1)
}

pub(super) fn short(arg: &Arg) -> Option<String> {
    arg.get_short().map(|letter| format!("-{letter}"))
}

/// `--long`, or else `-s`, or else `<name>`.
pub(super) fn spelling(arg: &Arg) -> String {
    let long = arg.get_long().map(|long| format!("--{long}"));
    long.or_else(|| short(arg)).unwrap_or_else(|| format!("<{}>", arg.get_id()))
}

pub(super) fn aliases(arg: &Arg) -> Vec<String> {
    let longs = arg.get_all_aliases().unwrap_or_default().into_iter().map(|it| format!("--{it}"));
    let shorts =
        arg.get_all_short_aliases().unwrap_or_default().into_iter().map(|it| format!("-{it}"));
    longs.chain(shorts).collect()
}

/// The other ways to reach a command, and to reach those below it.
pub(super) fn command_aliases(command: &Command) -> Vec<String> {
    let mut aliases: Vec<String> = command.get_all_aliases().map(str::to_owned).collect();
    aliases.extend(command.get_long_flag().map(|long| format!("as --{long}")));
    aliases.extend(command.get_short_flag().map(|letter| format!("as -{letter}")));
    aliases.extend(command.is_allow_external_subcommands_set().then(|| ANY_COMMAND.to_owned()));
    aliases
}

pub(super) fn options(arg: &Arg) -> Vec<String> {
    arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect()
}

pub(super) fn option_aliases(arg: &Arg) -> Vec<String> {
    let options = arg.get_possible_values();
    options.iter().flat_map(|it| it.get_name_and_aliases().skip(1)).map(str::to_owned).collect()
}

/// The items of the default; none for a flag.
pub(super) fn defaults(arg: &Arg) -> Vec<String> {
    let defaults = if is_flag(arg) { &[] } else { arg.get_default_values() };
    defaults.iter().flat_map(|default| pieces(arg, &default.to_string_lossy())).collect()
}

/// The values that clap makes of one token.
pub(super) fn pieces(arg: &Arg, token: &str) -> Vec<String> {
    match arg.get_value_delimiter() {
        Some(delimiter) => token.split(delimiter).map(str::to_owned).collect(),
        None => vec![token.to_owned()],
    }
}

pub(super) fn members<'a>(command: &'a Command, group: &clap::ArgGroup) -> Vec<&'a Arg> {
    command.get_arguments().filter(|arg| group.get_args().any(|id| id == arg.get_id())).collect()
}

/// An error's message, without the usage, which names every required arg.
pub(super) fn message(error: &clap::Error) -> String {
    let text = error.to_string();
    let end =
        ["\n\nUsage:", "\n\nFor more information"].iter().filter_map(|tail| text.find(tail)).min();
    text[..end.unwrap_or(text.len())].trim_start_matches("error: ").to_owned()
}

/// The args or groups of args that a message shows, each on its own line or in quotes.
pub(super) fn cited(message: &str) -> impl Iterator<Item = &str> {
    let listed = message.lines().filter(|line| line.starts_with("  ")).map(str::trim);
    listed.chain(message.lines().take(1).flat_map(|line| line.split('\'')))
}

/// Whether a citation, such as `--zone <ZONE>` or `<--json|FILE>`, shows this arg.
pub(super) fn shows(citation: &str, arg: &Arg) -> bool {
    let name = match arg.get_value_names() {
        _ if !arg.is_positional() => spelling(arg),
        Some([first, ..]) => first.to_string(),
        _ => arg.get_id().to_string(),
    };
    let is_delimiter = |character| " =<>[].".contains(character);
    let starts_with_name = |text: &str| {
        let rest =
            text.trim_start_matches(['<', '[']).strip_prefix(name.trim_start_matches(['<', '[']));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(is_delimiter))
    };
    starts_with_name(citation) || citation.split('|').any(starts_with_name)
}
