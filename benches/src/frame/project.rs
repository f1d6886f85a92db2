//! A generated package, built as a user's would be.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::{checkout, measure, work_folder};

pub struct Project {
    pub folder: PathBuf,
    /// Shared by all projects, so that dependencies are built once.
    pub target: PathBuf,
}

/// The line of a manifest that depends on this checkout. `more` is like `, features = ["clap"]`.
pub fn specmill_dependency(more: &str) -> String {
    format!("specmill = {{ path = {:?}{more} }}\n", checkout().join("runtime"))
}

impl Project {
    /// A fresh package with an empty library. `manifest_end` follows `[dev-dependencies]`.
    pub fn new(name: &str, manifest_end: &str) -> Self {
        let project =
            Self { folder: work_folder().join(name), target: work_folder().join("target") };
        let _ = fs::remove_dir_all(&project.folder);
        let package =
            format!("[package]\nname = \"{name}\"\nversion = \"0.0.0\"\nedition = \"2024\"");
        project.write(
            "Cargo.toml",
            format!("[workspace]\n\n{package}\n\n[dev-dependencies]\n{manifest_end}"),
        );
        project.write("src/lib.rs", "");
        project
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// A Cargo command in the package, to give to `measure`.
    pub fn cargo(&self, args: &[&str]) -> Command {
        let mut cargo = Command::new("cargo");
        cargo.args(args).current_dir(&self.folder).env("CARGO_TARGET_DIR", &self.target);
        cargo
    }

    /// Builds `tests/<name>.rs`, and gives the command that `cargo test` would run.
    pub fn test_binary(&self, name: &str) -> Command {
        let built = measure(
            &mut self.cargo(&["test", "--no-run", "--message-format=json", "--test", name]),
            0,
        );
        let messages =
            built.output.lines().filter_map(|line| line.parse::<serde_json::Value>().ok());
        let mut binaries = messages.filter(|message| message["profile"]["test"] == true);
        let mut command =
            Command::new(binaries.next_back().unwrap()["executable"].as_str().unwrap());
        command.current_dir(&self.folder).env("CARGO_MANIFEST_DIR", &self.folder);
        command
    }
}
