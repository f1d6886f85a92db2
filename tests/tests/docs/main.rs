//! The manual's Rust examples are excerpts of code that is compiled and run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

fn checkout() -> PathBuf {
    Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("..")
}

fn files_in(folder: &Path, extension: &str, files: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("target") {
            files_in(&path, extension, files);
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
}

fn pages_in(folder: &str) -> Vec<(PathBuf, String)> {
    let mut pages = Vec::new();
    files_in(&checkout().join(folder), "md", &mut pages);
    pages.into_iter().map(with_text).collect()
}

fn with_text(page: PathBuf) -> (PathBuf, String) {
    let text = fs::read_to_string(&page).unwrap();
    (page, text)
}

fn pages() -> Vec<(PathBuf, String)> {
    let mut pages = pages_in("docs");
    pages.extend(["README.md", "CHANGELOG.md"].map(|name| with_text(checkout().join(name))));
    pages
}

/// The pages of rustdoc, with the examples that are not doctests marked as the manual's are.
fn rustdoc_pages() -> impl Iterator<Item = (PathBuf, String)> {
    pages_in("runtime/src")
        .into_iter()
        .map(|(page, text)| (page, text.replace("```ignore", "```rust")))
}

/// Without whitespace, or the commas that rustfmt adds when it breaks a line.
fn squeezed(code: &str) -> String {
    code.split_whitespace()
        .collect::<String>()
        .replace(",)", ")")
        .replace(",]", "]")
        .replace(",}", "}")
}

/// The paragraphs of Rust examples that are in none of the sources.
fn strays<'a>(page: &'a str, sources: &[String]) -> Vec<&'a str> {
    let examples = page
        .split("```rust")
        .skip(1)
        .map(|rest| rest.split_once('\n').unwrap().1.split("```").next().unwrap());
    let is_stray = |code: &str| {
        !sources.iter().any(|source| source.contains(squeezed(code).trim_end_matches(',')))
    };
    examples.flat_map(|example| example.split("\n\n")).filter(|code| is_stray(code)).collect()
}

#[test]
fn every_example_is_compiled() {
    let mut files = Vec::new();
    files_in(&checkout().join("tests"), "rs", &mut files);
    let sources: Vec<String> =
        files.iter().map(|file| squeezed(&fs::read_to_string(file).unwrap())).collect();
    let mut report = String::new();
    for (page, text) in pages().into_iter().chain(rustdoc_pages()) {
        for code in strays(&text, &sources) {
            report += &format!("\n{} has code that is in no test:\n{code}\n", page.display());
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn an_example_that_has_drifted_is_found() {
    assert_eq!(
        strays("```rust\nold(1);\n\nkept(\n  2,\n);\n```", &[squeezed("new(1); kept(2);")]),
        ["old(1);"]
    );
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (page, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{} links to `{link}`", page.display());
            let is_heading = |line: &str| line.starts_with('#') && anchor(line) == heading;
            let has_heading =
                heading.is_empty() || fs::read_to_string(&target).unwrap().lines().any(is_heading);
            assert!(has_heading, "{} links to `{link}`", page.display());
        }
    }
}

fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words
        .chars()
        .filter(|&character| character.is_alphanumeric() || "-_".contains(character))
        .collect()
}
