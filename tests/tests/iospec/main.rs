//! `iospec!` and the IoSpec library, on right and wrong programs.

mod everyday;
mod transcripts;
