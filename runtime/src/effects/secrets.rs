//! The secrets of a one-shot run.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use specmill_formats::effects::{EffectError, read_secrets};

use crate::Failure;
use crate::support::settings::package_root;

/// The values of a secrets file, which only the live handler of a [`OneShot`](super::OneShot) sees.
#[derive(Clone, Default)]
pub struct Secrets(pub(super) BTreeMap<String, String>);

impl Secrets {
    pub(super) fn read(path: &Path) -> Result<Self, Failure> {
        Ok(Self(read_secrets(&package_root(), &path.to_string_lossy())?))
    }

    /// The secret of this name, or the error `secret_missing`.
    pub fn get(&self, name: &str) -> Result<&str, EffectError> {
        let missing =
            || EffectError::new("secret_missing", format!("the secrets file has no `{name}`"));
        self.0.get(name).map(String::as_str).ok_or_else(missing)
    }
}

/// Shows the names alone.
impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
