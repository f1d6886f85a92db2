//! `@input` blocks, whose outputs come from a reference program or from a recording.

use specmill_formats::exchange::{Conversation, Ending, Status};
use specmill_formats::iospec::revise::Change;
use specmill_formats::iospec::transcript::{self, Scribe};

use super::judgement::Fault;
use super::stage::{Performer, Stage};
use super::trial::{Goal, Trial};
use super::{Atom, Case, Kind, Setting};
use crate::Failure;

impl Trial<'_> {
    /// Turns an `@input` block into what the program itself does.
    pub(super) fn record(
        &mut self,
        drawn: &Case,
        performer: &Performer,
    ) -> Result<Conversation, Fault> {
        if matches!(self.goal, Goal::Test | Goal::Grade) {
            let failure = Failure::new(
                "this case has only inputs, and no reference program to supply its outputs",
            );
            let help = "name a `reference`, or turn it into a transcript with SPECMILL=bless";
            return Err(failure.at(self.place(drawn.lineno)).help(help).into());
        }
        let (block, run) = self.transcribe(drawn, &self.stage, performer)?;
        if self.goal == Goal::Bless && block.kind != Kind::Standard {
            let fault = Fault::of_run(&run, &Status::Code(0));
            let note =
                "this was not blessed; if it is right, write an error block or name the `status`";
            return fault.map_or(Ok(run), |fault| Err(fault.map(|failure| failure.note(note))));
        }
        self.revise(Change::Block(Box::new(block)));
        Ok(run)
    }

    fn transcribe(
        &self,
        drawn: &Case,
        stage: &Stage,
        performer: &Performer,
    ) -> Result<(Case, Conversation), Fault> {
        let run = performer.converse(transcript::dialogue(drawn, self.file), true)?;
        let kind = Scribe::kind(drawn, &run.ending);
        // A program that has failed need not have read everything.
        if matches!(kind, None | Some(Kind::Standard))
            && let Some(fault) = Fault::of_run(&run, &transcript::status(drawn).0)
        {
            return Err(fault);
        }
        let scribe = stage.scribe(performer);
        let mut block = Case::new(kind.unwrap_or_default(), scribe.exchange(drawn, &run)?);
        if block.kind == Kind::RuntimeError {
            block.message = scribe.message("", &run.stderr);
        }
        if block.atoms.is_empty() {
            block.atoms.push(Atom::Out(String::new()));
        }
        Ok((block, run))
    }

    /// Has the reference take this step. For an `@input` block, gives what it did.
    pub(super) fn run_reference(
        &self,
        drawn: &Case,
        layers: &[&[Setting]; 3],
    ) -> Result<Option<(Case, Status)>, Fault> {
        let (Some(reference), Some(stage)) = (&self.runner.reference, &self.reference_stage) else {
            return Ok(None);
        };
        let blame = |fault: Fault| {
            Fault::from(fault.failure.note("this is the reference, and not the program under test"))
        };
        stage.furnish(layers[2])?;
        let performer = stage.cast(reference, layers)?;
        if drawn.kind != Kind::Input {
            performer.converse(transcript::dialogue(drawn, self.file), true).map_err(blame)?;
            return Ok(None);
        }
        let (mut block, run) = self.transcribe(drawn, stage, &performer).map_err(blame)?;
        // Two programs that crash do not agree on anything, unless the case names the crash.
        let (named, _) = transcript::status(drawn);
        let status = match (&run.ending, run.ending.code()) {
            (Ending::Signal(_), _) if named.accepts(&run.ending) => named,
            (ending, Some(code)) if !ending.is_crash() || named.accepts(ending) => {
                Status::Code(code)
            }
            _ => return Fault::of_run(&run, &named).map_or(Ok(None), |fault| Err(blame(fault))),
        };
        // Two programs word their errors differently.
        (block.message, block.lineno) = (String::new(), drawn.lineno);
        Ok(Some((block, status)))
    }

    pub(super) fn follow_reference(
        &mut self,
        expected: Case,
        status: &Status,
        performer: &Performer,
    ) -> Result<Conversation, Fault> {
        let run = performer
            .converse(transcript::dialogue(&expected, self.file), self.goal != Goal::Test)?;
        if let Some(fault) = self.fault_in(&run, status) {
            let place = self.place(expected.lineno);
            return Err(fault.map(|failure| {
                failure.at(place).note("what is expected is what the reference did")
            }));
        }
        if self.goal == Goal::Bless {
            self.revise(Change::Block(Box::new(expected)));
        }
        Ok(run)
    }
}
