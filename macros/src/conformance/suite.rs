//! The options that say which cases there are.

use proc_macro::{Span, TokenStream};
use specmill_formats::conformance::{Expected, Files, Layout, List, Plan};
use specmill_formats::json::Json;
use specmill_formats::source::SpecError;

use crate::code;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::value::Value;

const OF_A_LIST: [&str; 5] = ["id", "input", "array", "description", "group"];
const NOT_OF_A_MANIFEST: [&str; 5] = ["files", "cases", "expected", "expect", "compare"];

/// A suite twice over: to read now, and as an expression for the library's `Suite`.
pub(super) struct Suite {
    pub(super) plan: Plan,
    pub(super) expression: TokenStream,
    /// The literal that names the suite.
    span: Span,
    /// The literal that names the list of known failures.
    known_span: Option<Span>,
}

/// Reads options, and writes the call of the builder that has the same name as each.
struct Reader<'a> {
    options: &'a Options,
    calls: String,
}

impl Suite {
    pub(super) fn parse(manifest: Option<&Value>, options: &Options) -> Result<Self> {
        options.at_most_one(&["files", "cases"])?;
        let mut reader = Reader { options, calls: String::from("$0::conformance::Suite") };
        let (source, layout) = match (manifest, options.get("files"), options.get("cases")) {
            (Some(path), ..) => (path, reader.manifest(path)?),
            (_, Some(glob), _) => (glob, reader.files(glob)?),
            (_, _, Some(file)) => (file, reader.list(file)?),
            _ => {
                let message = "name the suite: a manifest's path first, or `files = \"…\"`, or `cases = \"…\"`";
                return Err(Error::new(Span::call_site(), message.into()));
            }
        };
        let mut plan = Plan::new(layout);
        plan.known_failures = reader.string("known_failures")?;
        plan.filter.suites = reader.strings("suite", "suites")?;
        plan.filter.tags = reader.strings("tags", "tags")?;
        if let Some(level) = options.get("level") {
            let number @ 1..=4 = level.integer()? else {
                return Err(level.expected("a level from 1 to 4"));
            };
            plan.filter.level = Some(number as usize);
            reader.calls += &format!(".level({number})");
        }
        if let Some(timeout) = options.get("timeout_ms") {
            let ms @ 1.. = timeout.integer()? else {
                return Err(timeout.expected("a time above 0"));
            };
            reader.calls += &format!(".timeout(::core::time::Duration::from_millis({ms}))");
        }
        if let Some(parallel) = options.get("parallel") {
            reader.calls += &format!(".parallel({})", parallel.boolean()?);
        }
        let mut holes = vec![options.crate_path()];
        if let Some(compare) = options.get("compare") {
            if options.get("expected").is_none() {
                let message = "`compare` compares an answer with `expected`; add that option";
                return Err(Error::new(compare.span(), message.into()));
            }
            holes.push(code::spanned(".compare($0)", compare.span(), &[compare.tokens()]));
            reader.calls += "$1";
        }
        let known_span = options.get("known_failures").map(Value::span);
        Ok(Self {
            plan,
            expression: code::fill(&reader.calls, &holes),
            span: source.span(),
            known_span,
        })
    }

    /// A fault in the suite's files, under the literal that leads to it.
    pub(super) fn fault(&self, mut error: SpecError) -> Error {
        let in_list = self.plan.known_failures.as_ref().is_some_and(|list| match error.place() {
            Some(place) => place.file == *list,
            None => error.message().contains(&format!("`{list}`")),
        });
        if error.advice().is_none()
            && error.place().is_none()
            && error.message().contains("no file")
        {
            error = error.help("paths are relative to the folder of `Cargo.toml`");
        }
        Error::in_spec(self.known_span.filter(|_| in_list).unwrap_or(self.span), &error)
    }
}

impl Reader<'_> {
    fn manifest(&mut self, path: &Value) -> Result<Layout> {
        self.refuse(&NOT_OF_A_MANIFEST, "a manifest")?;
        self.refuse(&OF_A_LIST, "a manifest")?;
        let path = path.string()?;
        self.calls += &format!("::manifest({})", code::string(&path));
        Ok(Layout::Manifest(path))
    }

    fn files(&mut self, glob: &Value) -> Result<Layout> {
        self.refuse(&OF_A_LIST, "`files`")?;
        self.refuse(&["tags", "level"], "`files`")?;
        let glob = glob.string()?;
        self.calls += &format!("::files({})", code::string(&glob));
        Ok(Layout::Files(Files {
            glob,
            expected: self.string("expected")?,
            expect: self.expect()?,
        }))
    }

    fn list(&mut self, file: &Value) -> Result<Layout> {
        self.refuse(&["tags", "level"], "`cases`")?;
        for key in OF_A_LIST.into_iter().chain(["expected"]) {
            if let Some(value) = self.options.get(key)
                && let pointer = value.string()?
                && !(pointer.is_empty() || pointer.starts_with('/'))
            {
                return Err(
                    value.expected(&format!("a JSON pointer, such as {:?}", Json::step(&pointer)))
                );
            }
        }
        let (Some(id), Some(input)) = (self.options.string("id")?, self.options.string("input")?)
        else {
            let message = "say where a case has its id and its input, as in `id = \"/name\", input = \"/text\"`";
            return Err(Error::new(file.span(), message.into()));
        };
        let file = file.string()?;
        let [file_code, id_code, input_code] = [&file, &id, &input].map(|text| code::string(text));
        self.calls += &format!("::cases({file_code}, {id_code}, {input_code})");
        Ok(Layout::List(List {
            file,
            id,
            input,
            array: self.string("array")?,
            expected: self.string("expected")?,
            expect: self.expect()?,
            description: self.string("description")?,
            group: self.string("group")?,
        }))
    }

    fn refuse(&self, keys: &[&str], layout: &str) -> Result<()> {
        for key in keys {
            if let Some(value) = self.options.get(key) {
                return Err(Error::new(
                    value.span(),
                    format!("`{key}` cannot be used with {layout}; remove it"),
                ));
            }
        }
        Ok(())
    }

    fn string(&mut self, key: &str) -> Result<Option<String>> {
        let value = self.options.string(key)?;
        if let Some(text) = &value {
            self.calls += &format!(".{key}({})", code::string(text));
        }
        Ok(value)
    }

    fn strings(&mut self, key: &str, method: &str) -> Result<Vec<String>> {
        let Some(value) = self.options.get(key) else { return Ok(Vec::new()) };
        let strings = value.one_or_more()?.iter().map(Value::string).collect::<Result<Vec<_>>>()?;
        self.calls += &format!(".{method}({strings:?})");
        Ok(strings)
    }

    fn expect(&mut self) -> Result<Option<String>> {
        let Some(value) = self.options.get("expect") else { return Ok(None) };
        value.map()?;
        let text = value.json()?.to_string();
        if let Err(error) = Expected::parse_keys(&text) {
            return Err(Error::new(value.span(), error.message().to_owned()));
        }
        self.calls += &format!(".expect({})", code::string(&text));
        Ok(Some(text))
    }
}
