//! The programs and folders that benchmarks use.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::measure;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where generated files go. They are kept between runs.
pub fn work_folder() -> PathBuf {
    let folder = checkout().join("benches/target/work");
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// A path in the corpus, which lies beside the checkout.
pub fn corpus(path: &str) -> PathBuf {
    let path = checkout().join("../shared/corpus").join(path);
    path.canonicalize().unwrap_or_else(|_| panic!("this group needs `{}`", path.display()))
}

/// The program of `src/bin/subject.rs`, in a debug build.
pub fn subject() -> PathBuf {
    build("benches/Cargo.toml", "subject", "dev").join("debug/subject")
}

/// The `specmill` command, in a release build, as `cargo install` makes it.
pub fn cli() -> PathBuf {
    build("cli/Cargo.toml", "specmill", "release").join("release/specmill")
}

fn build(manifest: &str, binary: &str, profile: &str) -> PathBuf {
    let target = checkout().join("benches/target");
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--bin", binary, "--profile", profile, "--target-dir"]).arg(&target);
    measure(cargo.arg("--manifest-path").arg(checkout().join(manifest)), 0);
    target
}

/// The `bin` folder of a Python environment that has these packages.
pub fn python(name: &str, packages: &[&str]) -> PathBuf {
    let environment = work_folder().join(format!("python-{name}"));
    if !environment.exists() {
        measure(Command::new("python3").args(["-m", "venv"]).arg(&environment), 0);
    }
    measure(Command::new(environment.join("bin/pip")).args(["install", "-q"]).args(packages), 0);
    environment.join("bin")
}
