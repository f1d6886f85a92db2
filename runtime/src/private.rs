pub use serde_json;
pub use specmill_formats as formats;

pub use crate::iospec::{spec_file::SpecFile, suite::Suite as IospecSuite};
pub use crate::program::binary;
pub use crate::support::conclude::{conclude, fail, or_fail};
pub use crate::support::exit_guard::ExitGuard;
pub use crate::support::jobs::{default_jobs, in_order};
pub use crate::support::settings::root_at_working_directory;

pub mod conformance {
    pub use crate::conformance::generated::Generated;
    pub use crate::conformance::journal::{CASE_ENDING, SUITE_FILE};
    pub use crate::conformance::run::Run;
}

pub mod runspec {
    #[cfg(feature = "clap")]
    pub use clap::CommandFactory;

    pub use crate::runspec::executable::{HelpFault, check_help};
    pub use crate::runspec::suite::{Subjects, Suite, SuiteCommand};
}
