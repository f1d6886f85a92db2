//! Values that the user gives in place of made-up ones.

use crate::runspec::model::{Arg, Command, Kind, Runnable, same_name};
use crate::suggest;

/// One entry of `values`.
#[derive(Clone)]
pub struct Preset {
    /// An arg's name, or commands and then the name with dots between.
    pub key: String,
    /// The value as it would be typed, or the items of a list.
    pub texts: Vec<String>,
}

impl Preset {
    /// A preset that is not yet checked.
    pub fn new(key: &str, texts: &[&str]) -> Self {
        Self { key: key.to_owned(), texts: texts.iter().map(|&text| text.to_owned()).collect() }
    }

    /// Whether this is its key, taking `-` and `_` alike.
    pub fn has_key(&self, key: &str) -> bool {
        same_name(&self.key, key)
    }

    /// The index of the preset for an arg at a command: the one that names the most commands.
    pub(super) fn find(
        all: &[Self],
        runnable: &Runnable,
        command: &Command,
        arg: &Arg,
    ) -> Option<usize> {
        let mut best = None;
        for (index, preset) in all.iter().enumerate() {
            if preset.names(runnable, command, arg)
                && best.is_none_or(|best: usize| all[best].key.len() <= preset.key.len())
            {
                best = Some(index);
            }
        }
        best
    }

    fn names(&self, runnable: &Runnable, command: &Command, arg: &Arg) -> bool {
        let Some((commands, name)) = self.key.rsplit_once('.') else {
            return same_name(&self.key, &arg.name);
        };
        let commands: Vec<&str> = commands.split('.').collect();
        let leads_here = |names: &[&str]| {
            names.len() <= command.path.len()
                && names.iter().zip(&command.path).all(|(name, step)| same_name(name, step))
        };
        same_name(&self.key, &arg.name)
            || same_name(name, &arg.name)
                && (leads_here(&commands)
                    || same_name(commands[0], &runnable.name) && leads_here(&commands[1..]))
    }

    /// Checks that the preset at `index` names an arg, and that every arg which gets it accepts it.
    pub fn check(all: &[Self], index: usize, runnables: &[&Runnable]) -> Result<(), String> {
        let preset = &all[index];
        let (mut known, mut is_used, mut suits_some, mut refusal) =
            (Vec::new(), false, false, None);
        for runnable in runnables {
            for command in runnable.commands() {
                for arg in &command.args {
                    if command.declares(arg) {
                        known.push(arg.name.clone());
                    }
                    is_used |= preset.names(runnable, command, arg);
                    if Self::find(all, runnable, command, arg) == Some(index) {
                        match preset.refusal(arg) {
                            Some(why) => refusal = refusal.or(Some((runnable.title(command), why))),
                            None => suits_some = true,
                        }
                    }
                }
            }
        }
        let key = &preset.key;
        match refusal {
            Some((title, why)) if suits_some => Err(format!(
                "`{title}` refuses the value of `{key}`: {why}\n\
                 help: give that command a value of its own, as `{}.{key}`",
                title.replace(' ', ".")
            )),
            Some((title, why)) => Err(format!("`{title}` refuses the value of `{key}`: {why}")),
            None if is_used => Ok(()),
            None => {
                known.sort_unstable();
                known.dedup();
                let known: Vec<&str> = known.iter().map(String::as_str).collect();
                Err(format!("`{key}` names no arg; {}", suggest::advice(key, &known)))
            }
        }
    }

    fn refusal(&self, arg: &Arg) -> Option<String> {
        if self.texts.len() != 1 && !arg.is_list() {
            return Some("it is a list, but the arg holds one value".to_owned());
        }
        if self.texts.is_empty() && arg.multiple {
            return Some("an empty list cannot be typed".to_owned());
        }
        for text in &self.texts {
            match arg.read(text) {
                Err(broken) => return Some(arg.complaint(text, broken)),
                Ok(_) if arg.kind == Kind::Rest && matches!(text.as_str(), "-h" | "--help") => {
                    return Some(format!("`{text}` asks for help, even after `--`"));
                }
                Ok(_) => {}
            }
        }
        None
    }
}
