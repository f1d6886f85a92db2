//! `conformance_suite!`: reads the options, checks the suite, and emits one test a case.

mod implementation;
mod suite;

use std::fmt::Write;

use proc_macro::{TokenStream, TokenTree};
use specmill_formats::conformance::{Catalogue, Entry, Layout, index};
use specmill_formats::hash;
use specmill_formats::source::SpecError;

use crate::error::{Error, Result};
use crate::options::Options;
use crate::paths::{Taken, past_module};
use crate::test_tree::{Test, TestTree};
use crate::value::Value;
use crate::{code, names, package};
use suite::Suite;

const OPTIONS: &[&str] = &[
    "files",
    "cases",
    "expected",
    "expect",
    "compare",
    "id",
    "input",
    "array",
    "description",
    "group",
    "implementation",
    "bin",
    "check",
    "known_failures",
    "suite",
    "tags",
    "level",
    "timeout_ms",
    "parallel",
    "harness",
    "name",
    "crate",
];

/// Past this, the compiler needs minutes and gigabytes.
const MOST_TESTS: usize = 100_000;

/// Watching an input lets its removal take its test away, but each costs time to compile.
const MOST_WATCHED_INPUTS: usize = 1000;

pub(crate) fn expand(input: TokenStream) -> Result<TokenStream> {
    let root_name = format!("_specmill_{:016x}", hash::stable(input.to_string().as_bytes()));
    let entries = Value::split(input)?;
    let (manifest, entries) = match &entries[..] {
        [first, rest @ ..] if matches!(first.trees(), [TokenTree::Literal(_)]) => {
            (Some(first), rest)
        }
        all => (None, all),
    };
    let options = Options::parse(entries, OPTIONS)?;
    let suite = Suite::parse(manifest, &options)?;
    let name = options.module_name()?;
    let label = name.as_ref().map(ToString::to_string).unwrap_or_default();
    let label = code::string(label.trim_start_matches("r#"));
    let holes =
        [options.crate_path(), suite.expression.clone(), implementation::expression(&options)?];
    if options.flag("harness")? {
        return harness(&options, &label, &holes);
    }

    let blessing = std::env::var_os("SPECMILL").is_some_and(|mode| mode == "bless");
    let catalogue =
        suite.plan.load(&package::root(), blessing).map_err(|error| suite.fault(error))?;
    if catalogue.entries.len() > MOST_TESTS {
        let error = SpecError::new(format!(
            "this suite has more than the limit of {MOST_TESTS} compiled tests"
        ));
        return Err(
            suite.fault(error.help("add `harness = true`, which compiles nothing for a case"))
        );
    }
    let mut taken = Taken::by(&options, &["implementation", "compare"]);
    taken.functions.push("implementation".to_owned());
    let holes = holes.map(|tokens| past_module(tokens, name.as_ref()));
    let root = root_name.to_uppercase();
    let parts: Vec<String> =
        catalogue.parts.iter().map(|part| package::contents(&part.file)).collect();
    // The data has a module of its own, so that editing a case recompiles none of the tests.
    let mut tokens = code::parse(&format!(
        "mod {root_name} {{ pub(super) static DATA: (&str, &[&[u8]]) = ({}, &[{}]);\n{} }}",
        code::string(&index::write(&catalogue, "")),
        parts.join(", "),
        watches(&suite, &catalogue),
    ));
    // A test that calls a plain function compiles faster than one that calls the method.
    let item = format!(
        "static {root}: $0::__private::conformance::Generated = $0::__private::conformance::Generated::new(
            ::core::module_path!(), {label}, &{root_name}::DATA, || $1, || $2);
        fn {root_name}(specmill_id: &::core::primitive::str) {{ {root}.run(specmill_id); }}"
    );
    tokens.extend(code::fill(&item, &holes));
    tokens.extend(match name {
        None => tests(&suite, &catalogue, &root_name, Some(&taken)),
        Some(name) => {
            let tests = tests(&suite, &catalogue, &root_name, None);
            code::fill("mod $0 { $1 }", &[TokenTree::from(name).into(), tests])
        }
    });
    Ok(tokens)
}

fn harness(options: &Options, label: &str, holes: &[TokenStream]) -> Result<TokenStream> {
    if let Some(option) = options.get("harness").filter(|_| !cfg!(feature = "harness")) {
        let message = "this needs specmill's feature `harness`; turn it on in `Cargo.toml`";
        return Err(Error::new(option.span(), message.into()));
    }
    // Under Rust's own harness `main` is never called, and no tests at all would be green.
    let main = format!(
        "fn main() -> ::std::process::ExitCode {{
            $0::conformance::Harness::new().suite({label}, $1, $2).run()
        }}
        #[::core::prelude::v1::test] fn harness_is_off() {{
            ::core::panic!(\"no case has run: set `harness = false` for this test in `Cargo.toml`\");
        }}"
    );
    Ok(code::fill(&main, holes))
}

fn watches(suite: &Suite, catalogue: &Catalogue) -> String {
    let mut items = String::new();
    for path in &catalogue.read {
        items += &package::watch(path);
    }
    if matches!(suite.plan.layout, Layout::Files(_))
        && catalogue.entries.len() <= MOST_WATCHED_INPUTS
    {
        for entry in &catalogue.entries {
            items += &package::watch(&entry.file);
        }
    }
    // A list that blessing is about to start cannot be watched yet, but the end of blessing can.
    if suite.plan.known_failures.as_ref().is_some_and(|path| !catalogue.read.contains(path)) {
        let _ = write!(
            items,
            "const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!(\"SPECMILL\");"
        );
    }
    items
}

/// `beside` has the names that are taken, if the tests have no module of their own.
fn tests(suite: &Suite, catalogue: &Catalogue, root: &str, beside: Option<&Taken>) -> TokenStream {
    let (mut tree, up) = (TestTree::default(), if beside.is_none() { "super::" } else { "" });
    for Entry { id, suite: directory, skip, .. } in &catalogue.entries {
        let mut modules: Vec<&str> = directory.split_terminator('/').collect();
        let mut label = id.as_str();
        match &suite.plan.layout {
            Layout::Files(files) => label = files.label(id),
            Layout::List(_) if !directory.is_empty() => modules = vec![directory],
            _ => {}
        }
        let renamed;
        match (beside, modules.first_mut()) {
            (Some(taken), None) if taken.functions.contains(&names::identifier(label)) => {
                renamed = format!("{label} case");
                label = &renamed;
            }
            (Some(taken), Some(top)) if taken.modules.contains(&names::identifier(top)) => {
                renamed = format!("{top} cases");
                *top = &renamed;
            }
            _ => {}
        }
        let mut test = Test::new(label, format!("{up}{root}({})", code::string(id)));
        test.ignore.clone_from(skip);
        tree.add(&modules, test);
    }
    if let Layout::Files(files) = &suite.plan.layout {
        let label =
            if beside.is_none() { "new files".into() } else { format!("new files {}", files.glob) };
        tree.add(&[], Test::new(&label, format!("{up}{}.run_new_files()", root.to_uppercase())));
    }
    tree.into_tokens()
}
