//! The tests of `.io` files and documents.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use proc_macro::{Span, TokenStream};
use specmill_formats::iospec::{self, Setting, markdown};
use specmill_formats::paths::Glob;
use specmill_formats::source::{Source, SpecError};

use super::{Suite, conditions};
use crate::error::{Error, Result};
use crate::test_tree::{Test, TestTree};
use crate::value::Value;
use crate::{code, names, package};

/// The files that `file` names, each once.
#[derive(Default)]
pub(super) struct Files {
    sources: Vec<(Source, Span)>,
    /// The index of each of `sources`, by its name.
    indexes: HashMap<String, usize>,
    /// Each glob, with the paths that it matched.
    globs: Vec<(String, Vec<String>)>,
}

impl Files {
    pub(super) fn read(paths: &[Value]) -> Result<Self> {
        let mut files = Self::default();
        for path in paths {
            let name = path.string()?;
            if Glob(&name).is_pattern(&package::root()) {
                files
                    .add_glob(name, path.span())
                    .map_err(|error| Error::in_spec(path.span(), &error))?;
            } else {
                files.add(package::read(path)?, path.span());
            }
        }
        Ok(files)
    }

    fn add(&mut self, source: Source, span: Span) {
        let next = self.sources.len();
        if *self.indexes.entry(source.name().to_owned()).or_insert(next) == next {
            self.sources.push((source, span));
        }
    }

    fn add_glob(&mut self, glob: String, span: Span) -> std::result::Result<(), SpecError> {
        let (paths, mut has_cases) = (Glob(&glob).paths(&package::root())?, false);
        for path in &paths {
            let source = Source::read(&package::root(), path)?;
            if !markdown::is_only_prose(&source) {
                self.add(source, span);
                has_cases = true;
            }
        }
        if !has_cases {
            return Err(SpecError::new(format!(
                "no file that matches `{glob}` has a `console` block"
            )));
        }
        self.globs.push((glob, paths));
        Ok(())
    }

    /// Whether some are documents; or with `false`, whether some are not.
    pub(super) fn any(&self, are_documents: bool) -> bool {
        self.sources.iter().any(|(source, _)| markdown::is_document(source.name()) == are_documents)
    }

    /// A module for each file. A module that `name` asks for takes the place of a lone file's.
    pub(super) fn tests(&self, suite: &Suite) -> Result<TokenStream> {
        let is_lone = suite.is_wrapped && self.sources.len() == 1 && self.globs.is_empty();
        let depth = 1 + usize::from(suite.is_wrapped && !is_lone);
        let item = format!("{}{}", "super::".repeat(depth), suite.item);
        let mut all = self.new_files(suite);
        for ((source, span), module) in self.sources.iter().zip(self.module_names()) {
            let items = package::watch(source.name());
            let mut file = File { suite, source, item: &item, tree: TestTree::default(), items };
            let added = if markdown::is_document(source.name()) {
                file.add_blocks()
            } else {
                file.add_cases()
            };
            added.map_err(|error| Error::in_spec(*span, &error))?;
            let mut tokens = file.tree.into_tokens();
            tokens.extend(code::parse(&file.items));
            all.extend(if is_lone {
                tokens
            } else {
                let suffix = if suite.taken.modules.contains(&module) { "_cases" } else { "" };
                code::fill(&format!("mod {module}{suffix} {{ $0 }}"), &[tokens])
            });
        }
        Ok(all)
    }

    /// Cargo does not watch a folder, so each glob has a test for the files that are added to it.
    fn new_files(&self, suite: &Suite) -> TokenStream {
        let (mut tree, mut watches) = (TestTree::default(), String::new());
        let root = if suite.is_wrapped { "super::" } else { "" };
        for (glob, paths) in &self.globs {
            let call = format!("{root}{}.new_files({glob:?}, &{paths:?})", suite.item);
            let mut test = Test::new(&format!("new files {glob}"), call);
            (test.ignore, _) = conditions::reason_to_ignore(&suite.settings, &[]);
            tree.add(&[], test);
            // The other files are watched by their modules. One of only prose may get its first block.
            for path in paths.iter().filter(|&path| !self.indexes.contains_key(path)) {
                watches += &package::watch(path);
            }
        }
        TokenStream::from_iter([tree.into_tokens(), code::parse(&watches)])
    }

    /// Each file's stem or, where two share one, its whole path.
    fn module_names(&self) -> Vec<String> {
        let stem = |source: &Source| {
            Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned()
        };
        let stems: Vec<String> = self.sources.iter().map(|(source, _)| stem(source)).collect();
        let mut uses: HashMap<String, usize> = HashMap::new();
        for stem in &stems {
            *uses.entry(stem.clone()).or_insert(0) += 1;
        }
        let mut labels = Vec::new();
        for ((source, _), stem) in self.sources.iter().zip(&stems) {
            labels.push(if uses[stem] > 1 { source.name() } else { stem });
        }
        names::distinct(&labels)
    }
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
