//! A runnable, its commands and their args, after includes, shared args and inference.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::document::{At, Files};
use super::group::Group;
use super::identity::Identity;
use super::pattern::Pattern;
use super::value::Value;
use crate::source::{Place, SpecError};
use crate::suggest;

/// Up to this many args, a search is quicker than building an index.
const FEW_ARGS: usize = 32;

/// One program of a spec.
pub struct Runnable {
    /// The name of its table.
    pub name: String,
    /// The program when it is given no command.
    pub root: Command,
    /// The env file that the spec names.
    pub env_file: Option<String>,
    /// Who may run it.
    pub identity: Identity,
    /// The passwords of all its commands.
    pub(super) passwords: Vec<Arc<Arg>>,
    pub(super) files: Arc<Files>,
}

impl Runnable {
    /// The root and every command: parents first, depth first, in declaration order.
    pub fn commands(&self) -> Vec<&Command> {
        let (mut all, mut pending) = (Vec::new(), vec![&self.root]);
        while let Some(command) = pending.pop() {
            all.push(command);
            for child in command.commands.iter().rev() {
                pending.push(child);
            }
        }
        all
    }

    /// The command at a path, or why there is none.
    pub fn command(&self, path: &[&str]) -> Result<&Command, String> {
        let mut command = &self.root;
        for name in path {
            command = command.child(name).ok_or_else(|| {
                let known: Vec<&str> = command.commands.iter().map(Command::name).collect();
                let advice = suggest::advice(name, &known);
                format!("`{}` has no command `{name}`; {advice}", self.title(command))
            })?;
        }
        Ok(command)
    }

    /// A command as it is typed: the runnable's name, then the path.
    pub fn title(&self, command: &Command) -> String {
        let mut title = self.name.clone();
        for name in &command.path {
            title.push(' ');
            title.push_str(name);
        }
        title
    }

    /// A place in the spec, with any password on its line masked.
    pub fn place(&self, at: At) -> Place {
        self.files.place(at)
    }

    /// A fault at a place in the spec.
    pub fn error(&self, at: At, message: String) -> SpecError {
        self.files.error(at, message)
    }
}

/// A runnable's root, or one of its commands.
#[derive(Default)]
pub struct Command {
    /// The commands that lead here; empty at the root.
    pub path: Vec<String>,
    /// The args in force, inherited ones first.
    pub args: Vec<Arc<Arg>>,
    /// The groups in force.
    pub groups: Vec<Arc<Group>>,
    /// The commands below this one.
    pub commands: Vec<Command>,
    /// Whether one of those must be given.
    pub requires_command: bool,
    /// The list `meta.clap`: what the program does that the format cannot say.
    pub marks: Vec<String>,
    /// Where it is declared.
    pub at: At,
    /// The index of each of `commands`, by name.
    pub(super) ranks: HashMap<String, usize>,
    /// The index of each of `args`, by each of its spellings. Built on first use.
    pub(super) spellings: OnceLock<HashMap<String, usize>>,
    pub(super) description: String,
    pub(super) autonomy: String,
    pub(super) autonomy_reason: String,
    /// Command lines, each with what it does.
    pub(super) examples: Vec<(String, String)>,
    /// The indices in `args` of the positionals, in the order in which they are filled.
    pub slots: Vec<usize>,
}

impl Command {
    /// The last word of the path; empty at the root.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// The command of this name, directly below.
    pub fn child(&self, name: &str) -> Option<&Command> {
        Some(&self.commands[*self.ranks.get(name)?])
    }

    /// Whether this command declares the arg itself.
    pub fn declares(&self, arg: &Arg) -> bool {
        arg.depth == self.path.len() && !arg.implicit
    }

    /// The args that this command declares itself.
    pub fn own_args(&self) -> Vec<&Arg> {
        self.args.iter().map(|arg| &**arg).filter(|arg| self.declares(arg)).collect()
    }

    /// The index in `args` of the arg with this name, taking `-` and `_` alike.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        if self.args.len() <= FEW_ARGS {
            return self.args.iter().position(|arg| same_name(&arg.name, name));
        }
        let index = *self.spellings().get(&["--", &name.replace('-', "_")].concat())?;
        same_name(&self.args[index].name, name).then_some(index)
    }

    /// The index in `args` of the arg that a token spells.
    pub(super) fn spelt(&self, token: &str) -> Option<usize> {
        if self.args.len() <= FEW_ARGS {
            return self.args.iter().position(|arg| arg.is_spelt(token));
        }
        self.spellings().get(token).copied().filter(|&index| self.args[index].is_spelt(token))
    }

    fn spellings(&self) -> &HashMap<String, usize> {
        self.spellings.get_or_init(|| {
            let mut spellings = HashMap::new();
            for (index, arg) in self.args.iter().enumerate() {
                for spelling in arg.short.iter().chain([&arg.long, &arg.snake_long]) {
                    spellings.insert(spelling.clone(), index);
                }
            }
            spellings
        })
    }
}

/// The `type` of an arg.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Any text.
    #[default]
    Str,
    /// Text that is never taken by name from the command line, and never shown.
    Password,
    /// A whole number.
    Int,
    /// A floating-point number.
    Float,
    /// True or false, written as a value.
    Bool,
    /// True when it is named.
    Flag,
    /// One of the arg's options.
    Choice,
    /// A path, made absolute.
    Path,
    /// The tokens after `--`.
    Rest,
}

impl Kind {
    pub(super) const ALL: [Self; 9] = {
        use Kind::*;
        [Str, Password, Int, Float, Bool, Flag, Choice, Path, Rest]
    };
    pub(super) const NAMES: [&str; 9] =
        ["str", "password", "int", "float", "bool", "flag", "choice", "path", "rest"];

    /// The name that a spec gives it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// An arg, with its type and whether it is required inferred where the spec leaves them out.
#[derive(Default)]
#[non_exhaustive]
pub struct Arg {
    /// The name as declared, without dashes in front.
    pub name: String,
    /// Its `type`.
    pub kind: Kind,
    /// Whether it must have a value. A default is one.
    pub required: bool,
    /// Its default. A path is as the spec wrote it.
    pub default: Option<Value>,
    /// What a `choice` may be.
    pub options: Vec<String>,
    /// The lowest and highest value of a number.
    pub range: Option<(Value, Value)>,
    /// The fewest characters of a text.
    pub min_length: Option<usize>,
    /// The most characters of a text.
    pub max_length: Option<usize>,
    /// What the whole of a text must match.
    pub pattern: Option<Pattern>,
    /// Whether the value is a list.
    pub multiple: bool,
    /// What separates the items of a list within one token.
    pub delimiter: Option<String>,
    /// The short spelling, dash included.
    pub short: Option<String>,
    /// Its rank among the positionals, if it is one.
    pub position: Option<i64>,
    /// The variables that it is read from: the automatic one, then those of `env`.
    pub variables: Vec<String>,
    /// The warning that its use gives.
    pub deprecated: Option<String>,
    /// What help says of it.
    pub description: String,
    /// The list `meta.clap`: what the program does that the format cannot say.
    pub marks: Vec<String>,
    /// The length of the path of the command that declares it.
    #[doc(hidden)]
    pub depth: usize,
    /// Whether this is the `debug` flag that no spec has to declare.
    #[doc(hidden)]
    pub implicit: bool,
    #[doc(hidden)]
    pub at: At,
    /// `--name`.
    #[doc(hidden)]
    pub long: String,
    /// `--name` with `_` for each `-` of the name.
    pub(super) snake_long: String,
}

impl Arg {
    /// Whether a parse fails unless the command line or the environment gives it.
    pub fn must_be_given(&self) -> bool {
        self.required && self.default.is_none()
    }

    pub(super) fn named(name: &str, runnable: &str) -> Self {
        let snake = name.replace('-', "_");
        let variable = ["RUNSPEC_", &runnable.replace('-', "_"), "_ARG_", &snake].concat();
        Self {
            name: name.to_owned(),
            long: ["--", name].concat(),
            snake_long: ["--", &snake].concat(),
            variables: vec![variable.to_uppercase()],
            ..Self::default()
        }
    }

    /// Whether a token gives this arg. A `rest` has a name, but cannot be given by it.
    pub(super) fn is_spelt(&self, token: &str) -> bool {
        self.is_named(token) && !matches!(self.kind, Kind::Rest)
    }

    pub(super) fn is_named(&self, token: &str) -> bool {
        token == self.long.as_str()
            || token == self.snake_long.as_str()
            || matches!(&self.short, Some(short) if token == short.as_str())
    }
}

impl fmt::Debug for Arg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.long, self.traits())
    }
}

/// Whether two names are equal when `-` and `_` are taken alike.
pub fn same_name(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    if left.len() != right.len() {
        return false;
    }
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b && !matches!((*a, *b), (b'-', b'_') | (b'_', b'-')) {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    true
}
