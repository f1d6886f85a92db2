//! Folders for an adapter's inline inputs. Making and removing a folder takes longer than all else
//! that a case needs, so one that its case left empty is used again.

use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use specmill_formats::hash;

use super::Case;
use crate::Failure;
use crate::support::scratch::Scratch;

/// The spare folders. There are none until [`open`](Self::open), since a test's statics are never
/// dropped, and would leave them behind.
#[derive(Default)]
pub(super) struct Desks(Mutex<Option<Vec<Scratch>>>);

/// A folder with one input in it.
pub(super) struct Desk {
    folder: Scratch,
    pub(super) input: PathBuf,
}

impl Desks {
    pub(super) fn open(&self) {
        *self.spare() = Some(Vec::new());
    }

    pub(super) fn close(&self) {
        *self.spare() = None;
    }

    /// A folder that holds the case's text, if that is inline.
    pub(super) fn take(&self, case: &Case) -> Result<Option<Desk>, Failure> {
        // No two cases share a path, which an adapter's cache would take for the same text.
        let stem = format!("input-{:016x}", hash::stable(case.id().as_bytes()));
        let Some(name) = case.inline_name(&stem) else { return Ok(None) };
        let spare = self.spare().as_mut().and_then(Vec::pop);
        let folder = spare.map_or_else(Scratch::new, Ok)?;
        Ok(Some(Desk { input: folder.write(&name, &case.saved_bytes())?, folder }))
    }

    pub(super) fn give_back(&self, Desk { folder, input }: Desk) {
        if self.spare().is_some()
            && fs::remove_file(input).is_ok()
            && fs::read_dir(folder.path()).is_ok_and(|mut left| left.next().is_none())
            && let Some(spare) = &mut *self.spare()
        {
            spare.push(folder);
        }
    }

    fn spare(&self) -> MutexGuard<'_, Option<Vec<Scratch>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
