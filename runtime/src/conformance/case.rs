//! What an implementation is shown of a case.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use specmill_formats::conformance::{Entry, Expected, Input};
use specmill_formats::json::Json;
use specmill_formats::source::MAX_SPEC_BYTES;

use crate::Failure;
use crate::support::scratch::Scratch;

/// One case, as an implementation sees it: the input and the names of the expected keys, but never
/// their values.
pub struct Case {
    id: String,
    suite: String,
    asks: Vec<String>,
    pub(super) given: Json,
    format: Option<String>,
    content: Content,
    written: OnceLock<Result<(Scratch, PathBuf), Failure>>,
}

enum Content {
    Inline(String),
    File(PathBuf, Vec<u8>),
    Files(Vec<(String, String)>),
}

impl Case {
    pub(super) fn load(entry: &Entry, expected: &Expected, root: &Path) -> Result<Self, Failure> {
        let content = match entry.input() {
            Input::Inline(text) => Content::Inline(text.to_owned()),
            Input::File(name) => {
                let (path, bytes) = read(root, &name)?;
                Content::File(path, bytes)
            }
            Input::Files(members) => {
                let mut files = Vec::new();
                for file in members {
                    files.push((file.key.clone(), file.value.to_text()));
                }
                Content::Files(files)
            }
        };
        let mut asks = Vec::new();
        if let Expected::Keys(keys) = expected {
            for member in keys.members().unwrap_or_default() {
                asks.push(member.key.clone());
            }
        }
        Ok(Self {
            id: entry.id.clone(),
            suite: entry.suite.clone(),
            asks,
            given: entry.given.clone(),
            format: entry.format.clone(),
            content,
            written: OnceLock::new(),
        })
    }

    /// The case's id. That of a file is its path from the folder at which the glob starts.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The case's directory, such as `syntax/valid`.
    pub fn suite(&self) -> &str {
        &self.suite
    }

    /// The names of the keys that will be checked. There are none if the whole answer is compared.
    pub fn asks(&self) -> &[String] {
        &self.asks
    }

    /// Whether the case checks this key.
    pub fn asks_for(&self, key: &str) -> bool {
        self.asks.iter().any(|asked| asked == key)
    }

    /// The input exactly as it is stored; of several files, the first.
    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Inline(text) => text.as_bytes(),
            Content::File(_, bytes) => bytes,
            Content::Files(files) => files[0].1.as_bytes(),
        }
    }

    /// The input as text.
    ///
    /// # Panics
    ///
    /// If it is not UTF-8, which makes the case an error. Where inputs may be any bytes, call
    /// [`bytes`](Self::bytes).
    #[track_caller]
    pub fn text(&self) -> &str {
        match std::str::from_utf8(self.bytes()) {
            Ok(text) => text,
            Err(error) => panic!("the input is not UTF-8 ({error}); read it with `case.bytes()`"),
        }
    }

    /// The input as a file. Text from the case itself is written to a folder that lasts as long as
    /// the case.
    ///
    /// # Panics
    ///
    /// If it cannot be written, which makes the case an error.
    #[track_caller]
    pub fn path(&self) -> &Path {
        match self.try_path() {
            Ok(path) => path,
            Err(failure) => panic!("{failure}"),
        }
    }

    /// The names and texts of a case with several files, in their order; otherwise none.
    pub fn files(&self) -> &[(String, String)] {
        if let Content::Files(files) = &self.content { files } else { &[] }
    }

    /// The query of a query case.
    pub fn query(&self) -> Option<&str> {
        self.given.pointer("/input/query")?.as_str()
    }

    /// The format that a conversion case starts from.
    pub fn source_format(&self) -> Option<&str> {
        self.given.pointer("/source/format")?.as_str()
    }

    /// The format that a conversion case asks for.
    pub fn target_format(&self) -> Option<&str> {
        self.given.pointer("/target/format")?.as_str()
    }

    /// The case's `input`, or else its `source`, as it was written.
    pub fn input(&self) -> serde_json::Value {
        self.given.get("input").or(self.given.get("source")).map(Into::into).unwrap_or_default()
    }

    pub(super) fn utf8_path(&self) -> Result<&str, Failure> {
        utf8(self.try_path()?)
    }

    fn try_path(&self) -> Result<&Path, Failure> {
        if let Content::File(path, _) = &self.content {
            return Ok(path);
        }
        match self.written.get_or_init(|| self.write()) {
            Ok((_, path)) => Ok(path),
            Err(failure) => Err(failure.clone()),
        }
    }

    fn write(&self) -> Result<(Scratch, PathBuf), Failure> {
        let scratch = Scratch::new()?;
        for (name, text) in self.files().iter().skip(1) {
            scratch.write(name, &self.as_saved(text.as_bytes()))?;
        }
        let name = self.inline_name("input").unwrap_or_else(|| self.files()[0].0.clone());
        let path = scratch.write(&name, &self.saved_bytes())?;
        Ok((scratch, path))
    }

    /// The name that inline text gets on disk.
    pub(super) fn inline_name(&self, stem: &str) -> Option<String> {
        let Content::Inline(_) = self.content else { return None };
        let extension = self.format.as_deref().unwrap_or("txt");
        Some(format!("{stem}.{}", extension.replace(['/', '\\', ':', '\0'], "_")))
    }

    /// What the file at [`path`](Self::path) holds.
    pub(super) fn saved_bytes(&self) -> Vec<u8> {
        if let Content::File(_, bytes) = &self.content {
            bytes.clone()
        } else {
            self.as_saved(self.bytes())
        }
    }

    /// Text that is written in a manifest's case ends in a line break once it is a file.
    fn as_saved(&self, text: &[u8]) -> Vec<u8> {
        let mut saved = text.to_vec();
        if self.format.is_some() && !text.ends_with(b"\n") {
            saved.push(b'\n');
        }
        saved
    }
}

pub(super) fn utf8(path: &Path) -> Result<&str, Failure> {
    path.to_str().ok_or_else(|| Failure::new(format!("the path `{}` is not UTF-8", path.display())))
}

pub(super) fn read(root: &Path, name: &str) -> Result<(PathBuf, Vec<u8>), Failure> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("cannot read the input `{name}`: {cause}"))
    };
    let path = std::path::absolute(root.join(name)).map_err(|error| unreadable(&error))?;
    match fs::metadata(&path) {
        Err(error) => Err(unreadable(&error)
            .help("if it was removed on purpose, touch the Rust file that names the suite")),
        Ok(file) if !file.is_file() => Err(unreadable(&"it is not a regular file")),
        Ok(file) if file.len() > MAX_SPEC_BYTES => {
            Err(unreadable(&format!("it is larger than the limit of {} MiB", MAX_SPEC_BYTES >> 20)))
        }
        Ok(_) => match fs::read(&path) {
            Ok(bytes) => Ok((path, bytes)),
            Err(error) => Err(unreadable(&error)),
        },
    }
}
