//! Whole applications in memory.

mod applications;
mod callers_thread;
mod cancellation;
mod exits;
mod isolation;
