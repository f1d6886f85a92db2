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

/// `name` as seen from where `folder` is named, with `/` on every system.
fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || std::path::Path::new(name).is_absolute() {
        name.to_owned()
    } else {
        format!("{}/{name}", folder.trim_end_matches('/'))
    }
}

/// The folder of a path, and its last part.
fn split(path: &str) -> (&str, &str) {
    match path.rfind(std::path::is_separator) {
        Some(at) => (&path[..at.max(1)], &path[at + 1..]),
        None => ("", path),
    }
}

/// Whether the directory `suite` is `parent` or lies below it.
fn is_under(suite: &str, parent: &str) -> bool {
    suite.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
