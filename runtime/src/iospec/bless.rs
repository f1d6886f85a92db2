//! Writes revisions into the file that a case came from, if the case is still there as it was.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use specmill_formats::iospec::revise::{self, Edit, Revision};
use specmill_formats::iospec::rust::{self, Identity};
use specmill_formats::iospec::{markdown, syntax};
use specmill_formats::source;

use super::trial::Goal;
use crate::support::rewrite::{Rewrite, announce};
use crate::support::settings::{self, Mode, package_root};
use crate::{Failure, Place};

/// `Bless` if `SPECMILL` says so.
pub(super) fn goal_or(usual: Goal) -> Result<Goal, Failure> {
    Ok(if settings::mode()? == Mode::Bless { Goal::Bless } else { usual })
}

/// A case or a block as it was read: its file, its first line and its text.
#[derive(Clone, Copy)]
pub(super) struct Excerpt<'a> {
    pub(super) file: &'a str,
    pub(super) line: usize,
    pub(super) text: &'a str,
}

impl Excerpt<'_> {
    /// The text of this case with its revisions.
    pub(super) fn revised(&self, revisions: &[Revision]) -> Result<String, Failure> {
        let is_one_case = |text: &String| syntax(text, 1).is_ok_and(|spec| spec.cases.len() == 1);
        revise::revised(self.text, revisions).filter(is_one_case).ok_or_else(|| {
            Failure::new("what the program did cannot be written beside this case's settings")
                .at(Place::line(self.file, self.line))
        })
    }

    pub(super) fn bless_case(&self, revisions: &[Revision]) -> Result<(), Failure> {
        if revisions.is_empty() {
            return Ok(());
        }
        let find = |file: &str, text: &str| revise::find_case(file, text, self.line);
        self.replace(&self.revised(revisions)?, &find, revise::kept_apart)
    }

    /// `edits` are to the text of this block, which is at `index` among those of its file.
    pub(super) fn bless_block(&self, index: usize, edits: Vec<Edit>) -> Result<(), Failure> {
        if edits.is_empty() {
            return Ok(());
        }
        let find = |file: &str, text: &str| markdown::find_block(file, text, index);
        self.replace(&revise::apply(self.text, edits), &find, |_, edits| edits)
    }

    fn replace(
        &self,
        new: &str,
        find: &dyn Fn(&str, &str) -> Option<Range<usize>>,
        pad: fn(&str, Vec<Edit>) -> Vec<Edit>,
    ) -> Result<(), Failure> {
        let place = Place::line(self.file, self.line);
        edit(&package_root().join(self.file), place, &|file| match find(file, self.text) {
            Some(range) => Some(pad(file, vec![(range, new.to_owned())])),
            // Another suite may run the same file, and have come first.
            None => find(file, new).map(|_| Vec::new()),
        })
    }
}

/// Revises a case that is written in the Rust file that the compiler called `file`.
pub(super) fn bless_inline(
    file: &str,
    identity: &Identity,
    revisions: &[Revision],
) -> Result<(), Failure> {
    if revisions.is_empty() {
        return Ok(());
    }
    let place = Place::line(file, identity.line);
    edit(&rust_file(file), place, &|source| rust::edits(source, identity, revisions))
}

/// The compiler's path starts at the root of the workspace, which is the package's or above it.
fn rust_file(file: &str) -> PathBuf {
    let root = package_root();
    let mut found: Vec<PathBuf> = root.ancestors().map(|folder| folder.join(file)).collect();
    found.retain(|path| path.is_file());
    let own = found.iter().find(|path| path.starts_with(&root));
    own.or(found.first()).cloned().unwrap_or_else(|| root.join(file))
}

fn edit(
    path: &Path,
    place: Place,
    edits_to: &dyn Fn(&str) -> Option<Vec<Edit>>,
) -> Result<(), Failure> {
    let unreadable =
        |error: io::Error| Failure::new(format!("cannot bless `{}`: {error}", place.file));
    // Locking would make the folder of a file that has gone.
    fs::metadata(path).map_err(unreadable)?;
    let rewrite = Rewrite::lock(path)?;
    let saved = fs::read_to_string(path).map_err(unreadable)?;
    let Some(edits) = edits_to(&source::clean(&saved)) else {
        return Err(Failure::new("this case was not blessed, as its file does not hold it as it was compiled")
            .at(place)
            .help("if it has been edited, run the tests again; if another macro writes it, edit it by hand"));
    };
    rewrite.replace(revise::apply_to_saved(&saved, edits).as_bytes())?;
    announce(&format!("{}:{}", place.file, place.line));
    Ok(())
}
