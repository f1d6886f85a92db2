//! Input commands: looks them up, and draws their values.

use std::collections::HashMap;
use std::sync::Arc;

use super::builtins;
use super::parse::MAX_CASES;
use super::random::Random;
use super::tree::{Atom, Case, IoSpec};
use crate::source::{Source, SpecError};
use crate::{hash, suggest};

type Command = dyn Fn(&str, &mut Random) -> String + Send + Sync;

/// The input commands of the user's own, which stand beside the built-in ones or in their place.
#[derive(Clone, Default)]
pub struct Commands(Vec<(String, Arc<Command>)>);

impl Commands {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `$name`. The function gets the text between the parentheses, which may be empty, and
    /// should take all of its chance from the [`Random`].
    #[must_use]
    pub fn with(
        mut self,
        name: &str,
        command: impl Fn(&str, &mut Random) -> String + Send + Sync + 'static,
    ) -> Self {
        self.0.insert(0, (name.to_owned(), Arc::new(command)));
        self
    }

    fn get(&self, name: &str) -> Option<&Command> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &*entry.1)
    }

    fn draw(
        &self,
        name: &str,
        args: Option<&str>,
        random: &mut Random,
    ) -> Result<String, SpecError> {
        let args = args.unwrap_or_default();
        if let Some(command) = self.get(name) {
            return Ok(command(args, random));
        }
        if let Some(command) = self.get(args.trim()).filter(|_| name == "fake") {
            return Ok(command("", random));
        }
        match builtins::draw(name, args, random) {
            Some(Ok(value)) => Ok(value),
            Some(Err(why)) => Err(SpecError::new(format!("`${name}({args})` is wrong: {why}"))),
            None => {
                let mut known = builtins::NAMES.to_vec();
                known.extend(self.0.iter().map(|entry| entry.0.as_str()));
                let advice = match suggest::nearest(name, &known) {
                    Some(near) => format!("did you mean `${near}`?"),
                    None => "give a Rust function for it in `commands`.".to_owned(),
                };
                Err(SpecError::new(format!("unknown input command `${name}`"))
                    .help(format!("{advice} If this `$` is output, write `\\$`")))
            }
        }
    }

    /// Checks that every command of a spec can be drawn, without running the user's.
    pub(super) fn check(&self, spec: &IoSpec, source: &Source) -> Result<(), SpecError> {
        let in_python = spec.commands();
        for run in spec.cases.iter().flat_map(Case::runs) {
            for (index, atom) in run.atoms.iter().enumerate() {
                let Atom::Command { name, args } = atom else { continue };
                let inner = args.as_deref().filter(|_| name == "fake").unwrap_or(name).trim();
                let error = if self.get(name).or(self.get(inner)).is_some() {
                    continue;
                } else if in_python.contains(&name.as_str()) {
                    SpecError::new(format!("`${name}` is defined in Python, which is never run"))
                        .help("give a Rust function for it in `commands`")
                } else {
                    match self.draw(name, args.as_deref(), &mut Random::new(0)) {
                        Ok(_) => continue,
                        Err(error) => error,
                    }
                };
                let start = source.offset_of_line(run.line_of_atom(index));
                let column = source.place(start).text.rfind(&atom.to_string()).unwrap_or(0);
                return Err(error.at(source.place(start + column)));
            }
        }
        Ok(())
    }
}

impl Case {
    /// This case with a value in place of each command. The values depend on `seed` and on the
    /// case's title and commands, and not on its place or its outputs.
    pub fn draw(&self, commands: &Commands, seed: u64) -> Result<Self, SpecError> {
        let key = format!("{seed} {} {}", self.layout.repeat, self.seed_key());
        let mut random = Random::new(hash::stable(key.as_bytes()));
        let mut case = self.clone();
        let runs = if case.steps.is_empty() {
            std::slice::from_mut(&mut case)
        } else {
            &mut case.steps[..]
        };
        for run in runs {
            for atom in &mut run.atoms {
                if let Atom::Command { name, args } = atom {
                    *atom = Atom::In(commands.draw(name, args.as_deref(), &mut random)?);
                }
            }
        }
        Ok(case)
    }

    fn seed_key(&self) -> String {
        let mut key = self.title();
        for run in self.runs() {
            for atom in &run.atoms {
                if let Atom::Command { .. } = atom {
                    key += &atom.to_string();
                }
            }
        }
        key
    }
}

impl IoSpec {
    /// A spec of at least `size` cases with a value in place of each command. Cases are copied in
    /// proportion to their priority, so a spec without commands stays as it is.
    pub fn expand(&self, size: usize, seed: u64) -> Result<Self, SpecError> {
        self.expand_with(size, seed, &Commands::new())
    }

    /// As [`expand`](Self::expand), with commands of the user's own.
    pub fn expand_with(
        &self,
        size: usize,
        seed: u64,
        commands: &Commands,
    ) -> Result<Self, SpecError> {
        if size > MAX_CASES {
            return Err(SpecError::new(format!("{size} is past the limit of {MAX_CASES} cases")));
        }
        let mut priorities: usize = self.cases.iter().map(Case::priority).sum();
        let mut missing = size.saturating_sub(self.cases.len());
        let mut spec = Self { cases: Vec::new(), definitions: self.definitions.clone() };
        for case in &self.cases {
            let copies = (missing * case.priority()).div_ceil(priorities.max(1));
            (missing, priorities) = (missing - copies, priorities - case.priority());
            spec.cases.resize(spec.cases.len() + copies + 1, case.clone());
        }
        spec.number_repeats();
        for case in &mut spec.cases {
            *case = case.draw(commands, seed)?;
        }
        Ok(spec)
    }

    /// Has cases that are alike draw different values.
    pub(super) fn number_repeats(&mut self) {
        let mut seen: HashMap<String, usize> = HashMap::new();
        for case in &mut self.cases {
            if case.priority() > 0 {
                let key = case.seed_key();
                case.layout.repeat = seen.get(&key).map_or(0, |last| last + 1);
                seen.insert(key, case.layout.repeat);
            }
        }
    }
}
