//! `specmill runspec test`: two checks for each runnable, of its spec and of its executable.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use specmill::__private::formats::runspec::write;
use specmill::__private::formats::suggest;
use specmill::__private::runspec::{HelpFault, check_help};
use specmill::runspec::ParseHarness;
use specmill::{Failure, Outcome};

use super::discover;
use super::executables::{Executables, Finder};
use super::report::{self, Smoke, Verdict};
use crate::runner::JobFlags;
use crate::{Finished, output};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub(crate) struct Test {
    /// A spec, a folder to search, a Cargo workspace or a Python environment
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Where the executables are [default: the environment's, or what Cargo builds]
    #[arg(long, value_name = "DIR")]
    bin_dir: Option<PathBuf>,

    /// Check the specs alone, and run no executable
    #[arg(long, conflicts_with = "bin_dir")]
    spec_only: bool,

    /// Test only this runnable
    #[arg(short, long, value_name = "NAME")]
    runnable: Option<String>,

    /// The form of the report
    #[arg(short, long, default_value = "text")]
    format: Format,

    /// How long an executable may take to show its help
    #[arg(long, value_name = "MS", default_value_t = 30_000)]
    timeout: u64,

    #[command(flatten)]
    jobs: JobFlags,
}

/// One runnable, or a spec that does not load.
struct Job {
    source: PathBuf,
    name: String,
    spec: Result<ParseHarness, Failure>,
    executables: Option<Arc<Executables>>,
}

impl Test {
    pub(super) fn run(self) -> Finished {
        let mut known = Vec::new();
        let jobs = self.jobs(&mut known)?;
        let mut verdicts = Vec::new();
        let timeout = Duration::from_millis(self.timeout);
        self.jobs.run(
            jobs.len(),
            &|index| jobs[index].run(timeout),
            |it| !it.is_ok(),
            &mut |verdict| {
                let line = if self.format == Format::Text {
                    report::text(&verdict)
                } else {
                    String::new()
                };
                verdicts.push(verdict);
                output::print(&line)
            },
        )?;
        output::print(&match self.format {
            Format::Text => report::summary(&verdicts),
            Format::Json => report::json(&verdicts),
        })?;
        if jobs.is_empty() {
            let known: Vec<&str> = known.iter().map(String::as_str).collect();
            match &self.runnable {
                Some(name) if !known.is_empty() => {
                    eprintln!(
                        "error: there is no runnable `{name}`; {}",
                        suggest::advice(name, &known)
                    );
                }
                _ => eprintln!("error: no `runspec.toml` was found, so nothing was tested"),
            }
        }
        Ok(!jobs.is_empty() && verdicts.iter().all(Verdict::is_ok))
    }

    /// Adds the name of every runnable to `known`, whether it is tested or not.
    fn jobs(&self, known: &mut Vec<String>) -> Result<Vec<Job>, Box<dyn std::error::Error>> {
        let bin_dir = self.bin_dir.as_deref().map(std::path::absolute).transpose()?;
        if let Some(folder) = bin_dir.as_deref().filter(|folder| !folder.is_dir()) {
            return Err(format!("there is no folder `{}`", folder.display()).into());
        }
        let (mut jobs, mut finder) = (Vec::new(), Finder::default());
        for found in discover::specs(&self.paths)? {
            let source = found.spec.clone();
            let harness = match ParseHarness::try_from_path(shown(&source)) {
                Ok(harness) => harness,
                Err(error) => {
                    let name = shown(&source).display().to_string();
                    jobs.push(Job { source, name, spec: Err(error.into()), executables: None });
                    continue;
                }
            };
            for name in harness.runnables() {
                known.push(name.to_owned());
                if self.runnable.as_ref().is_none_or(|wanted| wanted == name) {
                    let executables =
                        (!self.spec_only).then(|| finder.of(&found, bin_dir.as_deref()));
                    let (source, name) = (source.clone(), name.to_owned());
                    jobs.push(Job { source, name, spec: Ok(harness.clone()), executables });
                }
            }
        }
        Ok(jobs)
    }
}

/// A path as messages give it: from the working directory, if it is below that.
fn shown(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

impl Job {
    fn run(&self, timeout: Duration) -> Verdict {
        let harness = self.spec.clone().and_then(|spec| Ok(spec.try_runnable(&self.name)?));
        let entry_point = match &self.executables {
            Some(executables) => {
                Some(self.entry_point(executables, harness.as_ref().ok(), timeout))
            }
            None if self.spec.is_err() => {
                Some(Err(Failure::new("not run, as the spec does not load").into()))
            }
            None => None,
        };
        let smoke = harness.and_then(|harness| smoke(&harness));
        Verdict { runnable: self.name.clone(), source: self.source.clone(), smoke, entry_point }
    }

    /// The executable of a faulty runnable is still run, and held to its name alone.
    fn entry_point(
        &self,
        executables: &Executables,
        harness: Option<&ParseHarness>,
        timeout: Duration,
    ) -> Result<(), HelpFault> {
        let program = executables.find(&self.name)?;
        let bare = || ParseHarness::from_toml(&format!("[{}]", write::key(&self.name)));
        check_help(&harness.cloned().unwrap_or_else(bare), &program, timeout)
    }
}

fn smoke(harness: &ParseHarness) -> Result<Smoke, Failure> {
    let mut smoke = Smoke::default();
    for (label, outcome) in harness.try_smoke()? {
        match outcome {
            Outcome::Skip(reason) => smoke.ignored.push(format!("{label}: {reason}")),
            Outcome::Fail(failure) | Outcome::Error(failure) => return Err(failure),
            Outcome::Pass | Outcome::KnownFailure { .. } => smoke.passed.push(label),
        }
    }
    Ok(smoke)
}
