//! Conformance suites: the three ways in which they are laid out, and the rules that judge an
//! answer.

pub mod checks;
mod entry;
mod expected;
mod fields;
mod files;
pub mod index;
pub mod judge;
pub mod known;
pub mod levels;
mod list;
mod manifest;
mod plan;

pub use entry::{Entry, Input};
pub use expected::Expected;
pub use files::Files;
pub use list::List;
pub use manifest::{Part, Settings};
pub use plan::{Catalogue, Filter, Layout, MAX_CASES, Plan};

use crate::paths::{join, split};

/// Whether the directory `suite` is `parent` or lies below it.
fn is_under(suite: &str, parent: &str) -> bool {
    suite.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
