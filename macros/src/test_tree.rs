//! Nested modules of `#[test]` functions, each making one call.

use std::collections::HashMap;
use std::fmt::Write;

use proc_macro::{Span, TokenStream};

use crate::{code, names};

/// The full path of `#[test]` takes longer to resolve, which shows in a large suite.
const MOST_WITH_FULL_PATH: usize = 500;

/// One test.
pub(crate) struct Test {
    /// The case's id or title, as its spec wrote it.
    pub(crate) label: String,
    /// The test's body: a call that starts at an item of the tree's root, as `SUITE.run("id")`.
    /// The function should be `#[track_caller]`.
    pub(crate) call: String,
    /// Why the test is `#[ignore]`d.
    pub(crate) ignore: Option<String>,
    /// For a case written in Rust source: where it is, and its attributes.
    pub(crate) written: Option<(Span, TokenStream)>,
}

impl Test {
    pub(crate) fn new(label: &str, call: String) -> Self {
        Self { label: label.to_owned(), call, ignore: None, written: None }
    }
}

/// A module of tests and further modules.
#[derive(Default)]
pub(crate) struct TestTree {
    tests: Vec<Test>,
    modules: Vec<(String, TestTree)>,
    module_index: HashMap<String, usize>,
}

impl TestTree {
    /// Adds a test under the modules with these labels.
    pub(crate) fn add(&mut self, modules: &[&str], test: Test) {
        let Some((&first, rest)) = modules.split_first() else {
            return self.tests.push(test);
        };
        let next = self.modules.len();
        let index = *self.module_index.entry(first.to_owned()).or_insert(next);
        if index == next {
            self.modules.push((first.to_owned(), Self::default()));
        }
        self.modules[index].1.add(rest, test);
    }

    /// The items of the root module.
    pub(crate) fn into_tokens(self) -> TokenStream {
        let (mut text, mut written) = (String::new(), Vec::new());
        self.write("", &mut text, &mut written);
        if written.is_empty() { code::parse(&text) } else { code::fill(&text, &written) }
    }

    fn write(self, root: &str, text: &mut String, written: &mut Vec<TokenStream>) {
        // The root may be the user's module, in which `test` can be another macro, such as tokio's.
        let is_exact = root.is_empty() && self.tests.len() <= MOST_WITH_FULL_PATH;
        let attribute = if is_exact { "::core::prelude::v1::test" } else { "test" };
        let labels: Vec<&str> = self.tests.iter().map(|test| test.label.as_str()).collect();
        for (name, test) in names::distinct(&labels).into_iter().zip(self.tests) {
            let ignore = test
                .ignore
                .map_or(String::new(), |reason| format!("#[ignore = {}]", code::string(&reason)));
            let function =
                format!("#[{attribute}] {ignore} fn {name}() {{ {root}{}; }}\n", test.call);
            match test.written {
                None => text.push_str(&function),
                Some((span, attributes)) => {
                    let _ = write!(text, "${} ", written.len());
                    written.push(code::spanned(&format!("$0 {function}"), span, &[attributes]));
                }
            }
        }
        let labels: Vec<&str> = self.modules.iter().map(|module| module.0.as_str()).collect();
        for (name, (_, module)) in names::distinct(&labels).into_iter().zip(self.modules) {
            let _ = writeln!(text, "mod {name} {{");
            module.write(&format!("super::{root}"), text, written);
            text.push_str("}\n");
        }
    }
}
