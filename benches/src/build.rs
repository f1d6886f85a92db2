//! The CPU time of a cold `cargo test --no-run`, for a project that adds one dependency.

use std::fs;
use std::time::Duration;

use crate::frame::{Project, Table, measure, median, specmill_dependency};

const ROUNDS: usize = 3;

pub fn run(table: &mut Table) {
    let (mut ours, mut trycmd) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(cold(&specmill_dependency("")));
        trycmd.push(cold("trycmd = \"1\""));
    }
    let ours = median(ours);
    table
        .row("cold build, default features (CPU)", ours)
        .within(0.5, "trycmd", median(trycmd))
        .beside("assert_cmd with predicates", cold("assert_cmd = \"2\"\npredicates = \"3\""));
    let parser = cold(&specmill_dependency(", default-features = false"));
    table.row("with no default features", parser).beside("default features", ours);
    for feature in ["clap", "effects", "envelope", "harness", "screen"] {
        let time = cold(&specmill_dependency(&format!(", features = [\"{feature}\"]")));
        table.row(&format!("with `{feature}`"), time).beside("default features", ours);
    }
}

fn cold(dependency: &str) -> Duration {
    let mut project = Project::new("cold", dependency);
    project.target = project.folder.join("target");
    measure(&mut project.cargo(&["fetch"]), 0);
    // Cargo builds a dependency incrementally only if it is a path, as ours is here and is not for users.
    let cost =
        measure(project.cargo(&["test", "--no-run", "--offline"]).env("CARGO_INCREMENTAL", "0"), 0);
    fs::remove_dir_all(&project.target).unwrap();
    cost.cpu
}
