//! `specmill conformance`: runs a suite against an adapter, or against ready-made commands.

use std::error::Error;
use std::fmt::Write;
use std::num::NonZeroU64;
use std::time::Duration;

use clap::{ArgGroup, Args};
use specmill::__private::conformance::Run;
use specmill::__private::formats::conformance::{Catalogue, checks};
use specmill::__private::formats::visible;
use specmill::conformance::{Adapter, Commands, Implementation, Suite};
use specmill::report::{CaseResult, Format, Report};
use specmill::{Outcome, Program};

use crate::runner::{Cases, RunFlags};
use crate::{Finished, output};

#[derive(Args)]
pub(crate) struct Conformance {
    /// A long-lived program that answers a line of JSON for each case
    #[arg(long, value_name = "CMD", conflicts_with = "check", required_unless_present_any = ["check", "list", "built_in"])]
    adapter: Option<String>,

    /// A command that answers one key, as in 'parse=ledger -f {path} balance'; may be repeated
    #[arg(long, value_name = "KEY=CMD")]
    check: Vec<String>,

    /// The Python runner's way to choose an implementation, which gets advice.
    #[arg(long = "impl", hide = true)]
    built_in: Option<String>,

    /// The list of the cases that must still fail
    #[arg(long, value_name = "PATH")]
    known_failures: Option<String>,

    /// The deadline of each case, in place of the manifest's
    #[arg(long, value_name = "MS")]
    timeout: Option<NonZeroU64>,

    /// List the cases, and run none
    #[arg(short, long)]
    list: bool,

    #[command(flatten)]
    run: RunFlags,

    #[command(flatten)]
    layout: LayoutFlags,

    #[command(flatten)]
    filters: FilterFlags,
}

#[derive(Args)]
#[command(next_help_heading = "The suite", group = ArgGroup::new("layout").required(true))]
struct LayoutFlags {
    /// A manifest of PTA Standards
    #[arg(short, long, value_name = "PATH", group = "layout")]
    manifest: Option<String>,

    /// Or a case for each file that matches; quote the glob
    #[arg(long, value_name = "GLOB", group = "layout")]
    files: Option<String>,

    /// Or a JSON file of cases
    #[arg(long, value_name = "PATH", group = "layout", requires_all = ["id", "input"])]
    cases: Option<String>,

    /// Where the whole answer is: a file such as '{stem}.json', or with --cases a JSON pointer
    #[arg(long, value_name = "PLACE", conflicts_with = "manifest")]
    expected: Option<String>,

    /// What holds of every other case, as in '{"parse": "error"}'
    #[arg(long, value_name = "JSON", conflicts_with = "manifest")]
    expect: Option<String>,

    /// With --cases, where a case has its id
    #[arg(long, value_name = "POINTER", conflicts_with_all = ["manifest", "files"])]
    id: Option<String>,

    /// With --cases, where a case has its input
    #[arg(long, value_name = "POINTER", conflicts_with_all = ["manifest", "files"])]
    input: Option<String>,

    /// With --cases, where a case has its description
    #[arg(long, value_name = "POINTER", conflicts_with_all = ["manifest", "files"])]
    description: Option<String>,

    /// With --cases, where a case has the name of its group
    #[arg(long, value_name = "POINTER", conflicts_with_all = ["manifest", "files"])]
    group: Option<String>,

    /// With --cases, where the array of cases is
    #[arg(long, value_name = "POINTER", conflicts_with_all = ["manifest", "files"])]
    array: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Filters")]
struct FilterFlags {
    /// The cases in or below a directory, or in the suite of this name; may be repeated
    #[arg(short, long, value_name = "NAME")]
    suite: Vec<String>,

    /// The cases with any of these tags
    #[arg(short, long, value_name = "A,B", value_delimiter = ',')]
    tags: Vec<String>,

    /// The cases of a level: 1 parse, 2 validate, 3 query, 4 full
    #[arg(long, value_name = "N")]
    level: Option<usize>,

    /// The case with this id
    #[arg(long, value_name = "ID")]
    test: Option<String>,
}

impl Conformance {
    pub(crate) fn run(self) -> Finished {
        let mut suite = self.filters.apply(self.layout.suite());
        if let Some(path) = &self.known_failures {
            suite = suite.known_failures(path);
        }
        if let Some(ms) = self.timeout {
            suite = suite.timeout(Duration::from_millis(ms.get()));
        }
        let catalogue = suite.load()?;
        if self.list {
            output::print(&listing(&catalogue))?;
            return Ok(true);
        }
        let run = Run::new(suite, &catalogue.settings, self.implementation()?)?;
        run.prepare()?;
        let cases = Loaded { run, catalogue };
        let passed = self.run.run(&cases, Format::Tap)?;
        cases.run.finish()?;
        Ok(passed)
    }

    fn implementation(&self) -> Result<Implementation, Box<dyn Error>> {
        if self.built_in.is_some() {
            let advice = "no implementation is built in: in place of `--impl`, give `--adapter CMD` or `--check KEY=CMD`";
            return Err(advice.into());
        }
        if let Some(command) = &self.adapter {
            return Ok(Adapter::new(Program::parse(command)?).into());
        }
        let (mut commands, mut keys) = (Commands::new(), Vec::new());
        for check in &self.check {
            let (key, words) = checks::parse(check)?;
            if keys.contains(&key) {
                return Err(format!("`{}` has two checks; remove one", visible::inline(key)).into());
            }
            keys.push(key);
            commands = commands.check(key, Program::new(&words[0]).args(&words[1..]));
        }
        Ok(commands.into())
    }
}

impl LayoutFlags {
    fn suite(&self) -> Suite {
        let text = |flag: &Option<String>| flag.clone().unwrap_or_default();
        let mut suite = match (&self.manifest, &self.files) {
            (Some(path), _) => Suite::manifest(path),
            (_, Some(glob)) => Suite::files(glob),
            _ => Suite::cases(&text(&self.cases), &text(&self.id), &text(&self.input)),
        };
        type Setter = fn(Suite, &str) -> Suite;
        let setters: [(&Option<String>, Setter); 5] = [
            (&self.expected, Suite::expected),
            (&self.expect, |suite, keys| suite.expect(keys)),
            (&self.description, Suite::description),
            (&self.group, Suite::group),
            (&self.array, Suite::array),
        ];
        for (flag, set) in setters {
            if let Some(value) = flag {
                suite = set(suite, value);
            }
        }
        suite
    }
}

impl FilterFlags {
    fn apply(&self, suite: Suite) -> Suite {
        let mut suite = suite.suites(&self.suite).tags(self.tags.iter().map(|tag| tag.trim()));
        if let Some(level) = self.level {
            suite = suite.level(level);
        }
        match &self.test {
            Some(id) => suite.only(id),
            None => suite,
        }
    }
}

fn listing(catalogue: &Catalogue) -> String {
    let mut text = String::new();
    for entry in &catalogue.entries {
        let title = visible::inline(&entry.result(Outcome::Pass).title());
        let _ = writeln!(text, "{title}{}", if entry.skip.is_some() { " [SKIP]" } else { "" });
    }
    text + &format!("\nTotal: {} tests\n", catalogue.entries.len())
}

struct Loaded {
    run: Run,
    catalogue: Catalogue,
}

impl Cases for Loaded {
    fn source(&self) -> String {
        self.run.source().to_owned()
    }

    fn count(&self) -> usize {
        self.catalogue.entries.len()
    }

    fn is_serial(&self) -> bool {
        self.run.is_serial()
    }

    fn run(&self, index: usize) -> CaseResult {
        self.run.case(&self.catalogue.entries[index])
    }

    fn unrun(&self, index: usize, outcome: Outcome) -> CaseResult {
        self.catalogue.entries[index].result(outcome)
    }

    fn complete(&self, report: &mut Report) {
        report.levels = self.catalogue.census.levels(&report.results);
    }
}
