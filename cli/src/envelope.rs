//! `specmill envelope`: checks what a command printed.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_core::de::IgnoredAny;
use specmill::__private::formats::envelope::{MAX_BYTES, check_exit_code};
use specmill::__private::formats::visible;
use specmill::{Ending, envelope};

use crate::{Finished, output};

#[derive(Subcommand)]
pub(crate) enum Envelope {
    /// Check one envelope. If it is not valid, the kind of error is printed first
    Check {
        /// The `payloadType` that a success must have, such as `app.result/1`
        #[arg(long, value_name = "TYPE")]
        payload_type: String,

        /// Skip members that the protocol does not list, as a client does
        #[arg(long)]
        lenient: bool,

        /// The status with which the command ended, which `exitCode` must state
        #[arg(long, value_name = "STATUS", allow_negative_numbers = true)]
        exit_code: Option<i32>,

        /// The command's output; by default, or as `-`, standard input
        file: Option<PathBuf>,
    },
}

impl Envelope {
    pub(crate) fn run(self) -> Finished {
        let Self::Check { payload_type, lenient, exit_code, file } = self;
        let file = file.unwrap_or_else(|| "-".into());
        let bytes = read(&file).map_err(|error| {
            format!("cannot read `{}`: {error}", visible::inline(&file.to_string_lossy()))
        })?;
        let reader = if lenient {
            envelope::read_lenient::<IgnoredAny>
        } else {
            envelope::read::<IgnoredAny>
        };
        let checked = reader(bytes, &payload_type).and_then(|response| {
            let agrees = exit_code
                .map_or(Ok(()), |real| check_exit_code(response.exit_code, &Ending::Exited(real)));
            agrees.map(|()| response)
        });
        output::print(&match &checked {
            Ok(response) => match &response.outcome {
                Ok(_) => format!("ok: `{}` succeeded\n", response.command),
                Err(fault) => {
                    format!("ok: `{}` reports the fault {}\n", response.command, fault.code)
                }
            },
            Err(error) => format!("{error}\n"),
        })?;
        Ok(checked.is_ok())
    }
}

/// One byte past the limit is enough to refuse an endless stream.
fn read(file: &Path) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
