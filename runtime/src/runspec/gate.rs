//! `run_as`: refuses a run under the wrong account. Nothing is escalated.

use specmill_formats::runspec::{Enforcement, Runnable, Target};

use super::{Error, ErrorKind, locate};
use crate::platform::account;

#[cfg(feature = "testing")]
pub use lifting::{NoRunAsCheck, no_run_as_check};

/// An error for the wrong user, or a warning if the spec only warns.
pub(super) fn admit(
    runnable: &Runnable,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Option<String>, Error> {
    #[cfg(feature = "testing")]
    if lifting::is_lifted() {
        return Ok(None);
    }
    let Some(current) = account::current_id() else { return Ok(None) };
    let target = match runnable.identity.target(variable, &account::hostname) {
        Target::Anyone => return Ok(None),
        Target::Account(account) => account,
        Target::Owner => match account::owner_of(&locate::installation()) {
            Some(owner @ 1..) if owner != current => name_of(owner),
            _ => return Ok(None),
        },
    };
    let remark = match target.parse().ok().or_else(|| Some(account::find(&target)?.id)) {
        Some(id) if id == current => return Ok(None),
        Some(_) => "",
        None => ", who has no account on this host",
    };
    let (name, user) = (&runnable.name, name_of(current));
    let message = format!("`{name}` must run as `{target}`{remark}, but is running as `{user}`");
    match runnable.identity.enforcement {
        Enforcement::Off => Ok(None),
        Enforcement::Warn => Ok(Some(message)),
        Enforcement::Error => Err(Error::new(ErrorKind::RunAs, message, vec![target])),
    }
}

fn name_of(id: u32) -> String {
    account::find(&id.to_string()).map_or(id.to_string(), |account| account.name)
}

#[cfg(feature = "testing")]
mod lifting {
    use std::cell::Cell;
    use std::marker::PhantomData;

    thread_local! {
        static GUARDS: Cell<usize> = const { Cell::new(0) };
    }

    /// Lifts the `run_as` gate on this thread until the guard is dropped. A build with
    /// `default-features = false` does not have this function.
    pub fn no_run_as_check() -> NoRunAsCheck {
        GUARDS.set(GUARDS.get() + 1);
        NoRunAsCheck(PhantomData)
    }

    /// The guard of [`no_run_as_check`].
    #[must_use = "the gate is back as soon as this is dropped"]
    pub struct NoRunAsCheck(PhantomData<*const ()>);

    impl Drop for NoRunAsCheck {
        fn drop(&mut self) {
            GUARDS.set(GUARDS.get() - 1);
        }
    }

    pub(super) fn is_lifted() -> bool {
        GUARDS.get() > 0
    }
}
