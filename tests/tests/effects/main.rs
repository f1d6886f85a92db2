//! Fakes, typed boundaries, and record and replay, as a user meets them.

mod asynchronous;
mod blobs;
mod boundaries;
mod damaged;
mod fakes;
mod golden;
mod http;
mod mock;
mod modules;
mod one_shot;
mod replay;
mod secrets;
mod strict_lints;
mod unreported;

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use specmill::effects::{Effects, Reply};
use tempfile::TempDir;

/// A trace in a folder of its own.
struct Tape {
    folder: TempDir,
    path: PathBuf,
}

impl Tape {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { path: folder.path().join("run.jsonl"), folder }
    }

    /// The trace of `program`, whose effects give back their inputs.
    fn of(program: impl FnOnce(&Effects)) -> Self {
        let tape = Self::new();
        tape.record(program);
        tape
    }

    fn record(&self, program: impl FnOnce(&Effects)) {
        let effects = Effects::record(&self.path, echo);
        program(&effects);
        effects.finish();
    }

    fn replay(&self, program: impl FnOnce(&Effects)) {
        let effects = Effects::replay(&self.path).on_any(|name, _| panic!("`{name}` ran live"));
        program(&effects);
        effects.finish();
    }

    /// Why `program` does not replay.
    #[track_caller]
    fn divergence(&self, program: impl FnOnce(&Effects)) -> String {
        specmill_tests::failure_of(|| self.replay(program))
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    fn records(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Every file in the folder, one after another.
    fn all_files(&self) -> String {
        let folders = [self.folder.path().to_owned(), self.folder.path().join("blobs")];
        let entries = folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten();
        let files = entries.filter_map(|entry| fs::read(entry.unwrap().path()).ok());
        files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
    }
}

fn echo(_: &str, input: &Value) -> Reply {
    Ok(input.clone())
}

/// Calls an effect as a careless program does, which ignores what it gets.
fn swallow(effects: &Effects, name: &str, input: Value) {
    let _ = effects.call(name, input);
}

/// The fault that ends a run.
#[track_caller]
fn fault_of(effects: &Effects) -> String {
    effects.try_finish().unwrap_err().to_string()
}
