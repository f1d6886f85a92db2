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
    pub use crate::runspec::clap::DerivedParser;

    pub use crate::runspec::executable::{HelpFault, check_help};
    pub use crate::runspec::suite::{Subjects, Suite, SuiteCommand};
}

#[cfg(feature = "effects")]
pub mod effects {
    pub use serde_core::{Serialize, de::DeserializeOwned};

    pub use crate::effects::block_on::block_on;
    pub use crate::effects::codec::Shape;
    pub use crate::effects::crossing::{Arguments, Crossing};
    pub use crate::effects::golden::{Golden, Returning, ReturnsValue};

    /// Imported without their names, which could shadow the user's.
    pub mod codecs {
        pub use crate::effects::codec::{
            Converted as _, Erased as _, Io as _, Ours as _, Plain as _, Typed as _,
            TypedOrConverted as _, TypedOrFrom as _,
        };
    }
}
