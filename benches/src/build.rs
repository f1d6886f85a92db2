//! The CPU time of a cold `cargo test --no-run`, for a project that adds one dependency.

use std::fs;
use std::time::Duration;

use crate::frame::{Project, Table, measure, median, specmill_dependency};

const ROUNDS: usize = 5;
const FEATURES: [&str; 5] = ["clap", "effects", "envelope", "harness", "screen"];

pub fn run(table: &mut Table) {
    let mut dependencies = vec![
        specmill_dependency(""),
        "trycmd = \"1\"".to_owned(),
        "assert_cmd = \"2\"\npredicates = \"3\"".to_owned(),
        specmill_dependency(", default-features = false"),
    ];
    dependencies
        .extend(FEATURES.map(|name| specmill_dependency(&format!(", features = [{name:?}]"))));
    let mut times = vec![Vec::new(); dependencies.len()];
    for _ in 0..ROUNDS {
        for (times, dependency) in times.iter_mut().zip(&dependencies) {
            times.push(cold(dependency));
        }
    }
    let times: Vec<Duration> = times.into_iter().map(median).collect();
    let (&[ours, trycmd, assert_cmd, parser], with_features) = times.split_first_chunk().unwrap();
    table
        .row("Cold build, default features (CPU)", ours)
        .within(0.5, "trycmd", trycmd)
        .beside("assert_cmd with predicates", assert_cmd);
    table.row("With no default features", parser).beside("default features", ours);
    for (feature, &time) in FEATURES.iter().zip(with_features) {
        table.row(&format!("With `{feature}`"), time).beside("default features", ours);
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
