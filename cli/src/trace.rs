//! `specmill trace`: reads effect traces.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use specmill::__private::formats::effects::{Trace, first_difference, show, verify};
use specmill::__private::formats::visible;
use specmill::SpecError;

use crate::{Finished, output};

/// More faults of one trace than this are only counted.
const MOST_FAULTS: usize = 50;

#[derive(Subcommand)]
pub(crate) enum Traces {
    /// Draw a run as a tree
    Show {
        /// The trace
        file: PathBuf,

        /// Do not cut long values
        #[arg(long)]
        full: bool,
    },
    /// Check the keys, blobs, numbering and canonical form of traces
    Verify {
        /// The traces
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Find where two runs part. Ids, times and how a call was served do not count
    Diff {
        /// The trace that is shown as expected
        old: PathBuf,
        /// The trace that is shown as actual
        new: PathBuf,
    },
}

impl Traces {
    pub(crate) fn run(self) -> Finished {
        match self {
            Self::Show { file, full } => {
                output::print(&show(&read(&file)?, full))?;
                Ok(true)
            }
            Self::Verify { files } => {
                files.iter().try_fold(true, |passed, file| Ok(verify_file(file)? && passed))
            }
            Self::Diff { old, new } => {
                let difference = first_difference(&read(&old)?, &read(&new)?)?;
                output::print(
                    &difference
                        .as_ref()
                        .map_or("the runs do the same\n".to_owned(), |found| format!("{found}\n")),
                )?;
                Ok(difference.is_none())
            }
        }
    }
}

fn read(file: &Path) -> Result<Trace, SpecError> {
    Trace::read(Path::new(""), &file.to_string_lossy())
}

/// A damaged trace fails the check. One that cannot be opened is an error.
fn verify_file(file: &Path) -> Finished {
    let faults = match read(file) {
        Ok(trace) => verify(&trace),
        Err(error) if error.place().is_some() => vec![error],
        Err(error) => return Err(error.into()),
    };
    let mut report: String =
        faults.iter().take(MOST_FAULTS).map(|fault| format!("error: {fault}\n")).collect();
    let name = visible::inline(&file.to_string_lossy());
    report += &match faults.len() {
        0 => format!("{name}: ok\n"),
        1 => format!("{name}: 1 fault\n"),
        count => format!("{name}: {count} faults\n"),
    };
    output::print(&report)?;
    Ok(faults.is_empty())
}
