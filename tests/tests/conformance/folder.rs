//! A suite in a temporary folder.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use specmill::conformance::{Implementation, Suite};
use specmill::report::Report;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        // A glob must not take the folder's own name for a hidden file or split it at a blank.
        Self(TempDir::with_prefix(".é suite ").unwrap())
    }

    /// A copy of this target's fixtures, to stand in for the package root.
    pub fn package() -> Self {
        let folder = Self::new();
        folder.copy("tests/conformance/fixtures");
        folder
    }

    fn copy(&self, name: &str) {
        if Path::new(name).is_file() {
            self.write(name, fs::read(name).unwrap());
        }
        for item in fs::read_dir(name).into_iter().flatten() {
            self.copy(item.unwrap().path().to_str().unwrap());
        }
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A manifest with one directory, whose cases are each on a line, from line 2.
    pub fn manifest(&self, configuration: Value, cases: &[Value]) -> Suite {
        let manifest = json!({"format": "sums", "version": "1", "test_directories": ["all"], "configuration": configuration});
        let lines: Vec<String> = cases.iter().map(Value::to_string).collect();
        self.write("manifest.json", manifest.to_string());
        self.write("all/tests.json", format!("{{\"tests\": [\n{}\n]}}", lines.join(",\n")));
        Suite::manifest(&self.path("manifest.json"))
    }
}

pub fn case(id: &str, input: &str, expected: Value) -> Value {
    json!({"id": id, "description": "", "input": {"inline": input}, "expected": expected})
}

/// A case whose id is its input, which must be refused.
pub fn refused(word: &str) -> Value {
    case(word, word, json!({"parse": "error"}))
}

/// Runs the cases one at a time.
pub fn run(cases: &[Value], implementation: impl Into<Implementation>) -> Report {
    Folder::new().manifest(json!({"parallel": false}), cases).run(implementation).unwrap()
}

pub fn statuses(report: &Report) -> Vec<&str> {
    report.results.iter().map(|result| result.status()).collect()
}

pub fn ids(report: &Report) -> Vec<&str> {
    report.results.iter().map(|result| result.id.as_str()).collect()
}

#[track_caller]
pub fn failure(report: &Report, index: usize) -> String {
    report.results[index].outcome.failure().expect("a case that failed").to_string()
}
