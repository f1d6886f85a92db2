//! `specmill iospec`: checks a program against transcripts, or records them.

use std::ffi::OsString;
use std::sync::OnceLock;
use std::time::Duration;

use clap::{Args, Subcommand};
use serde_json::Value;
use specmill::__private::SpecFile;
use specmill::iospec::{Judgement, Runner};
use specmill::report::{CaseResult, Format};
use specmill::{Failure, Outcome, Program};

use crate::runner::{Cases, JobFlags, RunFlags};
use crate::{Finished, output};

#[derive(Subcommand)]
pub(crate) enum Iospec {
    /// Run transcripts, and give each case a verdict and a grade
    Check(Check),
    /// Print a file with its `@input` cases turned into full transcripts
    Record(Record),
}

#[derive(Args)]
pub(crate) struct Check {
    /// Files of transcripts, or Markdown with `console` blocks; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,

    /// The program that supplies the outputs of `@input` cases
    #[arg(long, value_name = "CMD")]
    reference: Option<String>,

    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    run: RunFlags,
}

#[derive(Args)]
pub(crate) struct Record {
    /// A file of transcripts; `-` is standard input
    file: String,

    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    jobs: JobFlags,
}

/// The program, and how it is run.
#[derive(Args)]
struct Subject {
    /// Run the program on a pseudo-terminal
    #[arg(long)]
    terminal: bool,

    /// Send all inputs at once, and compare all outputs joined together
    #[arg(long)]
    stream: bool,

    /// Put stderr into the transcript
    #[arg(long)]
    merge_stderr: bool,

    /// The deadline of a case that sets none [default: 10000]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: Option<u64>,

    /// A command that builds the program, run once before the cases
    #[arg(long, value_name = "CMD")]
    build: Option<String>,

    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
}

impl Iospec {
    pub(crate) fn run(self) -> Finished {
        match self {
            Self::Check(check) => check.run(),
            Self::Record(record) => record.run(),
        }
    }
}

impl Subject {
    fn runner(&self) -> Result<Runner, Failure> {
        let mut program = self.wired(Program::new(&self.program[0]).args(&self.program[1..]));
        if let Some(build) = &self.build {
            program = program.build(Program::parse(build)?);
        }
        let mut runner = Runner::new(program);
        if let Some(timeout) = self.timeout {
            runner = runner.timeout(Duration::from_millis(timeout));
        }
        runner = if self.stream { runner.stream() } else { runner };
        Ok(if self.merge_stderr { runner.merge_stderr() } else { runner })
    }

    fn wired(&self, program: Program) -> Program {
        if self.terminal { program.terminal() } else { program }
    }
}

impl Check {
    fn run(self) -> Finished {
        let mut runner = self.subject.runner()?;
        if let Some(reference) = &self.reference {
            runner = runner.reference(self.subject.wired(Program::parse(reference)?));
        }
        let (mut files, mut cases) = (Vec::new(), Vec::new());
        for name in &self.files {
            let file = SpecFile::read(name)?;
            cases.extend((0..file.count()).map(|index| (files.len(), index)));
            files.push(file);
        }
        let judge = Judge { runner, files, cases, obstacle: OnceLock::new() };
        let passed = self.run.run(&judge, Format::Text)?;
        match judge.obstacle.into_inner() {
            Some(obstacle) => Err(format!("not every case could be run: {obstacle}").into()),
            None => Ok(passed),
        }
    }
}

struct Judge {
    runner: Runner,
    files: Vec<SpecFile>,
    /// The index of each case's file, and its index there.
    cases: Vec<(usize, usize)>,
    /// What kept some case from getting a verdict.
    obstacle: OnceLock<String>,
}

impl Cases for Judge {
    fn source(&self) -> String {
        self.files.iter().map(SpecFile::name).collect::<Vec<_>>().join(", ")
    }

    fn count(&self) -> usize {
        self.cases.len()
    }

    fn run(&self, index: usize) -> CaseResult {
        let (file, case) = self.cases[index];
        let judgement = self.files[file].check(&self.runner, case);
        if let Outcome::Error(failure) = &judgement.outcome {
            self.obstacle.get_or_init(|| failure.title().to_owned());
        }
        let grade = match judgement.outcome {
            Outcome::Skip(_) => Value::Null,
            _ => judgement.grade().into(),
        };
        let Judgement { verdict, outcome, .. } = judgement;
        self.result(index, outcome, verdict.map(|verdict| verdict.as_str()).into(), grade)
    }

    fn unrun(&self, index: usize, outcome: Outcome) -> CaseResult {
        self.result(index, outcome, Value::Null, Value::Null)
    }
}

impl Judge {
    fn result(&self, index: usize, outcome: Outcome, verdict: Value, grade: Value) -> CaseResult {
        let (file, case) = self.cases[index];
        let (name, (line, title)) = (self.files[file].name(), self.files[file].label(case));
        let mut result = CaseResult::new(name, &format!("{name}:{line}"), outcome);
        result.description = title;
        result.with("verdict", &verdict).with("grade", &grade)
    }
}

impl Record {
    fn run(self) -> Finished {
        let (runner, file) = (self.subject.runner()?, SpecFile::read(&self.file)?);
        let (mut edits, mut passed, mut cannot_run) = (Vec::new(), true, None);
        let record = |index| file.record(&runner, index);
        self.jobs.run(file.count(), &record, Result::is_err, &mut |recorded| {
            match recorded {
                Ok(edit) => edits.extend(edit),
                Err(Outcome::Error(failure)) => drop(cannot_run.get_or_insert(failure)),
                Err(outcome) => {
                    passed = false;
                    outcome.failure().inspect(|failure| eprintln!("error: {failure}\n"));
                }
            }
            Ok(())
        })?;
        if let Some(failure) = cannot_run {
            return Err(failure.into());
        }
        output::print(&file.edited(edits))?;
        Ok(passed)
    }
}
