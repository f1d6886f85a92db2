//! What every group of benchmarks shares.

mod project;
mod table;
mod timing;
mod tools;

pub use project::{Project, specmill_dependency};
pub use table::Table;
pub use timing::{Cost, measure, median, race};
pub use tools::{checkout, cli, corpus, python, subject, work_folder};
