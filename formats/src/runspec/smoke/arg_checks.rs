//! The checks of one arg: each way to give it, and each way for its value to be wrong.

use std::sync::Arc;

use super::check::Unmade;
use super::invent;
use super::plan::{Plan, impossible};
use super::trial::{Expect, Trial, Way, stands_alone};
use crate::runspec::error::ErrorKind;
use crate::runspec::model::{Arg, Kind};
use crate::runspec::value::Constraint;

impl Plan<'_> {
    pub(super) fn arg_checks(&mut self, index: usize) {
        self.spelling_checks(index);
        self.variable_checks(index);
        let arg = &*self.command.args[index];
        match arg.kind {
            Kind::Int => self.refuses(index, "bad type", Some("1.5".into()), Constraint::Type),
            Kind::Float | Kind::Bool => {
                self.refuses(index, "bad type", Some("neither".into()), Constraint::Type);
            }
            Kind::Choice => {
                self.refuses(index, "bad choice", Some(invent::stranger(arg)), Constraint::Choice);
            }
            _ => {}
        }
        if arg.range.is_some() {
            for (high, inside, outside) in
                [(false, "lowest", "below range"), (true, "highest", "above range")]
            {
                // An end at infinity, or at the limit of an integer, has nothing beyond it.
                if let Some(beyond) = invent::range_end(arg, high, 1) {
                    self.refuses(index, outside, Some(beyond), Constraint::Range);
                    let end = invent::range_end(arg, high, 0).filter(|end| arg.read(end).is_ok());
                    if let Some(end) = end {
                        self.accepts(index, inside, Way::Usual, Some(vec![end]));
                    }
                }
            }
        }
        if let Some(shortest @ 1..) = arg.min_length {
            self.refuses(
                index,
                "too short",
                invent::of_length(arg, shortest - 1),
                Constraint::Length,
            );
        }
        if let Some(longest) = arg.max_length {
            self.refuses(
                index,
                "too long",
                invent::of_length(arg, longest + 1),
                Constraint::Length,
            );
        }
        if arg.pattern.is_some() {
            self.refuses(index, "bad pattern", invent::mismatch(arg), Constraint::Pattern);
        }
    }

    fn spelling_checks(&mut self, index: usize) {
        let arg = &*self.command.args[index];
        if arg.kind == Kind::Password {
            let expect = Expect::Refused(ErrorKind::SecretOnArgv, vec![arg.name.clone()]);
            let trial = self.varied(index, Way::Usual, Some(vec!["sesame".into()]), expect);
            return self.add_refusal(arg, "secret on argv", trial);
        }
        if arg.position.is_some() {
            self.accepts(index, "positional", Way::Usual, None);
        } else if !arg.must_be_given() {
            self.accepts(index, "accepts", Way::Usual, None);
        }
        let first = self.values[index].as_ref().and_then(|texts| texts.first().cloned());
        let twice = first.as_ref().map(|text| vec![text.clone(), text.clone()]);
        let mut ways = Vec::new();
        if arg.short.is_some() {
            ways.push(("short", Way::Short, None));
        }
        if arg.delimiter.is_some() {
            ways.push(("delimited", Way::Joined, twice.clone()));
        }
        if arg.multiple && arg.position.is_none() {
            self.accepts(index, "repeated", Way::Usual, twice);
        }
        for (what, way, texts) in ways {
            if first.as_ref().is_none_or(|text| stands_alone(arg, text)) {
                self.accepts(index, what, way, texts);
            } else {
                let reason = format!("its value can only be written `{}=VALUE`", arg.long);
                self.add_acceptance(arg, what, Err(impossible(reason)));
            }
        }
    }

    /// Every variable that `env` names; and the automatic one of a password or the first arg.
    fn variable_checks(&mut self, index: usize) {
        let args = &self.command.args;
        let arg = &*args[index];
        let skipped = usize::from(index > 0 && arg.kind != Kind::Password);
        for (rank, variable) in arg.variables.iter().enumerate().skip(skipped) {
            if arg.variables[..rank].contains(variable) {
                continue;
            }
            let first = self.values[index].as_ref().and_then(|texts| texts.first());
            let texts = first.map(|text| vec![text.clone()]);
            let trial = match args.iter().filter(|it| it.variables.contains(variable)).count() {
                1 => self.varied(index, Way::Variable(rank), texts, Expect::Accepted),
                _ => Err(impossible(format!("several args read `{variable}`"))),
            };
            let name = match rank {
                0 => ["env_", &arg.name].concat(),
                _ => ["env_", &arg.name, "_from_", variable].concat(),
            };
            self.add(&["(", &arg.long, " from ", variable, ")"].concat(), &name, arg.at, trial);
        }
    }

    fn accepts(&mut self, index: usize, what: &str, way: Way, texts: Option<Vec<String>>) {
        let trial = self.varied(index, way, texts, Expect::Accepted);
        self.add_acceptance(&self.command.args[index], what, trial);
    }

    fn refuses(&mut self, index: usize, what: &str, text: Option<String>, broken: Constraint) {
        let arg = &*self.command.args[index];
        let way = if arg.kind == Kind::Password { Way::Variable(0) } else { Way::Usual };
        let expect = Expect::Refused(ErrorKind::BadValue(broken), vec![arg.name.clone()]);
        let trial = match text {
            Some(text) => self.varied(index, way, Some(vec![text]), expect),
            None => Err(impossible(format!("no such value could be made up for `{}`", arg.long))),
        };
        self.add_refusal(arg, what, trial);
    }

    fn add_acceptance(&mut self, arg: &Arg, what: &str, trial: Result<Trial, Unmade>) {
        let label = ["(", what, " ", &arg.long, ")"].concat();
        self.add(&label, &[what, "_", &arg.name].concat(), arg.at, trial);
    }

    fn add_refusal(&mut self, arg: &Arg, what: &str, trial: Result<Trial, Unmade>) {
        let label = ["-> ", what, " ", &arg.long].concat();
        self.add(&label, &[what, "_", &arg.name].concat(), arg.at, trial);
    }

    /// A valid invocation, but that one arg is given in this way, and perhaps with these texts.
    fn varied(
        &mut self,
        index: usize,
        way: Way,
        texts: Option<Vec<String>>,
        expect: Expect,
    ) -> Result<Trial, Unmade> {
        let usual = self.values[index].clone();
        if let Some(texts) = texts {
            self.values[index] = Some(Arc::new(texts));
        }
        let trial = self.trial(&[index], expect);
        self.values[index] = usual;
        let mut trial = Trial { subject: Some(index), ..trial? };
        for setting in &mut trial.settings {
            if setting.index == index {
                setting.way = way;
            }
        }
        Ok(trial)
    }
}
