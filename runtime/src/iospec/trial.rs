//! Takes one case through its runs, and checks or revises the exchange of each.

use specmill_formats::exchange::{Conversation, Ending, Status};
use specmill_formats::iospec::revise::{Change, Revision};
use specmill_formats::iospec::transcript;
use specmill_formats::visible;

use super::judgement::Fault;
use super::stage::{self, Performer, Stage};
use super::{Atom, Case, Exit, Kind, Runner, Setting, Verdict};
use crate::support::exit_guard::ExitGuard;
use crate::support::settings;
use crate::{Failure, Place};

pub(super) const BLESS_HELP: &str = "if the new output is right, rerun with SPECMILL=bless";
/// The drawn values that a failure lists.
const VALUES_SHOWN: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Stop at the first fault.
    Test,
    /// Run to the end, to tell one verdict from another.
    Grade,
    /// Revise what differs.
    Bless,
    /// Revise only `@input` blocks.
    Record,
}

pub(super) struct Trial<'a> {
    pub(super) runner: &'a Runner,
    pub(super) case: &'a Case,
    pub(super) goal: Goal,
    pub(super) stage: Stage,
    pub(super) file: &'a str,
    /// The reference has a folder of its own, and goes through every step there.
    pub(super) reference_stage: Option<Stage>,
    step: Option<usize>,
    revisions: Vec<Revision>,
    /// The first presentation error. It is the verdict only if nothing worse follows.
    pub(super) blemish: Option<Failure>,
}

/// Runs a case from `file`, and gives the revisions that its goal asks for.
pub(super) fn run(
    runner: &Runner,
    case: &Case,
    file: &str,
    goal: Goal,
) -> Result<Vec<Revision>, Fault> {
    let placed = |failure: Failure| failure.or_at(Place::line(file, case.lineno));
    if case.priority() == 0 {
        return run_drawn(runner, case, case, file, goal).map_err(|fault| fault.map(placed));
    }
    let seed = runner.seed.or(settings::seed()?).unwrap_or(0);
    let guard = ExitGuard::hold();
    let drawn = case.draw(&runner.commands, seed).map_err(|error| placed(error.into()))?;
    drop(guard);
    run_drawn(runner, case, &drawn, file, goal).map_err(|fault| {
        if fault.verdict.is_none() && runner.reference.is_none() {
            return fault.map(placed);
        }
        fault.map(|failure| {
            let how = if runner.seed.is_some() { "the seed " } else { "SPECMILL_SEED=" };
            placed(failure)
                .note(format!("generated inputs: {}", values(case, &drawn)))
                .help(format!("{how}{seed} repeats these inputs"))
        })
    })
}

fn run_drawn(
    runner: &Runner,
    case: &Case,
    drawn: &Case,
    file: &str,
    goal: Goal,
) -> Result<Vec<Revision>, Fault> {
    stage::check_needs(&runner.settings)?;
    stage::check_needs(&case.settings)?;
    let is_fresh = !case.steps.is_empty()
        || case.settings.iter().any(stage::concerns_files)
        || runner.settings.iter().any(stage::concerns_files);
    let furnished = |program| -> Result<Stage, Failure> {
        let stage = Stage::new(runner, program, is_fresh)?;
        stage.furnish(&runner.settings)?;
        stage.furnish(&case.settings)?;
        Ok(stage)
    };
    let reference_stage = match &runner.reference {
        Some(reference) if goal != Goal::Record && has_inputs_only(case) => {
            Some(furnished(reference)?)
        }
        _ => None,
    };
    let (stage, revisions) = (furnished(&runner.program)?, Vec::new());
    let mut trial = Trial {
        runner,
        case,
        goal,
        stage,
        file,
        reference_stage,
        step: None,
        revisions,
        blemish: None,
    };
    let fault = match (trial.all_runs(drawn), trial.blemish.take()) {
        (Ok(()), None) => return Ok(trial.revisions),
        (Ok(()), Some(blemish)) => Fault::new(Verdict::PresentationError, blemish),
        (Err(fault), _) => fault,
    };
    Err(fault.map(|failure| trial.stage.keep_for(failure)))
}

/// Whether some run of a case is an `@input` block.
pub(super) fn has_inputs_only(case: &Case) -> bool {
    case.runs().iter().any(|run| run.kind == Kind::Input)
}

impl Trial<'_> {
    fn all_runs(&mut self, drawn: &Case) -> Result<(), Fault> {
        let case = self.case;
        if case.steps.is_empty() {
            return self.one_run(case, drawn, &[]);
        }
        for (index, step) in case.steps.iter().enumerate() {
            self.step = Some(index);
            self.one_run(step, &drawn.steps[index], &step.settings).map_err(|fault| {
                let which = format!("this is step {} of {}", index + 1, case.steps.len());
                fault.map(|failure| failure.note(format!("{which}: {}", step.title())))
            })?;
        }
        self.step = None;
        self.check_files(case)
    }

    fn one_run(&mut self, written: &Case, drawn: &Case, of_step: &[Setting]) -> Result<(), Fault> {
        let layers = [&self.runner.settings[..], &self.case.settings, of_step];
        self.stage.furnish(of_step)?;
        let performer = self.stage.cast(&self.runner.program, &layers)?;
        if self.settles_build(written, &performer)? {
            return Ok(());
        }
        let run = match self.run_reference(drawn, &layers)? {
            Some((expected, status)) => self.follow_reference(expected, &status, &performer)?,
            None if written.kind == Kind::Input => self.record(drawn, &performer)?,
            None => self.follow(written, drawn, &performer)?,
        };
        self.check_streams(written, &performer, &run)?;
        self.check_files(written).map_err(|fault| fault.map(|failure| run.with_stderr(failure)))
    }

    /// Checks or records a failed build. True if that is all there is to the run.
    fn settles_build(&mut self, run: &Case, performer: &Performer) -> Result<bool, Fault> {
        let records = run.kind == Kind::Input && self.goal == Goal::Record;
        if run.kind != Kind::BuildError && !records {
            return Ok(false);
        }
        let output = match performer.program.built() {
            Ok(()) if records => return Ok(false),
            Ok(()) => {
                return Err(Fault::wrong(Failure::new(
                    "the program should fail to build, and does not",
                )));
            }
            Err(error) => error.output.ok_or(error.failure)?,
        };
        let mut block = Case::new(Kind::BuildError, Vec::new());
        if records || !self.check_message(run, "the build's output", &output)? {
            block.message = self.stage.scribe(performer).message(&run.message, &output);
            self.revise(Change::Block(Box::new(block)));
        }
        Ok(true)
    }

    /// Whether the message of an error block is in `text`. Only blessing goes on if it is not.
    fn check_message(&self, run: &Case, what: &str, text: &[u8]) -> Result<bool, Fault> {
        let occurs = transcript::message_occurs(&run.message, text);
        if occurs || self.goal == Goal::Bless {
            return Ok(occurs);
        }
        let end = &text[text.len().saturating_sub(8 << 10)..];
        let failure = Failure::new(format!("the error's message is not in {what}"))
            .at(self.place(run.layout.message.line.max(run.lineno)))
            .head("expected somewhere", &run.message)
            .tail(what, &visible::bytes(end));
        Err(Fault::wrong(if text.is_empty() {
            failure.note(format!("{what} is empty"))
        } else {
            failure
        }))
    }

    /// Takes the program through a transcript.
    fn follow(
        &mut self,
        written: &Case,
        drawn: &Case,
        performer: &Performer,
    ) -> Result<Conversation, Fault> {
        let run =
            performer.converse(transcript::dialogue(drawn, self.file), self.goal != Goal::Test)?;
        let (status, named_at) = transcript::status(written);
        let errors = if performer.is_merged() { &run.stdout } else { &run.stderr };
        let Some(fault) = self.fault_in(&run, &status) else {
            if !self.check_message(written, "stderr", errors)? {
                self.bless(written, &run, performer).map_err(Failure::new)?;
            }
            return Ok(run);
        };
        let mut failure = fault.failure;
        if let Some(index) =
            named_at.filter(|_| run.output_matches() && !status.accepts(&run.ending))
        {
            failure = failure.at(self.place(written.line_of_setting(index)));
        }
        if self.goal == Goal::Bless {
            match self.bless(written, &run, performer) {
                Ok(()) => return Ok(run),
                Err(why) => failure = failure.note(format!("this was not blessed: {why}")),
            }
        } else if failure.title() == "the output differs" && !run.ending.is_crash() {
            failure = failure.help(BLESS_HELP);
        }
        Err(Fault { verdict: fault.verdict, failure })
    }

    /// What is wrong with a run. In grading, a presentation error is set aside.
    pub(super) fn fault_in(&mut self, run: &Conversation, status: &Status) -> Option<Fault> {
        let fault = Fault::of_run(run, status)?;
        let is_blemish = self.goal == Goal::Grade
            && status.accepts(&run.ending)
            && run.unread_replies() == 0
            && run.output_resembles();
        if !is_blemish {
            return Some(fault);
        }
        self.blemish.get_or_insert(fault.failure);
        None
    }

    /// Revises a transcript and its status to what the program did, or says why it may not.
    fn bless(
        &mut self,
        written: &Case,
        run: &Conversation,
        performer: &Performer,
    ) -> Result<(), String> {
        let (status, named_at) = transcript::status(written);
        let mut block = Case::new(written.kind, Vec::new());
        match (&run.ending, named_at) {
            (ending, _) if status.accepts(ending) => {}
            (ending, _) if !Status::Orderly.accepts(ending) => {
                return Err(format!("the program {ending}"));
            }
            (Ending::Exited(0), None) => block.kind = Kind::Standard,
            (&Ending::Exited(code), Some(_)) if code != 0 || written.kind == Kind::Standard => {
                self.revise(Change::Setting(named_at, Setting::Status(Exit::Code(code))));
            }
            _ => {
                return Err(
                    "a failing status may be a crash, so the case must name a `status`".into()
                );
            }
        }
        if run.unread_replies() > 0 {
            return Err("the program left input unread".into());
        }
        let scribe = self.stage.scribe(performer);
        if transcript::checks_output(written) {
            block.atoms = scribe.exchange(written, run).map_err(|why| why.title().to_owned())?;
        } else if block.kind != written.kind {
            return Err("the program no longer fails; remove the error block".into());
        }
        if block.kind == Kind::RuntimeError && !written.message.is_empty() {
            let errors = if performer.is_merged() { &run.stdout } else { &run.stderr };
            block.message = scribe.message(&written.message, errors);
        }
        if block.kind != written.kind
            || block.atoms != written.atoms
            || block.message != written.message
        {
            self.revise(Change::Block(Box::new(block)));
        }
        Ok(())
    }

    pub(super) fn revise(&mut self, change: Change) {
        self.revisions.push(Revision { step: self.step, change });
    }

    pub(super) fn place(&self, line: usize) -> Place {
        Place::line(self.file, line)
    }
}

/// Each command of a case with the value that it drew.
fn values(case: &Case, drawn: &Case) -> String {
    let mut values = Vec::new();
    for (run, drawn) in case.runs().iter().zip(drawn.runs()) {
        for (atom, value) in run.atoms.iter().zip(&drawn.atoms) {
            if let (Atom::Command { .. }, Atom::In(value)) = (atom, value) {
                values.push(format!("{atom} = <{}>", visible::line(value)));
            }
        }
    }
    if values.len() > VALUES_SHOWN {
        values[VALUES_SHOWN] = format!("and {} more", values.len() - VALUES_SHOWN);
        values.truncate(VALUES_SHOWN + 1);
    }
    values.join(", ")
}
