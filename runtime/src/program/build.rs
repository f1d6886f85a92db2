//! A program's build step. It runs once for all tests, since a second run would replace the
//! program while another test is using it.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use specmill_formats::exchange::{Dialogue, Ending};
use specmill_formats::{hash, visible};

use super::{Program, Target};
use crate::Failure;
use crate::engine::{self, Settings};

const BUILD_TIMEOUT: Duration = Duration::from_secs(600);

/// Why a program was not built.
#[derive(Clone)]
pub(crate) struct BuildError {
    /// The step's stdout and stderr, if it ran and refused. None if it could not start, or hung.
    pub(crate) output: Option<Vec<u8>>,
    pub(crate) failure: Failure,
}

type Built = Result<(), BuildError>;

impl Program {
    /// Runs the build step, if there is one and it has not run.
    pub(crate) fn built(&self) -> Built {
        static BUILDS: Mutex<Vec<(String, Arc<OnceLock<Built>>)>> = Mutex::new(Vec::new());
        let Some(step) = &self.build else { return Ok(()) };
        if !matches!(step.target, Target::Command(_)) {
            return run(step);
        }
        let key =
            format!("{step:?} {:?} {:?} {}", step.working_folder(), step.env, step.inherits_env);
        let mut builds = BUILDS.lock().unwrap_or_else(PoisonError::into_inner);
        let index = builds.iter().position(|build| build.0 == key).unwrap_or_else(|| {
            builds.push((key.clone(), Arc::default()));
            builds.len() - 1
        });
        let build = Arc::clone(&builds[index].1);
        drop(builds);
        build.get_or_init(|| once_a_test_run(step, &key)).clone()
    }
}

/// nextest starts a process for each test, so those agree through a file beside the test binary.
fn once_a_test_run(step: &Program, key: &str) -> Built {
    let Some((mut stamp, test_run)) = locked_stamp(key) else { return run(step) };
    let mut built_in = String::new();
    if stamp.read_to_string(&mut built_in).is_err() || built_in != test_run {
        run(step)?;
        let _ = stamp.rewind().and_then(|()| stamp.write_all(test_run.as_bytes()));
    }
    Ok(())
}

fn locked_stamp(key: &str) -> Option<(File, String)> {
    let test_run = crate::support::settings::shared_run_id()?;
    let path = std::env::current_exe()
        .ok()?
        .with_file_name(format!("specmill-build-{:x}", hash::stable(key.as_bytes())));
    let stamp =
        File::options().read(true).write(true).create(true).truncate(false).open(path).ok()?;
    stamp.lock().ok()?;
    Some((stamp, test_run))
}

fn run(step: &Program) -> Built {
    let mut dialogue = Dialogue::replies_only(None);
    dialogue.stdin = Some(Vec::new());
    let settings =
        Settings { timeout: Some(BUILD_TIMEOUT), merge_stderr: true, ..Settings::default() };
    let run = engine::converse(step, dialogue, &settings)
        .map_err(|failure| BuildError { output: None, failure })?;
    if run.ending == Ending::Exited(0) {
        return Ok(());
    }
    let failure = Failure::new(format!("the build step {}", run.ending))
        .field("command", &format!("{step:?}"))
        .head("its output", &visible::bytes(&run.stdout));
    Err(BuildError { output: run.ending.is_exit().then_some(run.stdout), failure })
}
