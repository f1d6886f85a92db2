//! Prints every speed target beside its peer and floor.

mod build;
mod conformance;
mod effects;
mod engine;
mod envelope;
mod everyday;
mod frame;
mod runspec;

use std::process::{Command, ExitCode};

use frame::Table;

type Group = (&'static str, fn(&mut Table));

const GROUPS: &[Group] = &[
    ("build", build::run),
    ("conformance", conformance::run),
    ("conformance-builds", conformance::run_builds),
    ("effects", effects::run),
    ("engine", engine::run),
    ("envelope", envelope::run),
    ("everyday", everyday::run),
    ("runspec", runspec::run),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<&str> = GROUPS.iter().map(|group| group.0).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("error: there is no group `{unknown}`; there are {}", names.join(", "));
        return ExitCode::from(2);
    }
    for (name, run) in GROUPS {
        if wanted == [*name] {
            run(&mut Table::start(name));
        } else if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            // A process for each: a peer that forks is slowed by the memory that another group left.
            if !Command::new(std::env::current_exe().unwrap()).arg(name).status().unwrap().success()
            {
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
