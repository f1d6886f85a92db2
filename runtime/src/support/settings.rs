//! The environment variables that specmill reads. A value that makes no sense is an error, since a
//! misspelt `SPECMILL=bless` must not pass for a plain run.

use std::env;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use specmill_formats::suggest;

use crate::Failure;

/// What `SPECMILL` asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Check,
    Bless,
    Record,
}

pub(crate) fn mode() -> Result<Mode, Failure> {
    match variable("SPECMILL").as_deref() {
        None => Ok(Mode::Check),
        Some("bless") => Ok(Mode::Bless),
        Some("record") => Ok(Mode::Record),
        Some(other) => Err(Failure::new(format!("`SPECMILL={other}` is not a mode"))
            .help(suggest::advice(other, &["bless", "record"]))),
    }
}

/// The deadline of a case that sets none.
pub(crate) fn default_timeout() -> Result<Duration, Failure> {
    Ok(Duration::from_millis(number("SPECMILL_TIMEOUT_MS")?.unwrap_or(10_000)))
}

/// What varies generated inputs.
pub(crate) fn seed() -> Result<Option<u64>, Failure> {
    number("SPECMILL_SEED")
}

/// Where conformance tests leave their results.
pub(crate) fn report_folder() -> Option<PathBuf> {
    env::var_os("SPECMILL_REPORT").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// What the processes of one test run have in common, if the runner starts one for each test.
pub(crate) fn shared_run_id() -> Option<String> {
    variable("NEXTEST_RUN_ID")
}

static ROOT: OnceLock<PathBuf> = OnceLock::new();

/// The folder that paths in tests are relative to. Cargo and nextest say where it is now, so a
/// checkout can move; a test binary that is run by hand uses the working directory.
pub(crate) fn package_root() -> PathBuf {
    ROOT.get_or_init(|| {
        env::var_os("CARGO_MANIFEST_DIR").map_or_else(working_directory, PathBuf::from)
    })
    .clone()
}

/// Makes paths relative to the working directory, as a command's must be even when Cargo starts it.
pub fn root_at_working_directory() {
    ROOT.get_or_init(working_directory);
}

fn working_directory() -> PathBuf {
    env::current_dir().unwrap_or_default()
}

fn variable(name: &str) -> Option<String> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(|value| value.to_string_lossy().into_owned())
}

fn number(name: &str) -> Result<Option<u64>, Failure> {
    let Some(text) = variable(name) else { return Ok(None) };
    text.parse()
        .map(Some)
        .map_err(|_| Failure::new(format!("`{name}={text}` is not a whole number")))
}
