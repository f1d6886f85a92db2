pub use serde_json;
pub use specmill_formats as formats;

pub use crate::support::conclude::{conclude, fail};
pub use crate::support::exit_guard::ExitGuard;
pub use crate::support::jobs::{default_jobs, in_order};
