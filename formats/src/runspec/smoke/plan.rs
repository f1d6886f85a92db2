//! Lists a command's checks, and builds the invocations that they share.

use std::sync::Arc;

use super::check::{Against, Check, Task, Unmade};
use super::invent;
use super::preset::Preset;
use super::solve::{Solver, Stuck};
use super::trial::{Expect, Setting, Trial, Way};
use crate::runspec::document::At;
use crate::runspec::error::ErrorKind;
use crate::runspec::marks;
use crate::runspec::model::{Arg, Command, Kind, Runnable};
use crate::runspec::value::Value;
use crate::source::SpecError;

const UNKNOWN_FLAG: &str = "--specmill-unknown";
const STRAY_TOKEN: &str = "specmill-stray";

/// Plans the checks of a runnable's commands.
///
/// Whether an arg is required is checked at every command that has it. Its values and spellings
/// are checked only at the first such command that this planner is asked about.
pub struct Planner<'a> {
    runnable: &'a Runnable,
    presets: &'a [Preset],
    seed: u64,
    /// The args already checked that commands still to come may inherit.
    checked: Vec<&'a Arc<Arg>>,
}

impl<'a> Planner<'a> {
    /// `presets` must have passed [`Preset::check`]. A seed other than 0 varies made-up values.
    pub fn new(runnable: &'a Runnable, presets: &'a [Preset], seed: u64) -> Self {
        Self { runnable, presets, seed, checked: Vec::new() }
    }

    /// The checks of one command; an error if no invocation can satisfy its groups.
    pub fn checks(
        &mut self,
        command: &'a Command,
        against: Against,
    ) -> Result<Vec<Check>, SpecError> {
        let mut plan = Plan::new(command);
        self.parse_checks(&mut plan)?;
        plan.program_checks(against);
        Ok(plan.checks)
    }

    fn parse_checks(&mut self, plan: &mut Plan<'a>) -> Result<(), SpecError> {
        let command = plan.command;
        let asks_help = Trial { extra: Some("--help"), ..Trial::of(Vec::new(), Expect::Help) };
        plan.add("--help", "help", command.at, Ok(asks_help));
        if command.requires_command {
            plan.command_checks();
            return Ok(());
        }
        for arg in &command.args {
            let preset = Preset::find(self.presets, self.runnable, command, arg);
            plan.supply(arg, preset.map(|index| &self.presets[index]), self.seed);
        }
        if let Err(Stuck::Impossible) = plan.solver(&[], None).complete(plan.required.clone()) {
            let title = self.runnable.title(command);
            let at = command.groups.last().map_or(command.at, |group| group.at);
            let message = format!("no invocation of `{title}` can satisfy its groups");
            let help =
                "look for required args that exclude each other, or a needed arg that it lacks";
            return Err(self.runnable.error(at, message).help(help));
        }
        plan.invocation_checks();
        self.checked.retain(|arg| arg.depth < command.path.len());
        for (index, arg) in command.args.iter().enumerate() {
            let is_declared = !arg.implicit && !marks::has(&arg.marks, marks::ABSENT);
            if is_declared && !self.checked.iter().any(|checked| Arc::ptr_eq(checked, arg)) {
                plan.arg_checks(index);
                self.checked.push(arg);
            }
        }
        for index in 0..command.groups.len() {
            plan.group_checks(index);
        }
        Ok(())
    }
}

impl Trial {
    pub(super) fn of(settings: Vec<Setting>, expect: Expect) -> Self {
        Self { settings, extra: None, subject: None, group: None, expect }
    }
}

pub(super) fn impossible(reason: String) -> Unmade {
    Unmade { reason, needs_value: false }
}

/// The checks of one command, as they are gathered.
pub(super) struct Plan<'a> {
    pub(super) command: &'a Command,
    /// The command's path, with a blank after each word.
    prefix: String,
    pub(super) checks: Vec<Check>,
    /// For each arg in force, a valid value.
    pub(super) values: Vec<Option<Arc<Vec<String>>>>,
    required: Vec<bool>,
    /// The args that are given only where nothing else will do: those for which no value could be
    /// made up, and flags that the user set to false.
    avoided: Vec<usize>,
    /// The args that the user gave a value, which are given wherever the groups allow.
    preset: Vec<usize>,
}

impl<'a> Plan<'a> {
    fn new(command: &'a Command) -> Self {
        let prefix =
            if command.path.is_empty() { String::new() } else { command.path.join(" ") + " " };
        let (values, required, avoided, preset) = Default::default();
        Self { command, prefix, checks: Vec::new(), values, required, avoided, preset }
    }

    fn supply(&mut self, arg: &Arg, preset: Option<&Preset>, seed: u64) {
        let index = self.values.len();
        let is_flag = arg.kind == Kind::Flag;
        let is_off =
            is_flag && preset.is_some_and(|it| arg.read(&it.texts[0]) == Ok(Value::Bool(false)));
        let texts = match preset {
            Some(preset) if !is_flag => Some(preset.texts.clone()),
            Some(_) => Some(vec!["true".into()]),
            None => invent::valid(arg, seed).map(|text| vec![text]),
        };
        if texts.is_none() || is_off {
            self.avoided.push(index);
        } else if preset.is_some() {
            self.preset.push(index);
        }
        self.values.push(texts.map(Arc::new));
        self.required.push(arg.must_be_given());
    }

    pub(super) fn add(&mut self, label: &str, name: &str, at: At, trial: Result<Trial, Unmade>) {
        self.push(label, name, at, trial.map(Task::Parse));
    }

    pub(super) fn push(&mut self, label: &str, name: &str, at: At, task: Result<Task, Unmade>) {
        let label = [&self.prefix, label].concat();
        self.checks.push(Check { label, name: name.to_owned(), at, task });
    }

    fn command_checks(&mut self) {
        let at = self.command.at;
        let refused =
            |names| Trial::of(Vec::new(), Expect::Refused(ErrorKind::MissingCommand, names));
        let label = if self.prefix.is_empty() {
            "(no command) -> require-command"
        } else {
            "-> require-command"
        };
        self.add(label, "require_command", at, Ok(refused(Vec::new())));
        let unknown = Trial { extra: Some(STRAY_TOKEN), ..refused(vec![STRAY_TOKEN.to_owned()]) };
        self.add("-> unknown command", "unknown_command", at, Ok(unknown));
    }

    fn invocation_checks(&mut self) {
        let Command { args, slots, at, .. } = self.command;
        let missing = |names| Expect::Refused(ErrorKind::MissingRequired, names);
        let mut names = Vec::new();
        for arg in args {
            if arg.must_be_given() {
                names.push(arg.name.clone());
            }
        }
        if !names.is_empty() {
            let trial = Trial::of(Vec::new(), missing(names));
            self.add("-> missing required", "missing_required", *at, Ok(trial));
        }
        self.add("(valid)", "valid", *at, self.trial(&[], Expect::Accepted));
        for (index, arg) in args.iter().enumerate() {
            if arg.must_be_given() {
                let trial = self.choose(&[], &[], None).and_then(|mut given| {
                    given[index] = false;
                    let trial = Trial::of(self.settings(given)?, missing(vec![arg.name.clone()]));
                    Ok(Trial { subject: Some(index), ..trial })
                });
                let label = ["-> missing ", &arg.long].concat();
                self.add(&label, &["missing_", &arg.name].concat(), arg.at, trial);
            }
        }
        for (label, name, token, pinned) in [
            ("-> unknown flag", "unknown_flag", UNKNOWN_FLAG, &[][..]),
            ("-> stray token", "stray_token", STRAY_TOKEN, slots),
        ] {
            let expect = Expect::Refused(ErrorKind::UnknownArg, vec![token.to_owned()]);
            let trial = self.trial(pinned, expect).map(|it| Trial { extra: Some(token), ..it });
            if !pinned.iter().any(|&slot| args[slot].kind == Kind::Password) {
                self.add(label, name, *at, trial);
            }
        }
    }

    /// A valid invocation that gives the `pinned` args.
    pub(super) fn trial(&self, pinned: &[usize], expect: Expect) -> Result<Trial, Unmade> {
        Ok(Trial::of(self.settings(self.choose(pinned, &[], None)?)?, expect))
    }

    fn solver<'b>(&'b self, barred: &'b [usize], exempt: Option<usize>) -> Solver<'b> {
        Solver { command: self.command, barred, exempt }
    }

    /// Which args to give: those pinned and required, none that is barred, and what the groups
    /// other than `exempt` then need.
    pub(super) fn choose(
        &self,
        pinned: &[usize],
        barred: &[usize],
        exempt: Option<usize>,
    ) -> Result<Vec<bool>, Unmade> {
        let mut wanted = self.required.clone();
        for &index in pinned {
            wanted[index] = true;
        }
        let unwanted = [barred, &self.avoided].concat();
        let solver = self.solver(&unwanted, exempt);
        let mut given = match solver.complete(wanted.clone()) {
            Ok(given) => given,
            Err(_) => self.solver(barred, exempt).complete(wanted.clone()).map_err(|stuck| {
                let (reason, needs_value) = match stuck {
                    Stuck::Impossible => ("the groups allow no such invocation", false),
                    Stuck::TooHard => ("the groups are too tangled to solve", true),
                };
                Unmade { reason: reason.to_owned(), needs_value }
            })?,
        };
        let mut try_adding = |index: usize, given: &mut Vec<bool>| {
            if !unwanted.contains(&index) && !std::mem::replace(&mut wanted[index], true) {
                match solver.complete(wanted.clone()) {
                    Ok(more) => *given = more,
                    Err(_) => wanted[index] = false,
                }
            }
        };
        if exempt.is_none() {
            for &index in &self.preset {
                try_adding(index, &mut given);
            }
        }
        // A positional can be given bare only after those before it.
        let slots = &self.command.slots;
        for &slot in &slots[..slots.iter().rposition(|&slot| given[slot]).unwrap_or(0)] {
            try_adding(slot, &mut given);
        }
        Ok(given)
    }

    pub(super) fn settings(&self, given: Vec<bool>) -> Result<Vec<Setting>, Unmade> {
        let mut settings = Vec::new();
        let mut index = 0;
        while index < given.len() {
            if given[index] {
                let arg = &self.command.args[index];
                let texts = self.values[index].clone().ok_or_else(|| Unmade {
                    reason: format!(
                        "no value could be made up for `{}`; give one in `values`",
                        arg.long
                    ),
                    needs_value: true,
                })?;
                let way = if arg.kind == Kind::Password { Way::Variable(0) } else { Way::Usual };
                settings.push(Setting { index, texts, way });
            }
            index += 1;
        }
        Ok(settings)
    }
}
