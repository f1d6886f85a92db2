//! Each kind of drift between a spec and its clap parser fails a test whose name says where.

use clap::builder::{PossibleValue, Resettable};
use clap::{
    Arg, ArgAction, ArgGroup, Command, CommandFactory, Parser, Subcommand, ValueEnum, value_parser,
};
use specmill::runspec::{ParseHarness, from_clap};
use specmill::runspec_smoke;
use specmill_tests::assert_mentions;

#[derive(Parser)]
#[command(name = "store", version)]
struct Cli {
    #[arg(short, long)]
    region: Region,
    #[arg(short, long, global = true, env = "STORE_VERBOSE")]
    verbose: bool,
    #[command(subcommand)]
    action: Action,
}

#[derive(Clone, ValueEnum)]
enum Region {
    Americas,
    Europe,
}

#[derive(Subcommand)]
enum Action {
    Create {
        #[arg(short, long, required = true, value_delimiter = ',', value_parser = symbol)]
        symbols: Vec<String>,
        #[arg(long, default_value_t = 30, value_parser = value_parser!(u16).range(1..=365))]
        days: u16,
        #[arg(long, default_value = "csv", value_parser = ["csv", "json"])]
        format: String,
        #[arg(long)]
        force: bool,
        #[arg(long, conflicts_with = "force")]
        dry_run: bool,
    },
    Copy {
        from: std::path::PathBuf,
        to: std::path::PathBuf,
    },
    #[command(subcommand)]
    Cache(Cache),
}

#[derive(Subcommand)]
enum Cache {
    List,
    Clear {
        #[arg(long)]
        older_than: Option<i64>,
    },
}

fn symbol(text: &str) -> Result<String, &'static str> {
    let is_symbol = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_uppercase());
    is_symbol.then(|| text.to_owned()).ok_or("not in capitals")
}

#[runspec_smoke(spec = "tests/runspec/fixtures/store.toml", clap = Cli,
                values(region = "americas", symbols = ["AAPL", "MSFT"]))]
mod wiring {
    #[test]
    fn create_parses() {
        let run = harness().expect_ok(["create", "-s", "AAPL,MSFT", "--region", "americas"]);
        assert_eq!(run.command(), ["create"]);
    }
}

#[runspec_smoke(spec = "tests/runspec/fixtures/store.toml", clap = drifted())]
mod seeded {}

/// The parser, with the drift that `DRIFT` names.
fn drifted() -> Command {
    let name = std::env::var("DRIFT").unwrap_or_default();
    DRIFTS.iter().filter(|drift| drift.0 == name).fold(Cli::command(), |cli, drift| drift.1(cli))
}

fn create(cli: Command, id: &str, change: fn(Arg) -> Arg) -> Command {
    cli.mut_subcommand("create", |create| {
        create.mut_args(|arg| if arg.get_id() == id { change(arg) } else { arg })
    })
}

fn flag(name: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue)
}

/// Its name, the change, a test that must fail, and what that must say.
type Drift = (&'static str, fn(Command) -> Command, &'static str, &'static str);

#[rustfmt::skip]
const DRIFTS: &[Drift] = &[
    ("command added", |cli| cli.subcommand(Command::new("purge")), "clap_commands", "clap has the command `purge`"),
    ("command renamed", |cli| cli.mut_subcommand("copy", |it| it.name("cp")), "copy::valid", "clap has no command `copy`"),
    ("nested command added", |cli| cli.mut_subcommand("cache", |it| it.subcommand(Command::new("warm"))), "cache::clap_commands", "`warm`"),
    ("command alias added", |cli| cli.mut_subcommand("copy", |it| it.alias("cp")), "copy::clap_commands", "clap has the alias `cp`"),
    ("command now optional", |cli| cli.mut_subcommand("cache", |it| it.subcommand_required(false).arg_required_else_help(false)), "cache::require_command", "does not refuse the lack of a command"),
    ("any command taken", |cli| cli.allow_external_subcommands(true), "clap_commands", "<any command>"),
    ("flag added", |cli| cli.mut_subcommand("copy", |it| it.arg(flag("deep"))), "copy::clap_extra_args", "clap has the arg `--deep`"),
    ("hidden flag added", |cli| cli.arg(flag("trace").hide(true)), "clap_extra_args", "`--trace`"),
    ("flag renamed", |cli| create(cli, "days", |it| it.long("period")), "create::clap_arg_days", "clap's `create` does not"),
    ("alias added", |cli| create(cli, "days", |it| it.alias("period")), "create::clap_arg_days", "clap has the spelling `--period`"),
    ("short added", |cli| create(cli, "force", |it| it.short('f')), "create::clap_arg_force", "clap has the spelling `-f`"),
    ("short removed", |cli| create(cli, "symbols", |it| it.short(None)), "create::clap_arg_symbols", "the spec has the spelling `-s`"),
    ("short changed", |cli| cli.mut_arg("region", |it| it.short('R')), "clap_arg_region", "`-R`"),
    ("long removed", |cli| create(cli, "symbols", |it| it.long(None)), "create::clap_arg_symbols", "the spec has the spelling `--symbols`"),
    ("now optional", |cli| create(cli, "symbols", |it| it.required(false)), "create::missing_symbols", "it was accepted"),
    ("inherited now optional", |cli| cli.mut_arg("region", |it| it.required(false)), "cache::list::missing_region", "the lack of `region`"),
    ("now required", |cli| cli.mut_subcommand("cache", |it| it.mut_subcommand("clear", |it| it.mut_arg("older_than", |it| it.required(true)))), "cache::clear::clap_arg_older_than", "is required in clap"),
    ("choice added", |cli| create(cli, "format", |it| it.value_parser(["csv", "json", "xml"])), "create::clap_arg_format", "clap has the choice `xml`"),
    ("choice removed", |cli| create(cli, "format", |it| it.value_parser(["csv"])), "create::clap_arg_format", "the spec has the choice `json`"),
    ("choices dropped", |cli| create(cli, "format", |it| it.value_parser(value_parser!(String))), "create::bad_choice_format", "a bad value for `format`"),
    ("default changed", |cli| create(cli, "days", |it| it.default_value("7")), "create::clap_arg_days", "`30` in the spec, but `7` in clap"),
    ("default removed", |cli| create(cli, "format", |it| it.default_value(None)), "create::clap_arg_format", "but none in clap"),
    ("type loosened", |cli| create(cli, "days", |it| it.value_parser(value_parser!(String))), "create::bad_type_days", "--days=1.5"),
    ("range narrowed", |cli| create(cli, "days", |it| it.value_parser(value_parser!(u16).range(1..=99))), "create::highest_days", "365"),
    ("range widened", |cli| create(cli, "days", |it| it.value_parser(value_parser!(u16))), "create::below_range_days", "--days=0"),
    ("pattern dropped", |cli| create(cli, "symbols", |it| it.value_parser(value_parser!(String))), "create::bad_pattern_symbols", "it was accepted"),
    ("flag takes a value", |cli| create(cli, "force", |it| it.action(ArgAction::Set)), "create::clap_arg_force", "takes a value in clap"),
    ("no longer repeats", |cli| create(cli, "symbols", |it| it.action(ArgAction::Set)), "create::repeated_symbols", "multiple times"),
    ("delimiter changed", |cli| create(cli, "symbols", |it| it.value_delimiter(';')), "create::clap_arg_symbols", "the delimiter `;`"),
    ("conflict dropped", |cli| create(cli, "dry_run", |it| it.conflicts_with(Resettable::Reset)), "create::group_caution_force_with_dry_run", "the group `caution`"),
    ("conflict added", |cli| create(cli, "days", |it| it.conflicts_with("force")), "create::clap_conflicts", "clap refuses `--days` with `--force`"),
    ("requirement added", |cli| create(cli, "days", |it| it.requires("force")), "create::accepts_days", "--force"),
    ("no longer global", |cli| cli.mut_arg("verbose", |it| it.global(false)), "clap_arg_verbose", "accepted after a command in the spec"),
    ("variable renamed", |cli| cli.mut_arg("verbose", |it| it.env("STORE_LOUD")), "clap_arg_verbose", "the variable `STORE_LOUD`"),
    ("positionals swapped", |cli| cli.mut_subcommand("copy", |it| it.mut_arg("from", |it| it.index(2)).mut_arg("to", |it| it.index(1))), "copy::clap_arg_from", "positional 1 in the spec, but 2"),
    ("positional added", |cli| cli.mut_subcommand("copy", |it| it.arg(Arg::new("mode"))), "copy::stray_token", "it was accepted"),
    ("choice alias added", |cli| create(cli, "format", |it| it.value_parser([PossibleValue::new("csv").alias("tsv"), "json".into()])), "create::clap_arg_format", "clap has the choice `tsv`"),
    ("range added", |cli| cli.mut_subcommand("cache", |it| it.mut_subcommand("clear", |it| it.mut_arg("older_than", |it| it.value_parser(value_parser!(i64).range(0..=9))))), "cache::clear::clap_arg_older_than", "clap has the range `[0, 9]`"),
    ("equals sign needed", |cli| create(cli, "days", |it| it.require_equals(true)), "create::clap_arg_days", "only after `=`"),
    ("two values needed", |cli| create(cli, "symbols", |it| it.num_args(2)), "create::clap_arg_symbols", "several values"),
    ("now exclusive", |cli| create(cli, "days", |it| it.exclusive(true)), "create::clap_arg_days", "beside any other"),
    ("args exclude commands", |cli| cli.args_conflicts_with_subcommands(true), "clap_commands", "a command after an arg"),
    ("conflict of a group added", |cli| cli.mut_subcommand("create", |it| it.group(ArgGroup::new("period").arg("days").conflicts_with("force"))), "create::clap_conflicts", "clap refuses `--days` with `--force`"),
    ("global declared anew", |cli| cli.mut_subcommand("copy", |it| it.arg(flag("verbose").global(true))), "copy::clap_extra_args", "anew here: the spec has the spelling `-v`"),
    ("positional skipped", |cli| cli.mut_subcommand("copy", |it| it.allow_missing_positional(true)), "copy::clap_extra_args", "may skip a positional"),
    ("errors ignored", |cli| cli.ignore_errors(true), "copy::unknown_flag", "it was accepted"),
];

#[test]
fn each_drift_fails_the_test_that_names_it() {
    for (name, _, test, cause) in DRIFTS {
        let (failed, output) = crate::failing_tests("clap_drift::seeded::store::", "DRIFT", name);
        assert!(failed.iter().any(|it| it == test), "{name}: only {failed:?} failed");
        let report = output
            .split("\n---- ")
            .find(|it| it.starts_with(&format!("clap_drift::seeded::store::{test} ")));
        assert_mentions(
            report.unwrap(),
            &[cause, "--> tests/runspec/fixtures/store.toml:", "clap_drift.rs:"],
        );
    }
}

#[test]
fn a_derived_parser_is_exported_and_kept_in_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runspec.toml");

    std::fs::write(&path, specmill::runspec::from_clap(&Cli::command())).unwrap();

    assert_eq!(std::fs::read_to_string(&path).unwrap(), from_clap(&Cli::command()));
    let harness = ParseHarness::from_path(path).value("symbols", "AAPL");
    assert!(harness.clone().clap(Cli::command()).smoke().len() > 60);
    let grown = Cli::command().mut_subcommand("copy", |it| it.arg(flag("deep")));
    let failures = crate::failures(&harness.clap(grown));
    assert_eq!(failures.iter().map(|it| &it.0).collect::<Vec<_>>(), ["copy extra args [clap]"]);
}

#[test]
fn a_refusal_for_another_reason_does_not_count() {
    let spec = "[app.args]\nsize = { type = 'int', required = false }";
    let picky = Command::new("app")
        .arg(Arg::new("size").long("size"))
        .arg(Arg::new("new").long("new").required(true));
    let failures = crate::failures(&ParseHarness::from_toml(spec).clap(picky));
    let bad_type = failures.iter().find(|failure| failure.0 == "-> bad type --size").unwrap();
    assert_mentions(&bad_type.1, &["--new"]);
}

fn failing(spec: &str, args: impl IntoIterator<Item = Arg>) -> Vec<String> {
    let harness = ParseHarness::from_toml(spec).clap(Command::new("app").args(args));
    crate::failures(&harness).into_iter().map(|failure| failure.0).collect()
}

#[test]
fn every_pair_of_an_exclusive_group_is_tried() {
    let spec = "[app]\nargs = { a = false, b = false, c = false }\ngroups.g = { exclusive = true, args = ['a', 'b', 'c'] }";
    let args = [flag("a"), flag("b").conflicts_with_all(["a", "c"]), flag("c")];
    assert_eq!(failing(spec, args), ["-> group g: a with c"]);
}

#[test]
fn an_int_is_no_float_but_may_have_its_types_own_range() {
    let size = || [Arg::new("size").long("size").value_parser(value_parser!(u8))];
    assert_eq!(
        failing("app.args.size = { type = 'float', required = false }", size()),
        ["(accepts --size)"]
    );
    assert_eq!(failing("app.args.size = { type = 'int', required = false }", size()), [""; 0]);
}

#[test]
fn a_rest_that_only_clap_requires_is_drift() {
    let more = [Arg::new("more").last(true).num_args(1..).required(true)];
    assert_eq!(failing("app.args.more.type = 'rest'", more), ["--more [clap]"]);
}

#[test]
fn the_developers_own_variables_change_nothing() {
    let (failed, output) =
        crate::failing_tests("clap_drift::seeded::", "STORE_VERBOSE", "nonsense");
    assert_eq!((failed.len(), output.contains("clap_arg_verbose ... ok")), (0, true));
}
