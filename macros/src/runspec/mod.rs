//! `#[runspec_smoke]`: a test for each check of each command.

mod scope;
mod subjects;
mod values;

use std::fmt::Write;

use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};
use specmill_formats::runspec::smoke::{Against, Planner, Preset};
use specmill_formats::runspec::{Includes, Runnable, Spec};
use specmill_formats::source::SpecError;

use crate::error::{Error, Result};
use crate::options::Options;
use crate::test_tree::{Test, TestTree};
use crate::value::Value;
use crate::{code, names, package};
use scope::Beside;
use subjects::Subjects;

const OPTIONS: &[&str] =
    &["spec", "runnable", "values", "clap", "bin", "program", "execute", "name", "crate"];

/// Past this, the compiler needs minutes and gigabytes.
const MOST_TESTS: usize = 100_000;

pub(crate) fn expand(attribute: TokenStream, item: TokenStream) -> TokenStream {
    let mut module: Vec<TokenTree> = item.clone().into_iter().collect();
    let (mut beside, body) = match &module[..] {
        [.., TokenTree::Ident(keyword), name, TokenTree::Group(body)]
            if keyword.to_string() == "mod" && body.delimiter() == Delimiter::Brace =>
        {
            (Beside::new(name), body.clone())
        }
        _ => {
            let message = "`#[runspec_smoke]` goes on a module with a body, as `mod smoke {}`";
            let error = Error::new(Span::call_site(), message.to_owned());
            return TokenStream::from_iter([error.into_tokens(), item]);
        }
    };
    let options = Value::split(attribute).and_then(|entries| Options::parse(&entries, OPTIONS));
    let specmill = match options.as_ref().ok().and_then(|options| options.get("crate")) {
        Some(path) => beside.add("crate", "use $1 as $0;", &[path.tokens()]),
        None => code::parse("::specmill"),
    };
    let filled = options.and_then(|options| fill(&options, &specmill, body.stream(), &mut beside));
    let filled = filled.unwrap_or_else(|error| {
        // The module's own tests call this, and should add no errors of their own.
        let stand_in = "#[allow(dead_code)] fn harness() -> $0::runspec::ParseHarness { ::core::unreachable!() }";
        let stand_in = code::fill(stand_in, &[specmill]);
        TokenStream::from_iter([body.stream(), error.into_tokens(), stand_in])
    });
    let mut filled = Group::new(Delimiter::Brace, filled);
    filled.set_span(body.span());
    module.pop();
    module.push(filled.into());
    module.into_iter().chain(beside.items).collect()
}

/// The module's own items, and then ours.
fn fill(
    options: &Options,
    specmill: &TokenStream,
    body: TokenStream,
    beside: &mut Beside,
) -> Result<TokenStream> {
    let Some(path) = options.get("spec") else {
        let message = "name the spec: write `spec = \"runspec.toml\"`";
        return Err(Error::new(Span::call_site(), message.to_owned()));
    };
    let in_spec = |error: SpecError| Error::in_spec(path.span(), &error);
    let spec =
        Spec::parse(package::read(path)?, Includes::Folder(&package::root())).map_err(in_spec)?;
    let (chosen, runnables) = runnables(options, &spec, path.span())?;
    let presets = values::read(options.get("values"), &runnables)?;
    let subjects = Subjects::read(options, &runnables)?;

    let mut text = String::new();
    for source in spec.sources() {
        text += &package::watch(source.name());
    }
    let _ = write!(
        text,
        "#[allow(dead_code)] static SPECMILL_SUITE: $0::__private::runspec::Suite = $0::__private::runspec::Suite::new({}, {}, &[{}], $1);
         /// A harness for the spec, with this module's `values`.
         #[allow(dead_code)] #[track_caller] fn harness() -> $0::runspec::ParseHarness {{ SPECMILL_SUITE.harness() }}",
        code::string(&path.string()?),
        match &chosen {
            Some(name) => format!("::core::option::Option::Some({})", code::string(name)),
            None => "::core::option::Option::None".to_owned(),
        },
        values::code(&presets),
    );
    let mut tests = Tests {
        spec: &spec,
        presets: &presets,
        tree: TestTree::default(),
        commands: Vec::new(),
        count: 0,
    };
    for runnable in &runnables {
        tests.add(runnable, &subjects).map_err(in_spec)?;
    }
    let _ = write!(
        text,
        "#[allow(dead_code)] static SPECMILL_COMMANDS: [$0::__private::runspec::SuiteCommand; {}] = [{}];",
        tests.commands.len(),
        tests.commands.join(",")
    );
    let wrapper = options.module_name()?;
    let generated = match &wrapper {
        Some(name) => vec![name.to_string()],
        None => names::distinct(&runnables.iter().map(|it| it.name.as_str()).collect::<Vec<_>>()),
    };
    let mut items = beside.unhide(body, &generated);
    let give_subjects = if subjects.code.is_empty() {
        code::parse("|_| {}")
    } else {
        let function = "fn $0(specmill_subjects: &mut $1::__private::runspec::Subjects) { $2 }";
        beside.add("subjects", function, &[options.crate_path(), subjects.code])
    };
    items.extend(code::fill(&text, &[specmill.clone(), give_subjects]));
    let tests = tests.tree.into_tokens();
    items.extend(match wrapper {
        Some(name) => {
            let template = "mod $0 { #[allow(unused_imports)] use super::SPECMILL_COMMANDS; $1 }";
            code::fill(template, &[TokenTree::from(name).into(), tests])
        }
        None => tests,
    });
    Ok(items)
}

/// The runnable that the options choose, if they do, and all that are tested.
fn runnables(
    options: &Options,
    spec: &Spec,
    path: Span,
) -> Result<(Option<String>, Vec<Runnable>)> {
    let names = spec.names();
    let named_as_bin = options.string("bin")?.filter(|bin| names.contains(&bin.as_str()));
    let chosen = options.string("runnable")?.or(named_as_bin);
    let (mut runnables, mut mistakes) = (Vec::new(), None);
    for name in chosen.as_deref().map_or(names, |name| vec![name]) {
        match spec.runnable(name) {
            Ok(runnable) => runnables.push(runnable),
            Err(error) => {
                let option = options.get("runnable").filter(|_| error.place().is_none());
                Error::in_spec(option.map_or(path, Value::span), &error).add_to(&mut mistakes);
            }
        }
    }
    mistakes.map_or(Ok((chosen, runnables)), Err)
}

struct Tests<'a> {
    spec: &'a Spec,
    presets: &'a [Preset],
    tree: TestTree,
    /// An expression for each command's data.
    commands: Vec<String>,
    count: usize,
}

impl Tests<'_> {
    fn add(
        &mut self,
        runnable: &Runnable,
        subjects: &Subjects,
    ) -> std::result::Result<(), SpecError> {
        let mut planner = Planner::new(runnable, self.presets, 0);
        for command in runnable.commands() {
            let against = Against { runs: subjects.executes(command), ..subjects.against };
            let mut modules = vec![runnable.name.as_str()];
            modules.extend(command.path.iter().map(String::as_str));
            for check in planner.checks(command, against)? {
                let (index, label) = (self.commands.len(), code::string(&check.label));
                let mut test =
                    Test::new(&check.name, format!("SPECMILL_COMMANDS[{index}].check({label})"));
                test.ignore = check.task.err().map(|unmade| unmade.reason);
                self.tree.add(&modules, test);
                self.count += 1;
            }
            if self.count > MOST_TESTS {
                let message = format!("this takes the module past the limit of {MOST_TESTS} tests");
                return Err(runnable
                    .error(command.at, message)
                    .help("call `ParseHarness::smoke` from one test"));
            }
            self.commands.push(format!(
                "$0::__private::runspec::SuiteCommand::new(&SPECMILL_SUITE, &{:?}, {}, {})",
                command.path,
                code::string(&self.spec.excerpt(runnable, &command.path)?),
                against.runs
            ));
        }
        Ok(())
    }
}
