//! Puts a trace and its blobs on disk, so that at every moment the trace there is whole.

use std::fs;
use std::path::{Path, PathBuf};

use specmill_formats::effects::{SharedRedactor, Trace, TraceFiles, canonical, same_behaviour};
use specmill_formats::source::MAX_SPEC_BYTES;

use super::handle::{State, read_trace};
use crate::Failure;
use crate::support::rewrite::Rewrite;
use crate::support::settings::package_root;

/// Where a trace is to be written.
pub(super) struct Destination {
    /// As the test gave it.
    pub(super) path: PathBuf,
    /// Whether another order of the same calls is another behaviour.
    pub(super) ordered: bool,
}

impl State {
    /// Makes the run's id of the name of its file, so that recording again does not change it.
    pub(super) fn name_after(&mut self, path: &Path) {
        self.header.id = run_id(&path.file_name().unwrap_or_default().to_string_lossy());
    }

    pub(super) fn files(&mut self) -> Result<TraceFiles, Failure> {
        if self.header.id.is_empty() {
            self.header.id = run_id(&self.header.program);
        }
        self.run.write(&self.header)
    }
}

pub(super) fn run_id(subject: &str) -> String {
    format!("run_{}", &hex(&canonical::hash(subject.as_bytes()))[..16])
}

pub(super) fn hex(hash: &str) -> &str {
    hash.trim_start_matches("sha256:")
}

impl Destination {
    pub(super) fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), ordered: true }
    }

    pub(super) fn left_alone(&self, failure: Failure) -> Failure {
        failure.note(format!("nothing was written to `{}`", self.path.display()))
    }

    pub(super) fn write(
        &self,
        files: &TraceFiles,
        redactor: &SharedRedactor,
    ) -> Result<(), Failure> {
        let sidecar = TraceFiles::sidecar_text(&files.sidecar);
        let sizes = files.files.values().map(Vec::len).chain([files.text.len(), sidecar.len()]);
        if sizes.max().is_some_and(|size| size as u64 > MAX_SPEC_BYTES) {
            let limit = MAX_SPEC_BYTES >> 20;
            let title =
                format!("the trace or a blob of it is larger than the limit of {limit} MiB");
            return Err(self.left_alone(Failure::new(title)));
        }
        let old = read_trace(&self.path).ok();
        if let Some(old) = &old
            && same_behaviour(&mut redactor.lock(), old, &self.parse(files)?, self.ordered)
        {
            return Ok(());
        }

        let path = package_root().join(&self.path);
        for (hash, content) in &files.files {
            replace(&path.with_file_name("blobs").join(hex(hash)), content)?;
        }
        // Until the trace is replaced, the sidecar serves both the old one and the new.
        let sidecar_path = path.with_added_extension("blobs");
        if !files.sidecar.is_empty() {
            let mut both = old.map(Trace::into_sidecar).unwrap_or_default();
            both.extend(files.sidecar.clone());
            replace(&sidecar_path, TraceFiles::sidecar_text(&both).as_bytes())?;
        }
        replace(&path, files.text.as_bytes())?;
        if files.sidecar.is_empty() {
            // One that stays behind is only unused.
            let _ = fs::remove_file(sidecar_path);
            return Ok(());
        }
        replace(&sidecar_path, sidecar.as_bytes())
    }

    /// The trace that these files would be.
    pub(super) fn parse(&self, files: &TraceFiles) -> Result<Trace, Failure> {
        Ok(Trace::from_files(&self.path.to_string_lossy(), files)?)
    }
}

fn replace(path: &Path, content: &[u8]) -> Result<(), Failure> {
    Rewrite::lock(path)?.replace(content)
}
