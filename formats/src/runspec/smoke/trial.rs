//! An invocation to try: what is given, and what must come of it.

use std::sync::Arc;

use crate::runspec::error::ErrorKind;
use crate::runspec::marks;
use crate::runspec::model::{Arg, Command, Kind};

/// An invocation, apart from how a parser wants it spelt, and its expected result.
#[derive(Clone)]
pub struct Trial {
    /// The args that are given, in declaration order.
    pub settings: Vec<Setting>,
    /// A token that is added after them.
    pub extra: Option<&'static str>,
    /// The index of the arg that is being tried.
    pub subject: Option<usize>,
    /// The index of the group that is broken on purpose.
    pub group: Option<usize>,
    /// What must happen.
    pub expect: Expect,
}

/// One arg of an invocation.
#[derive(Clone)]
pub struct Setting {
    /// The index of the arg among those in force.
    pub index: usize,
    /// Its value, or the items of its list.
    pub texts: Arc<Vec<String>>,
    /// How it is given.
    pub way: Way,
}

/// How an arg is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// By position if it can be, else by its long name.
    Usual,
    /// By its short.
    Short,
    /// All items in one token, with the delimiter between.
    Joined,
    /// In its variable with this index.
    Variable(usize),
}

/// What must come of an invocation.
#[derive(Clone)]
pub enum Expect {
    /// The command's help.
    Help,
    /// The values that were given.
    Accepted,
    /// An error of this kind about exactly these args, groups or tokens.
    Refused(ErrorKind, Vec<String>),
}

/// A command line and its environment.
pub struct Invocation {
    /// The tokens after the program's name.
    pub argv: Vec<String>,
    /// The variables that are set.
    pub variables: Vec<(String, String)>,
}

impl Setting {
    /// Whether this is a flag that is set by naming it.
    pub fn is_bare_flag(&self, arg: &Arg) -> bool {
        matches!(arg.kind, Kind::Flag) && self.texts[0] == "true"
    }

    fn spell(&self, arg: &Arg, argv: &mut Vec<String>) {
        let name = match &arg.short {
            Some(short) if self.way == Way::Short || marks::has(&arg.marks, marks::SHORT_ONLY) => {
                short
            }
            _ => &arg.long,
        };
        match (self.way, &arg.delimiter) {
            (Way::Joined, Some(delimiter)) => {
                argv.extend([name.clone(), self.texts.join(delimiter)])
            }
            _ if self.is_bare_flag(arg) => argv.push(name.clone()),
            _ => {
                for text in self.texts.iter() {
                    if matches!(arg.kind, Kind::Flag) || !stands_alone(arg, text) {
                        argv.push([&arg.long, "=", text].concat());
                    } else {
                        argv.push(name.clone());
                        argv.push(text.clone());
                    }
                }
            }
        }
    }
}

impl Trial {
    /// The invocation as the format spells it. Each arg follows the command that declares it,
    /// which is where every parser takes it.
    pub fn invocation(&self, command: &Command) -> Invocation {
        let (mut argv, mut variables) = (Vec::new(), Vec::new());
        let bare = self.bare_positionals(command);
        let (mut rest, mut placed) = (None, 0);
        for depth in 0..=command.path.len() {
            if depth > 0 {
                argv.push(command.path[depth - 1].clone());
            }
            for setting in &self.settings {
                let arg = &*command.args[setting.index];
                match setting.way {
                    _ if arg.depth != depth => {}
                    Way::Variable(index) => {
                        variables.push((arg.variables[index].clone(), setting.texts.join("\n")));
                    }
                    _ if matches!(arg.kind, Kind::Rest) => rest = Some(&setting.texts),
                    _ if bare.iter().any(|it| it.index == setting.index) => {}
                    _ => setting.spell(arg, &mut argv),
                }
            }
            while let Some(setting) = bare.get(placed)
                && let arg = &command.args[setting.index]
                && (depth == command.path.len()
                    || (arg.depth == depth && marks::has(&arg.marks, marks::PARENT_ONLY)))
            {
                argv.push(setting.texts[0].clone());
                placed += 1;
            }
        }
        if let Some(extra) = self.extra {
            argv.push(extra.to_owned());
        }
        if let Some(rest) = rest {
            argv.push("--".to_owned());
            argv.extend_from_slice(rest);
        }
        Invocation { argv, variables }
    }

    /// The positionals that can be given bare, in order. Those given by name leave no gap.
    fn bare_positionals(&self, command: &Command) -> Vec<&Setting> {
        let mut bare = Vec::new();
        for &slot in &command.slots {
            match self.setting(slot) {
                Some(setting) if setting.way == Way::Usual => {
                    if let [text] = &setting.texts[..]
                        && !text.starts_with('-')
                        && command.child(text).is_none()
                        && command.args[slot].kind != Kind::Password
                    {
                        bare.push(setting);
                    }
                }
                Some(setting) if setting.way == Way::Joined => {}
                _ => break,
            }
        }
        bare
    }

    /// The setting of the arg with this index.
    pub fn setting(&self, index: usize) -> Option<&Setting> {
        let at = self.settings.partition_point(|setting| setting.index < index);
        self.settings.get(at).filter(|setting| setting.index == index)
    }
}

/// Whether a value survives as the token after an arg's name.
pub(super) fn stands_alone(arg: &Arg, text: &str) -> bool {
    !matches!(text.as_bytes(), [b'-', ..])
        && !matches!(&arg.delimiter, Some(delimiter) if text.contains(delimiter.as_str()))
}
