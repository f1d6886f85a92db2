//! Checks or revises the exact contents that a run names: stdout, stderr and files.

use std::borrow::Cow;
use std::fs;
use std::io::ErrorKind;

use specmill_formats::exchange::{Conversation, Pattern};
use specmill_formats::iospec::revise::Change;
use specmill_formats::iospec::transcript;
use specmill_formats::source;

use super::judgement::Fault;
use super::stage::{self, Performer};
use super::trial::{BLESS_HELP, Goal, Trial};
use super::{Case, Contents, Kind, Setting};
use crate::files::Inputs;
use crate::support::rewrite::{Rewrite, announce};
use crate::support::settings::package_root;
use crate::{Expected, Failure, Form, engine, files};

/// The most output that is searched for a presentation error.
const LARGEST_BLEMISHED: usize = 1 << 20;

impl Trial<'_> {
    pub(super) fn check_streams(
        &mut self,
        case: &Case,
        performer: &Performer,
        run: &Conversation,
    ) -> Result<(), Fault> {
        let with_stderr = |fault: Fault| fault.map(|failure| run.with_stderr(failure));
        let mut stdout_is_checked = case.kind != Kind::Standard || transcript::checks_output(case);
        for (index, setting) in case.settings.iter().enumerate() {
            let line = case.line_of_setting(index);
            let new = match setting {
                Setting::Stdout(expected) => {
                    stdout_is_checked = true;
                    self.compare(expected, "stdout", &run.stdout, line)
                        .map_err(with_stderr)?
                        .map(Setting::Stdout)
                }
                Setting::Stderr(_) if performer.is_merged() => {
                    return Err(engine::merged_stderr().at(self.place(line)).into());
                }
                Setting::Stderr(expected) => {
                    self.compare(expected, "stderr", &run.stderr, line)?.map(Setting::Stderr)
                }
                _ => None,
            };
            if let Some(new) = new {
                self.revise(Change::Setting(Some(index), new));
            }
        }
        if !stdout_is_checked && !run.stdout.is_empty() {
            let nothing = Contents::Inline("".into());
            if let Some(new) =
                self.compare(&nothing, "stdout", &run.stdout, case.lineno).map_err(with_stderr)?
            {
                self.revise(Change::Setting(None, Setting::Stdout(new)));
            }
        }
        Ok(())
    }

    pub(super) fn check_files(&mut self, case: &Case) -> Result<(), Fault> {
        let (mut named, mut closed_at) = (Vec::new(), None);
        for (index, setting) in case.settings.iter().enumerate() {
            let line = case.line_of_setting(index);
            match setting {
                Setting::FileAfter(name, expected) => {
                    if let Some(new) = self.check_file(name, expected.as_ref(), line)? {
                        self.revise(Change::Setting(
                            Some(index),
                            Setting::FileAfter(name.clone(), Some(new)),
                        ));
                    }
                    named.push(name.clone());
                }
                Setting::FilesAfter(model) => {
                    named.extend(self.check_tree(case, model, line)?);
                    closed_at = Some(line);
                }
                Setting::NoOtherFiles => closed_at = Some(line),
                _ => {}
            }
        }
        let Some(line) = closed_at else { return Ok(()) };
        let named: Vec<&str> = named.iter().map(String::as_str).collect();
        files::check_no_others(&self.stage.folder, &named)
            .map_err(|failure| self.wrong_at(line, failure))
    }

    fn check_file(
        &mut self,
        name: &str,
        expected: Option<&Contents>,
        line: usize,
    ) -> Result<Option<Contents>, Fault> {
        let folder = &self.stage.folder;
        let checked = match expected {
            None => files::check_absent(folder, name),
            Some(_) if name.ends_with('/') => {
                files::check_file(folder, name, &"".into(), &self.stage.placeholders)
            }
            Some(expected) => match files::read(folder, name) {
                Ok(actual) => return self.compare(expected, &format!("`{name}`"), &actual, line),
                Err(failure) => Err(failure),
            },
        };
        checked.map(|()| None).map_err(|failure| self.wrong_at(line, failure))
    }

    fn check_tree(&self, case: &Case, model: &str, line: usize) -> Result<Vec<String>, Fault> {
        let (path, stage) = (package_root().join(model), &self.stage);
        if self.goal == Goal::Bless {
            let names = |setting: &Setting, name: &str| matches!(setting, Setting::FileAfter(own, _) if own == name);
            let is_due = |name: &str| !case.settings.iter().any(|setting| names(setting, name));
            files::mirror(&stage.folder, &path, &is_due, &self.inputs(), &stage.placeholders)
                .map_err(|failure| self.wrong_at(line, failure))?;
        }
        files::check_tree(&stage.folder, &path, &stage.placeholders).map_err(|failure| {
            self.wrong_at(line, failure.note(format!("what is expected is in `{model}`")))
        })
    }

    /// Checks `actual`. Blessing rewrites an expected file, and gives what inline contents become.
    fn compare(
        &mut self,
        contents: &Contents,
        what: &str,
        actual: &[u8],
        line: usize,
    ) -> Result<Option<Contents>, Fault> {
        let (expected, saved) = match contents {
            Contents::Inline(inline) => (Cow::Borrowed(inline), None),
            Contents::File(form, path) => {
                let saved = read_if_there(path)?;
                (
                    Cow::Owned(expectation(*form, saved.as_deref().unwrap_or_default())),
                    Some((path, saved)),
                )
            }
        };
        let mut failure = match (expected.check(what, actual, &self.stage.placeholders), &saved) {
            (_, Some((path, None))) => {
                Failure::new(format!("there is no file `{path}` to compare {what} with"))
            }
            (Ok(()), _) => return Ok(None),
            (Err(failure), Some((path, _))) => {
                failure.note(format!("what is expected is in `{path}`"))
            }
            (Err(failure), None) => failure,
        };
        failure = failure.at(self.place(line));
        if self.goal == Goal::Grade && resembles(&expected, actual) {
            self.blemish.get_or_insert(failure);
            return Ok(None);
        }
        if self.goal != Goal::Bless {
            return Err(Fault::wrong(failure.help(BLESS_HELP)));
        }
        let new = expected
            .revised(what, actual, &self.stage.placeholders)
            .map_err(|why| self.wrong_at(line, why))?;
        let Some((path, saved)) = saved else { return Ok(Some(Contents::Inline(new))) };
        if self.inputs().hold(&package_root().join(path)) {
            return Err(Fault::wrong(
                failure.note("this was not blessed: the file is an input of the case too"),
            ));
        }
        rewrite_expected(path, saved.as_deref(), new)?;
        Ok(None)
    }

    fn inputs(&self) -> Inputs {
        let mut inputs = stage::inputs(&self.runner.settings, Inputs::default());
        for run in [self.case].into_iter().chain(&self.case.steps) {
            inputs = stage::inputs(&run.settings, inputs);
        }
        inputs
    }

    fn wrong_at(&self, line: usize, failure: Failure) -> Fault {
        Fault::wrong(failure.at(self.place(line)))
    }
}

fn read_if_there(path: &str) -> Result<Option<Vec<u8>>, Failure> {
    match fs::read(package_root().join(path)) {
        Ok(contents) => Ok(Some(contents)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Failure::new(format!("cannot read `{path}`: {error}"))),
    }
}

fn expectation(form: Form, saved: &[u8]) -> Expected {
    let unmarked = saved.strip_prefix("\u{feff}".as_bytes()).filter(|_| form == Form::Json);
    Expected { form, contents: unmarked.unwrap_or(saved).to_vec() }
}

fn resembles(expected: &Expected, actual: &[u8]) -> bool {
    expected.form == Form::Text
        && actual.len() <= LARGEST_BLEMISHED
        && Pattern::literal(&String::from_utf8_lossy(&expected.contents)).resembles(actual)
}

fn rewrite_expected(path: &str, old: Option<&[u8]>, mut new: Expected) -> Result<(), Failure> {
    if new.form != Form::Bytes && source::has_crlf(old.unwrap_or_default()) {
        new.contents = source::with_line_ends(&String::from_utf8_lossy(&new.contents), true).into();
    }
    let rewrite = Rewrite::lock(&package_root().join(path))?;
    let now = read_if_there(path)?;
    if now.as_deref() != old && now.as_ref() != Some(&new.contents) {
        return Err(Failure::new(format!(
            "`{path}` changed while this case ran, and was not blessed"
        )));
    }
    rewrite.replace(&new.contents)?;
    announce(path);
    Ok(())
}
