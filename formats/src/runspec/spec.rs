//! A spec file, joined with the files that it includes.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::document::{Data, Files, Item};
use super::load;
use super::model::Runnable;
use crate::source::{Source, SpecError};
use crate::suggest;

const LONGEST_CHAIN: usize = 8;
const MOST_INCLUDES: usize = 10_000;
const MOST_BYTES: usize = 16 << 20;
const DEEPEST_COMMAND: usize = 32;

/// Where the files that a spec includes come from.
#[derive(Clone, Copy)]
pub enum Includes<'a> {
    /// The disk: the name of the spec is absolute, or relative to this folder.
    Folder(&'a Path),
    /// These, each named by its path from the spec's folder.
    Embedded(&'a [Source]),
}

/// A spec whose runnables are read, and checked, when they are asked for.
pub struct Spec {
    pub(super) files: Arc<Files>,
    pub(super) config: Option<Item>,
    pub(super) nodes: Vec<Item>,
}

impl Spec {
    /// Reads the file `name`, which is absolute or relative to `root`.
    pub fn read(root: &Path, name: &str) -> Result<Self, SpecError> {
        Self::parse(Source::read(root, name)?, Includes::Folder(root))
    }

    /// Parses a spec and what it includes.
    pub fn parse(source: Source, includes: Includes<'_>) -> Result<Self, SpecError> {
        let folder = folder_of(source.name()).to_owned();
        let mut chain = vec![source.name()[folder.len()..].to_owned()];
        let mut joiner = Joiner { files: Files::default(), includes, folder, bytes: 0 };
        let (mut config, mut nodes) = (None, Vec::new());
        for mut item in joiner.add(source)? {
            match item.data {
                Data::Table(_) if item.key == "config" => config = Some(item),
                Data::Table(_) => {
                    joiner.expand(&mut item, &mut chain, 0)?;
                    nodes.push(item);
                }
                _ => {}
            }
        }
        let files = joiner.files;
        if let Some(include) = config.as_ref().and_then(|config| config.get("include")) {
            let error = files.error(include.at, "`[config]` cannot include a file".to_owned());
            return Err(error.help("only a runnable or a command can"));
        }
        if nodes.is_empty() {
            let error = SpecError::new(format!("`{}` has no runnables", files.sources[0].name()));
            return Err(error.help("add a table with the program's name, such as `[greet]`"));
        }
        Ok(Self { files: Arc::new(files), config, nodes })
    }

    /// The names of the runnables, in declaration order. There is at least one.
    pub fn names(&self) -> Vec<&str> {
        self.nodes.iter().map(|node| node.key.as_str()).collect()
    }

    /// The spec's own file, then each that it includes.
    pub fn sources(&self) -> &[Source] {
        &self.files.sources
    }

    /// A runnable as the harness sees it: with `--debug` only if `[config.logging]` asks for it.
    pub fn runnable(&self, name: &str) -> Result<Runnable, SpecError> {
        self.runnable_with_debug(name, false)
    }

    /// A runnable that has `--debug` as `[config.logging]` says, or else as `by_default` does.
    pub fn runnable_with_debug(&self, name: &str, by_default: bool) -> Result<Runnable, SpecError> {
        let runnable = load::runnable(self, self.node(name)?, by_default)?;
        load::check_group_members(&runnable, &runnable.root)?;
        Ok(runnable)
    }

    pub(super) fn node(&self, name: &str) -> Result<&Item, SpecError> {
        self.nodes.iter().find(|node| node.key == name).ok_or_else(|| {
            SpecError::new(format!("`{}` has no runnable `{name}`", self.files.sources[0].name()))
                .help(suggest::advice(name, &self.names()))
        })
    }
}

struct Joiner<'a> {
    files: Files,
    includes: Includes<'a>,
    /// The root file's folder, as the start of its name.
    folder: String,
    bytes: usize,
}

impl Joiner<'_> {
    fn add(&mut self, source: Source) -> Result<Vec<Item>, SpecError> {
        self.bytes += source.text().len();
        if self.bytes > MOST_BYTES || self.files.sources.len() > MOST_INCLUDES {
            return Err(SpecError::new(format!(
                "`{}` takes the spec past the limit of {} MiB and {MOST_INCLUDES} includes",
                source.name(),
                MOST_BYTES >> 20
            )));
        }
        self.files.parse(source)
    }

    /// Replaces `include` in a node and its commands. `chain` is the files that led here.
    fn expand(
        &mut self,
        node: &mut Item,
        chain: &mut Vec<String>,
        depth: usize,
    ) -> Result<(), SpecError> {
        if depth > DEEPEST_COMMAND {
            let message = format!("commands nest deeper than the limit of {DEEPEST_COMMAND}");
            return Err(self.files.error(node.at, message));
        }
        let Data::Table(entries) = &mut node.data else { return Ok(()) };
        let mut include = None;
        for (index, entry) in entries.iter_mut().enumerate() {
            match &mut entry.data {
                _ if entry.key == "include" => include = Some(index),
                Data::Table(commands) if entry.key == "commands" => {
                    for command in commands {
                        self.expand(command, chain, depth + 1)?;
                    }
                }
                _ => {}
            }
        }
        let Some(index) = include else { return Ok(()) };
        let mut included = entries.remove(index);
        let (path, source) = self.open(&included, chain)?;
        included.data = Data::Table(self.add(source)?);
        chain.push(path);
        self.expand(&mut included, chain, depth)?;
        chain.pop();
        for entry in entries.iter() {
            if let Some(twin) = included.get(&entry.key) {
                let message =
                    format!("`{}` is set here and in `{}`", entry.key, self.files.name(twin.at));
                return Err(self.files.error(entry.at, message).help("keep one of the two"));
            }
        }
        if let Data::Table(more) = &mut included.data {
            entries.append(more);
        }
        Ok(())
    }

    /// The path of an included file from the root's folder, and its text.
    fn open(&self, include: &Item, chain: &[String]) -> Result<(String, Source), SpecError> {
        let written = self.files.text(include)?;
        let refuse =
            |why: &str| self.files.error(include.at, format!("cannot include `{written}`: {why}"));
        if written.starts_with('/') || written.contains('\\') || written.get(1..2) == Some(":") {
            return Err(refuse("the path must be relative, and written with `/`"));
        }
        if !written.ends_with(".toml") {
            return Err(refuse("its name must end in `.toml`"));
        }
        let outside = "it is outside the folder of the spec";
        let joined = format!("{}{written}", folder_of(&chain[chain.len() - 1]));
        let mut parts = Vec::new();
        for part in joined.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop().ok_or_else(|| refuse(outside))?),
                _ => parts.push(part),
            }
        }
        let path = parts.join("/");
        if chain.contains(&path) {
            return Err(refuse(&format!("that is a cycle, {} -> {path}", chain.join(" -> "))));
        }
        if chain.len() > LONGEST_CHAIN {
            return Err(refuse(&format!("includes nest deeper than {LONGEST_CHAIN} files")));
        }
        let source = match self.includes {
            Includes::Embedded(sources) => match sources.iter().find(|it| it.name() == path) {
                Some(source) => source.clone(),
                None => {
                    let help = format!("embed it too, with `.include({path:?}, …)`");
                    return Err(refuse("it is not embedded").help(help));
                }
            },
            Includes::Folder(root) => {
                let folder = root.join(&self.folder).join(".");
                if let (Ok(file), Ok(folder)) =
                    (fs::canonicalize(folder.join(&path)), fs::canonicalize(&folder))
                    && !file.starts_with(folder)
                {
                    return Err(refuse(outside));
                }
                Source::read(root, &format!("{}{path}", self.folder)).map_err(|error| {
                    if error.place().is_some() { error } else { refuse(error.message()) }
                })?
            }
        };
        Ok((path, source))
    }
}

/// A file's name up to and with its last separator.
fn folder_of(name: &str) -> &str {
    &name[..name.rfind(std::path::is_separator).map_or(0, |at| at + 1)]
}
