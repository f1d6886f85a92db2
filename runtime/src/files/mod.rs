//! The files of a case: fills its scratch folder, and checks what is there afterwards. Names are
//! relative to a folder, with `/` between their parts, and a name that ends in `/` is a folder.

mod check;
mod mirror;
mod tree;

use std::fs;
use std::io;
use std::path::Path;

pub(crate) use check::{check_absent, check_file, check_no_others, check_tree, read};
pub(crate) use mirror::{Inputs, mirror};

use crate::Failure;
use crate::platform::links;
use crate::support::scratch::{Scratch, path_within};
use tree::Kind;

/// Writes one file, or makes a folder.
pub(crate) fn create(scratch: &Scratch, name: &str, contents: &[u8]) -> Result<(), Failure> {
    let path = path_within(scratch.path(), name)?;
    if name.ends_with('/') {
        return fs::create_dir_all(&path).map_err(|error| cannot("make", &path, &error));
    }
    scratch.write(name, contents).map(drop)
}

/// Copies what is in a fixture folder. Nothing in the copy leads back to the fixture, so a program
/// cannot write to it.
pub(crate) fn copy_folder(scratch: &Scratch, fixture: &Path) -> Result<(), Failure> {
    copy_into(scratch.path(), fixture, 0)
}

fn copy_into(folder: &Path, fixture: &Path, links_followed: usize) -> Result<(), Failure> {
    for entry in tree::list(fixture)? {
        let (from, to) = (fixture.join(&entry.path), folder.join(&entry.path));
        let copied = match entry.kind {
            Kind::Folder => fs::create_dir_all(&to),
            Kind::Keep => Ok(()),
            Kind::File => copy_file(&from, &to),
            Kind::Link(target) if tree::stays_inside(&entry.path, &target) => {
                links::create(&target, &to)
            }
            // A link that leads out is replaced by a copy of what it leads to.
            Kind::Link(_) if !from.is_dir() => copy_file(&from, &to),
            Kind::Link(_) if links_followed > 0 => {
                Err(io::Error::other("it is a link to a folder, inside another such link"))
            }
            Kind::Link(_) => {
                fs::create_dir_all(&to).map_err(|error| cannot("make", &to, &error))?;
                copy_into(&to, &from, links_followed + 1)?;
                Ok(())
            }
        };
        copied.map_err(|error| cannot("copy", &from, &error))?;
    }
    Ok(())
}

fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = fs::metadata(from)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    fs::copy(from, to)?;
    // A checkout may be read-only, and the program should not see that.
    if metadata.permissions().readonly() {
        fs::set_permissions(to, links::writable(metadata.permissions()))?;
    }
    Ok(())
}

fn cannot(verb: &str, path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot {verb} `{}`: {error}", path.display()))
}
