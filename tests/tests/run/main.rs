//! The run builder.

mod answers;
#[cfg(unix)]
mod assertions;
#[cfg(unix)]
mod files;
#[cfg(unix)]
mod programs;
