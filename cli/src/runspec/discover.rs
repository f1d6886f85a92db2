//! Finds the specs in a folder or a Python environment.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

const FILE_NAME: &str = "runspec.toml";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(super) struct Found {
    /// Absolute.
    pub(super) spec: PathBuf,
    /// The executables of the Python environment that it is installed in.
    pub(super) scripts: Option<PathBuf>,
}

/// Each spec once, in the order of the paths and then of their names.
pub(super) fn specs(paths: &[PathBuf]) -> Result<Vec<Found>> {
    let mut found: Vec<Found> = Vec::new();
    for path in paths {
        let path = std::path::absolute(path).map_err(|error| unreadable(path, &error))?;
        let (mut specs, mut scripts) = (Vec::new(), None);
        if !path.metadata().map_err(|error| unreadable(&path, &error))?.is_dir() {
            specs.push(path);
        } else if is_environment(&path) {
            installed(&path, &mut specs)?;
            scripts = Some(path.join(if cfg!(windows) { "Scripts" } else { "bin" }));
        } else {
            walk(&path, &mut specs)?;
        }
        for spec in specs {
            // A file that a package lists and lacks is kept, to fail as a broken spec.
            let spec = spec.canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or(spec);
            if !found.iter().any(|earlier| earlier.spec == spec) {
                found.push(Found { spec, scripts: scripts.clone() });
            }
        }
    }
    Ok(found)
}

fn unreadable(path: &Path, error: &std::io::Error) -> String {
    format!("cannot read `{}`: {error}", path.display())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = listed.map_err(|error| unreadable(folder, &error))?;
    entries.sort();
    Ok(entries)
}

/// Passes over links to folders, hidden folders, build output and other people's packages.
fn walk(folder: &Path, specs: &mut Vec<PathBuf>) -> Result<()> {
    for path in entries(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name == FILE_NAME {
            specs.push(path);
        } else if path.symlink_metadata().is_ok_and(|it| it.is_dir())
            && !(name.starts_with('.') || name == "node_modules")
            && !(name == "target" && folder.join("Cargo.toml").exists())
            && !(path.join("CACHEDIR.TAG").exists() || is_environment(&path))
        {
            walk(&path, specs)?;
        }
    }
    Ok(())
}

fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists() || !package_folders(folder).is_empty()
}

fn package_folders(environment: &Path) -> Vec<PathBuf> {
    let mut libraries = entries(&environment.join("lib")).unwrap_or_default();
    libraries.push(environment.join("Lib"));
    libraries.iter().map(|library| library.join("site-packages")).filter(|it| it.is_dir()).collect()
}

/// The spec of each package that depends on runspec: the first that it lists, or for an editable
/// install those among its sources.
fn installed(environment: &Path, specs: &mut Vec<PathBuf>) -> Result<()> {
    for packages in package_folders(environment) {
        for info in entries(&packages)? {
            let read = |name: &str| {
                String::from_utf8_lossy(&fs::read(info.join(name)).unwrap_or_default()).into_owned()
            };
            if info.extension().is_none_or(|it| it != "dist-info")
                || !requires_runspec(&read("METADATA"))
            {
                continue;
            }
            if let Some(spec) = recorded_spec(&read("RECORD")) {
                specs.push(packages.join(spec));
            } else if let Some(sources) = editable_sources(&read("direct_url.json")) {
                walk(&sources, specs)?;
            }
        }
    }
    Ok(())
}

fn requires_runspec(metadata: &str) -> bool {
    let headers = metadata.lines().take_while(|line| !line.is_empty());
    headers.filter_map(|line| line.strip_prefix("Requires-Dist:")).any(|requirement| {
        let mut words =
            requirement.trim().split(|it: char| !it.is_alphanumeric() && !"-_.".contains(it));
        words.next().is_some_and(|name| name.eq_ignore_ascii_case("runspec"))
    })
}

/// A line of `RECORD` is a path, a hash and a size; a path with a comma is in quotes.
fn recorded_spec(record: &str) -> Option<&str> {
    let mut paths =
        record.lines().filter_map(|line| Some(line.rsplitn(3, ',').nth(2)?.trim_matches('"')));
    paths.find(|path| Path::new(path).ends_with(FILE_NAME))
}

fn editable_sources(direct_url: &str) -> Option<PathBuf> {
    let origin: serde_json::Value = serde_json::from_str(direct_url).ok()?;
    let root = if cfg!(windows) { "file:///" } else { "file://" };
    let path = origin["url"]
        .as_str()?
        .strip_prefix(root)
        .filter(|_| origin["dir_info"]["editable"] == true)?;
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned().into())
}
