//! The tests of `.io` files and documents.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

use proc_macro::{Span, TokenStream};
use specmill_formats::iospec::{self, Setting, markdown};
use specmill_formats::source::{Source, SpecError};

use super::{Suite, conditions};
use crate::error::{Error, Result};
use crate::test_tree::{Test, TestTree};
use crate::value::Value;
use crate::{code, names, package};

/// A module for each file. A module that `name` asks for takes the place of a lone file's.
pub(super) fn tests(suite: &Suite, paths: &[Value], is_wrapped: bool) -> Result<TokenStream> {
    let mut sources = Vec::new();
    for path in paths {
        sources.push(package::read(path)?);
    }
    let modules = module_names(&sources);
    let is_lone = is_wrapped && paths.len() == 1;
    let item =
        format!("{}{}", "super::".repeat(1 + usize::from(is_wrapped && !is_lone)), suite.item);
    let mut all = TokenStream::new();
    for ((source, path), module) in sources.iter().zip(paths).zip(modules) {
        let mut file = File {
            suite,
            source,
            item: &item,
            tree: TestTree::default(),
            items: package::watch(source.name()),
        };
        let added =
            if markdown::is_document(source.name()) { file.add_blocks() } else { file.add_cases() };
        added.map_err(|error| Error::in_spec(path.span(), &error))?;
        let mut tokens = file.tree.into_tokens();
        tokens.extend(code::parse(&file.items));
        all.extend(if is_lone {
            tokens
        } else {
            code::fill(&format!("mod {module} {{ $0 }}"), &[tokens])
        });
    }
    Ok(all)
}

/// Each file's stem or, where two share one, its whole path.
fn module_names(sources: &[Source]) -> Vec<String> {
    let mut stems = Vec::new();
    for source in sources {
        stems
            .push(Path::new(source.name()).file_stem().and_then(OsStr::to_str).unwrap_or_default());
    }
    let mut labels = Vec::new();
    for (source, stem) in sources.iter().zip(&stems) {
        let is_shared = stems.iter().filter(|other| *other == stem).count() > 1;
        labels.push(if is_shared { source.name() } else { stem });
    }
    names::distinct(&labels)
}

struct File<'a> {
    suite: &'a Suite,
    source: &'a Source,
    /// The path of the suite's static, from this file's module.
    item: &'a str,
    tree: TestTree,
    /// What the module holds beside its tests.
    items: String,
}

impl File<'_> {
    fn add_cases(&mut self) -> std::result::Result<(), SpecError> {
        let (source, name) = (self.source, code::string(self.source.name()));
        let spec = match &self.suite.commands {
            Some(commands) => iospec::parse(source, commands)?,
            None => iospec::parse_unchecked(source)?,
        };
        for case in spec.into_cases(source.name())? {
            conditions::check_fixtures(&case, source.name())?;
            let (whole, repeat) = (&case.layout.whole, case.layout.repeat);
            let text = code::string(&source.text()[whole.bytes.clone()]);
            let call = format!("{}.case({name}, {}, {repeat}, {text})", self.item, whole.line);
            self.add(Test::new(&case.title(), call), &case.settings);
        }
        Ok(())
    }

    fn add_blocks(&mut self) -> std::result::Result<(), SpecError> {
        let (source, name) = (self.source, code::string(self.source.name()));
        let mut table = String::new();
        for (index, block) in markdown::parse(source)?.iter().enumerate() {
            let text = code::string(&source.text()[block.extent.bytes.clone()]);
            let _ = write!(table, "({}, {text}),", block.extent.line);
            let call = format!("{}.block({name}, BLOCKS, {index})", self.item);
            let skipped = block.is_skipped().then(|| Setting::Ignore("`? skipped`".to_owned()));
            self.add(Test::new(block.title(), call), skipped.as_slice());
        }
        let _ = write!(self.items, "static BLOCKS: &[(usize, &str)] = &[{table}];");
        Ok(())
    }

    fn add(&mut self, mut test: Test, settings: &[Setting]) {
        let (reason, watches) = conditions::reason_to_ignore(&self.suite.settings, settings);
        test.ignore = reason;
        if !self.items.contains(&watches) {
            self.items += &watches;
        }
        let mut attributes = String::new();
        for setting in settings {
            if let Setting::Cfg(predicate) = setting {
                let _ = write!(attributes, "#[cfg({predicate})]");
            }
        }
        if !attributes.is_empty() {
            test.written = Some((Span::call_site(), code::parse(&attributes)));
        }
        self.tree.add(&[], test);
    }
}
