//! Builds a runnable from its table, and refuses what could not work as it is written.

mod arg;
mod group;
mod identity;

use std::sync::Arc;

use super::document::{Data, Files, Item};
use super::model::{Arg, Command, Kind, Runnable, same_name};
use super::spec::Spec;
use super::value::Value;
use crate::source::SpecError;

pub use arg::name_fault;
pub(super) use group::check_group_members;

/// The most args, and the most groups, that may be in force at one command.
const MOST_IN_FORCE: usize = 1000;
const MOST_COMMANDS: usize = 20_000;

const NODE_KEYS: &[&str] = &[
    "args",
    "groups",
    "commands",
    "require-command",
    "shared-args",
    "include",
    "run_as",
    "enforce_run_as",
    "runspec_env",
];

pub(super) fn runnable(spec: &Spec, node: &Item, debug: bool) -> Result<Runnable, SpecError> {
    let files = &*spec.files;
    let config = spec.config.as_ref();
    let setting = |key: &str| node.get(key).or_else(|| config?.get(key));
    let mut loader = Loader {
        files,
        runnable: &node.key,
        autonomy: "confirm".to_owned(),
        debug,
        shared: Vec::new(),
        passwords: Vec::new(),
        commands: 0,
    };
    if let Some(config) = config {
        refuse_near_misses(files, config, &NODE_KEYS[4..])?;
        loader.share(config)?;
        if config.get("autonomy-default").is_some() {
            loader.autonomy = config.prose("autonomy-default");
        }
        if let Some(logging) = config.get("logging") {
            loader.debug = logging.get("enabled").map_or(Ok(true), |item| files.boolean(item))?;
        }
    }
    Ok(Runnable {
        name: node.key.clone(),
        root: loader.command(node, None)?,
        env_file: match setting("runspec_env") {
            Some(item) => Some(files.text(item)?.to_owned()),
            None => None,
        },
        identity: identity::read(files, setting("run_as"), setting("enforce_run_as"))?,
        passwords: loader.passwords,
        files: Arc::clone(&spec.files),
    })
}

struct Loader<'a> {
    files: &'a Files,
    runnable: &'a str,
    autonomy: String,
    debug: bool,
    /// The definitions that `use` can name here, the nearest last.
    shared: Vec<&'a Item>,
    passwords: Vec<Arc<Arg>>,
    commands: usize,
}

impl<'a> Loader<'a> {
    fn share(&mut self, node: &'a Item) -> Result<(), SpecError> {
        for definition in self.section(node, "shared-args")? {
            if let Some(nested) = definition.get("use") {
                let message = "a shared arg cannot `use` another".to_owned();
                return Err(self.files.error(nested.at, message).help("write its keys out"));
            }
            self.shared.push(definition);
        }
        Ok(())
    }

    fn section(&self, node: &'a Item, key: &str) -> Result<&'a [Item], SpecError> {
        node.get(key).map_or(Ok(&[]), |section| self.files.table(section))
    }

    fn command(&mut self, node: &'a Item, parent: Option<&Command>) -> Result<Command, SpecError> {
        let files = self.files;
        files.table(node)?;
        refuse_near_misses(files, node, NODE_KEYS)?;
        let mut command = described(node, &self.autonomy);
        if let Some(parent) = parent {
            if node.key.starts_with('-') {
                let message = format!("`{}` would be read as an arg, never as a command", node.key);
                return Err(files.error(node.at, message).help("drop the dash"));
            }
            command.path = parent.path.clone();
            command.path.push(node.key.clone());
            command.args = parent.args.clone();
            command.groups = parent.groups.clone();
        }
        let (args, groups) = (self.section(node, "args")?, self.section(node, "groups")?);
        self.commands += 1;
        if (command.args.len() + args.len()).max(command.groups.len() + groups.len())
            > MOST_IN_FORCE
            || self.commands > MOST_COMMANDS
        {
            let message = format!(
                "this is past the limit of {MOST_COMMANDS} commands, each with {MOST_IN_FORCE} args \
                 and {MOST_IN_FORCE} groups"
            );
            return Err(files.error(node.at, message));
        }
        let outer_shared = self.shared.len();
        self.share(node)?;
        self.add_args(&mut command, args)?;
        for item in groups {
            let group = Arc::new(group::read(files, item, command.path.len())?);
            match command.groups.iter().position(|earlier| earlier.name == group.name) {
                Some(index) => command.groups[index] = group,
                None => command.groups.push(group),
            }
        }
        for child in self.section(node, "commands")? {
            command.ranks.insert(child.key.clone(), command.commands.len());
            let child = self.command(child, Some(&command))?;
            command.commands.push(child);
        }
        self.shared.truncate(outer_shared);
        if let Some(item) = node.get("require-command") {
            command.requires_command = files.boolean(item)?;
            if command.requires_command && command.commands.is_empty() {
                let message = format!("`{}` requires a command, but has none", node.key);
                return Err(files
                    .error(item.at, message)
                    .help("add `commands`, or remove this key"));
            }
        }
        Ok(command)
    }

    fn add_args(&mut self, command: &mut Command, items: &[Item]) -> Result<(), SpecError> {
        let depth = command.path.len();
        for item in items {
            let arg = Arc::new(arg::read(self.files, item, &self.shared, self.runnable, depth)?);
            if arg.kind == Kind::Password {
                self.passwords.push(Arc::clone(&arg));
            }
            match command.args.iter().position(|earlier| earlier.name == arg.name) {
                Some(index) => command.args[index] = arg,
                None => command.args.push(arg),
            }
        }
        if depth == 0 && self.debug && !command.args.iter().any(|arg| arg.name == "debug") {
            command.args.push(Arc::new(Arg {
                kind: Kind::Flag,
                default: Some(Value::Bool(false)),
                description: "Show debugging output".to_owned(),
                implicit: true,
                at: command.at,
                ..Arg::named("debug", self.runnable)
            }));
        }
        for (index, arg) in command.args.iter().enumerate() {
            if arg.position.is_some() {
                let before = |&slot: &usize| command.args[slot].position < arg.position;
                command.slots.insert(command.slots.partition_point(before), index);
            }
            if arg.depth < depth {
                continue;
            }
            for (other_index, other) in command.args.iter().enumerate() {
                if (other_index < index || other.depth < depth)
                    && let Some(clash) = clash(other, arg)
                {
                    let message = format!("`{}` and `{}` {clash}", other.long, arg.long);
                    let help = match other.depth < depth {
                        true => "change one; a command inherits the args of those above it",
                        false => "change one",
                    };
                    return Err(self.files.error(arg.at, message).help(help));
                }
            }
        }
        Ok(())
    }
}

fn clash(first: &Arg, second: &Arg) -> Option<String> {
    for (one, other) in [(first, second), (second, first)] {
        if let Some(short) = &one.short
            && other.is_spelt(short)
        {
            return Some(format!("are both spelt `{short}`"));
        }
    }
    match (first.position, second.position) {
        (Some(left), Some(right)) if left == right => Some(format!("both have position {left}")),
        _ if matches!((first.kind, second.kind), (Kind::Rest, Kind::Rest)) => {
            Some("are both of type `rest`".to_owned())
        }
        _ if same_name(&first.name, &second.name) => Some("differ only in `-` and `_`".to_owned()),
        _ => None,
    }
}

/// A command with the keys that only help shows.
fn described(node: &Item, default_autonomy: &str) -> Command {
    let mut command = Command {
        at: node.at,
        description: node.prose("description"),
        autonomy: node.prose("autonomy"),
        autonomy_reason: node.prose("autonomy-reason"),
        marks: marks(node.get("meta")),
        ..Command::default()
    };
    if command.autonomy.is_empty() {
        command.autonomy = default_autonomy.to_owned();
    }
    for example in node.get("examples").map_or(&[][..], Item::items) {
        let key = if example.get("cmd").is_some() { "cmd" } else { "command" };
        command.examples.push(match &example.data {
            Data::Text(line) => (line.clone(), String::new()),
            _ => (example.prose(key), example.prose("description")),
        });
    }
    command
}

fn marks(meta: Option<&Item>) -> Vec<String> {
    let mut marks = Vec::new();
    for item in meta.and_then(|meta| meta.get("clap")).map_or(&[][..], Item::items) {
        if let Data::Text(mark) = &item.data {
            marks.push(mark.clone());
        }
    }
    marks
}

/// Unknown keys are allowed, but one that is nearly a known key is a rule that silently does nothing.
fn refuse_near_misses(files: &Files, table: &Item, known: &[&str]) -> Result<(), SpecError> {
    for entry in table.entries() {
        if matches!(entry.key.as_str(), "description" | "autonomy" | "output" | "meta")
            || known.contains(&entry.key.as_str())
        {
            continue;
        }
        let key = entry.key.to_ascii_lowercase();
        for name in known {
            let is_typo = name.len() > 6
                && name.len().abs_diff(key.len()) <= 1
                && crate::suggest::distance(name, &key) <= 1;
            if is_typo || same_name(name, &key) {
                let message = format!("the key `{}` does nothing", entry.key);
                return Err(files.error(entry.at, message).help(format!("write `{name}`")));
            }
        }
    }
    Ok(())
}
