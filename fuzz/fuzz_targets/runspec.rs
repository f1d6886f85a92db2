//! The input is a spec, then its arguments on a line each, then two files that it may include, with
//! a form feed between each two. The checks planned from a spec must pass on its own parser.
#![no_main]

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use specmill_formats::runspec::smoke::{Against, Planner, Task};
use specmill_formats::runspec::{Includes, Origin, Spec, Surroundings};
use specmill_formats::source::Source;

struct Nowhere;

impl Surroundings for Nowhere {
    fn variable(&self, _: &str) -> Option<(&OsStr, Origin)> {
        None
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        Ok(Path::new("/").join(path))
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('\x0c');
    let mut next = || parts.next().unwrap_or_default();
    let (spec, argv) = (Source::new("runspec.toml", next()), next().lines().collect::<Vec<_>>());
    let included = [Source::new("a.toml", next()), Source::new("sub/b.toml", next())];
    let Ok(spec) =
        Spec::parse(spec, Includes::Embedded(&included)).map_err(|error| error.to_string())
    else {
        return;
    };
    for name in spec.names() {
        let Ok(runnable) = spec.runnable(name).map_err(|error| error.to_string()) else { continue };
        let _ = runnable
            .parse(&argv, &Nowhere)
            .map(|args| format!("{args:?}"))
            .map_err(|error| error.to_string());
        let mut planner = Planner::new(&runnable, &[], 0);
        for command in runnable.commands() {
            for check in planner.checks(command, Against::default()).unwrap_or_default() {
                if let Ok(Task::Parse(trial)) = check.task {
                    trial.on_spec(&runnable, command).unwrap();
                }
            }
        }
    }
});
