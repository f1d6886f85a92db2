//! `runspec.toml`: a command tree, the rules of its command line, and the checks that follow.

mod args;
mod argv;
mod deserialize;
mod document;
pub mod env_file;
mod error;
mod group;
mod help;
mod identity;
mod load;
mod model;
mod parse;
mod pattern;
mod secrets;
mod spec;
mod tables;
mod value;

#[cfg(feature = "testing")]
pub mod listing;
#[cfg(feature = "testing")]
pub mod marks;
#[cfg(feature = "testing")]
pub mod smoke;
#[cfg(feature = "testing")]
pub mod write;

pub use args::{Args, Origin};
pub use document::At;
pub use error::{Error, ErrorKind};
pub use group::{Breach, Group};
pub use identity::{Enforcement, Identity, Target};
pub use load::name_fault;
pub use model::{Arg, Command, Kind, Runnable, same_name};
pub use parse::Surroundings;
pub use pattern::Pattern;
pub use secrets::MASK;
pub use spec::{Includes, Spec};
pub use value::{Constraint, Secret, Value};
