//! What every kind of spec needs in order to run as a test.

pub(crate) mod conclude;
pub(crate) mod exit_guard;
pub(crate) mod jobs;
pub(crate) mod lock;
pub(crate) mod panics;
pub(crate) mod rewrite;
pub(crate) mod scratch;
pub(crate) mod settings;
pub(crate) mod threads;
