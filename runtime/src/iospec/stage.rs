//! Where the runs of one case take place: a folder with its files, and a program set up in it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use specmill_formats::exact::Placeholders;
use specmill_formats::exchange::{Conversation, Dialogue};
use specmill_formats::iospec::transcript::Scribe;

use super::judgement::Fault;
use super::{Contents, Runner, Setting, Verdict};
use crate::files::Inputs;
use crate::support::scratch::Scratch;
use crate::support::settings::package_root;
use crate::{Failure, Program, engine, files};

pub(super) struct Stage {
    scratch: Option<Scratch>,
    pub(super) folder: PathBuf,
    pub(super) placeholders: Placeholders,
}

/// A program with the settings of one run.
pub(super) struct Performer {
    pub(super) program: Program,
    settings: engine::Settings,
    stream: bool,
    stdin: Option<Vec<u8>>,
}

impl Stage {
    /// A stage in a fresh folder, or else in the program's own.
    pub(super) fn new(runner: &Runner, program: &Program, is_fresh: bool) -> Result<Self, Failure> {
        let scratch = if is_fresh { Some(Scratch::new()?) } else { None };
        let folder = scratch.as_ref().map_or_else(|| program.working_folder(), |s| s.path().into());
        let placeholders = runner.placeholders.for_run(&package_root(), &folder);
        Ok(Self { scratch, folder, placeholders })
    }

    /// Puts the files of these settings in the folder.
    pub(super) fn furnish(&self, settings: &[Setting]) -> Result<(), Failure> {
        let Some(scratch) = &self.scratch else { return Ok(()) };
        for setting in settings {
            match setting {
                Setting::Files(fixture) => {
                    files::copy_folder(scratch, &package_root().join(fixture))?
                }
                Setting::File(name, contents) => files::create(scratch, name, &given(contents)?)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The program with each layer of settings on top of those before it.
    pub(super) fn cast(
        &self,
        program: &Program,
        layers: &[&[Setting]],
    ) -> Result<Performer, Failure> {
        let mut program = program.clone();
        if self.scratch.is_some() {
            program = program.in_case_folder(&self.folder);
        }
        let (mut settings, mut stream, mut stdin) = (engine::Settings::default(), false, None);
        for &layer in layers {
            for setting in layer {
                match setting {
                    Setting::Args(args) => {
                        for arg in args {
                            program.args.push(self.placeholders.fill(arg).into());
                        }
                    }
                    Setting::Env(name, value) => {
                        program = program.env(name, self.placeholders.fill(value));
                    }
                    Setting::EnvRemove(names) => {
                        for name in names {
                            program = program.env_remove(name);
                        }
                    }
                    Setting::EnvClear => program.inherits_env = false,
                    Setting::Terminal => program = program.terminal(),
                    Setting::Stream => stream = true,
                    Setting::MergeStderr => settings.merge_stderr = true,
                    Setting::TimeoutMs(time) => {
                        settings.timeout = Some(Duration::from_millis(*time))
                    }
                    Setting::Stdin(contents) => stdin = Some(given(contents)?),
                    _ => {}
                }
            }
        }
        Ok(Performer { program, settings, stream, stdin })
    }

    pub(super) fn scribe(&self, performer: &Performer) -> Scribe {
        let folder = self.scratch.as_ref().map(|_| self.folder.to_string_lossy().into_owned());
        Scribe { stream: performer.stream, folder }
    }

    /// Leaves the scratch folder, if there is one, for the user to look at.
    pub(super) fn keep_for(&mut self, failure: Failure) -> Failure {
        match &mut self.scratch {
            Some(scratch) => scratch.keep_for(failure),
            None => failure,
        }
    }
}

impl Performer {
    pub(super) fn converse(
        &self,
        mut dialogue: Dialogue,
        whole_run: bool,
    ) -> Result<Conversation, Fault> {
        if let Err(error) = self.program.built() {
            let verdict = error.output.map(|_| Verdict::BuildError);
            return Err(Fault { verdict, failure: error.failure });
        }
        (dialogue.stream, dialogue.whole_run) = (self.stream, whole_run);
        dialogue.stdin.clone_from(&self.stdin);
        Ok(engine::converse(&self.program, dialogue, &self.settings)?)
    }

    /// Whether stderr goes where stdout does.
    pub(super) fn is_merged(&self) -> bool {
        self.settings.merge_stderr || self.program.terminal
    }
}

/// Whether a setting is about the files of a case, which then gets a folder of its own.
pub(super) fn concerns_files(setting: &Setting) -> bool {
    use Setting::{File, FileAfter, Files, FilesAfter, NoOtherFiles};
    matches!(setting, File(..) | Files(_) | FileAfter(..) | FilesAfter(_) | NoOtherFiles)
}

/// These `inputs`, and the fixtures that the settings name.
pub(super) fn inputs(settings: &[Setting], mut inputs: Inputs) -> Inputs {
    for fixture in settings.iter().filter_map(Setting::fixture) {
        inputs.add(&package_root().join(fixture));
    }
    inputs
}

pub(super) fn check_needs(settings: &[Setting]) -> Result<(), Failure> {
    match settings.iter().find_map(Setting::unmet_need) {
        Some(need) => Err(Failure::new(format!("this case needs {need}, which is not there"))),
        None => Ok(()),
    }
}

fn given(contents: &Contents) -> Result<Vec<u8>, Failure> {
    match contents {
        Contents::Inline(inline) => Ok(inline.contents.clone()),
        Contents::File(_, path) => fs::read(package_root().join(path))
            .map_err(|error| Failure::new(format!("cannot read `{path}`: {error}"))),
    }
}
