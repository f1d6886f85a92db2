//! The checks that follow from a spec: invocations that it must accept, and others that it must
//! refuse, each for one reason.

mod arg_checks;
mod check;
mod group_checks;
mod invent;
mod judge;
mod plan;
mod preset;
mod solve;
mod trial;

pub use check::{Against, Aspect, Check, Task, Unmade};
pub use plan::Planner;
pub use preset::Preset;
pub use trial::{Expect, Invocation, Setting, Trial, Way};
