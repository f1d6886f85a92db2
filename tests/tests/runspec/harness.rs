//! `ParseHarness`, and the values that it gives.

use serde::Deserialize;
use specmill::runspec::{ErrorKind, Kind, Origin, ParseHarness};
use specmill_tests::{assert_mentions, failure_of};

fn store() -> ParseHarness {
    ParseHarness::from_path("tests/runspec/fixtures/store.toml")
}

#[test]
fn parses_and_refuses() {
    let harness =
        ParseHarness::from_path("tests/runspec/fixtures/store.toml").env("STORE_VERBOSE", "1");
    let args = harness.expect_ok(["create", "-r", "europe", "-s", "AAPL,MSFT"]);
    assert_eq!(args.get::<Vec<&str>>("symbols"), ["AAPL", "MSFT"]);
    assert_eq!(args.source("verbose"), Origin::Environment);
    harness.expect_exit(["create"], 1, ["--region", "--symbols"]);
    harness.expect_error(["cache"], ErrorKind::MissingCommand);
}

#[test]
fn each_expectation_fails_when_it_does_not_hold() {
    let valid = ["cache", "list", "-r", "europe"];
    assert_mentions(&failure_of(|| store().expect_ok([])), &["does not parse", "needs a command"]);
    assert_mentions(&failure_of(|| store().expect_ok("--help")), &["does not parse"]);
    assert_mentions(&failure_of(|| store().expect_exit(valid, 1, [])), &["parses, and should not"]);
    assert_mentions(&failure_of(|| store().expect_exit("-h", 1, [])), &["the status is 0, not 1"]);
    assert_mentions(
        &failure_of(|| store().expect_exit([], 1, ["copy", "zzz"])),
        &["not contain `zzz`"],
    );
    let wrong_kind = failure_of(|| store().expect_error([], ErrorKind::Group));
    assert_mentions(&wrong_kind, &["MissingCommand, not Group"]);
}

#[test]
fn the_word_after_the_name_of_a_rest_is_no_command() {
    let harness = ParseHarness::from_toml("[app]\nargs.more.type = 'rest'\ncommands.go = {}");
    assert_eq!(
        harness.expect_error(["--more", "go"], ErrorKind::UnknownArg).names(),
        ["--more", "go"]
    );
}

#[test]
fn help_shows_each_form_of_example() {
    let spec = "app.examples = ['app 1', { cmd = 'app 2' }, { command = 'app 3', description = 'Thrice' }]";
    ParseHarness::from_toml(spec).expect_exit("-h", 0, ["app 1", "app 2", "app 3  Thrice"]);
}

#[test]
fn describes_the_tree() {
    let harness = store();
    let joined = |paths: Vec<Vec<String>>| paths.iter().map(|it| it.join(" ")).collect::<Vec<_>>();
    assert_eq!(
        joined(harness.command_paths()),
        ["create", "copy", "cache", "cache list", "cache clear"]
    );
    assert_eq!(
        joined(harness.leaf_command_paths()),
        ["create", "copy", "cache list", "cache clear"]
    );
    assert_eq!(
        (harness.required_args([]), harness.required_args("copy")),
        (vec!["region"], vec!["from", "to"])
    );
    assert!(harness.requires_command("cache") && !harness.requires_command(["cache", "list"]));
    assert_eq!(harness.args_for("create")[1].kind, Kind::Int);
    assert_mentions(&failure_of(|| harness.args_for("craete").len()), &["did you mean `create`?"]);
}

#[test]
fn one_of_several_runnables_must_be_chosen() {
    let spec = ParseHarness::from_toml("[one]\n[two.args]\nsize = 2");
    assert_eq!(spec.runnable("two").expect_ok([]).get::<u8>("size"), 2);
    assert_mentions(&failure_of(|| spec.expect_ok([])), &["several runnables", "`one`, `two`"]);
    assert_mentions(&failure_of(|| spec.runnable("three")), &["no runnable `three`"]);
}

#[test]
fn the_spec_is_read_once_and_the_environment_never() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        "[app]\nrun_as = 'no-such'\nargs.path = { env = 'PATH', default = 'none' }",
    )
    .unwrap();
    let harness = ParseHarness::from_path(&file);
    drop(file);
    assert_eq!(harness.expect_ok([]).get::<&str>("path"), "none");
}

#[test]
fn values_are_read_into_a_struct() {
    #[derive(Debug, Deserialize, PartialEq)]
    enum Format {
        Csv,
        Json,
    }
    #[derive(Debug, Deserialize, PartialEq)]
    struct Create {
        symbols: Vec<String>,
        days: u8,
        format: Format,
        dry_run: bool,
        note: Option<String>,
    }
    let parse = |more: &str| store().expect_ok(["create", "-r", "europe", "-s", "A", more]);
    let expected = Create {
        symbols: vec!["A".into()],
        days: 30,
        format: Format::Json,
        dry_run: false,
        note: None,
    };
    assert_eq!(parse("--format=json").deserialize::<Create>().unwrap(), expected);
    assert_mentions(
        &parse("--days=300").deserialize::<Create>().unwrap_err().to_string(),
        &["--days", "300"],
    );
    assert_mentions(
        &failure_of(|| parse("--force").get::<bool>("forse")),
        &["did you mean `force`?"],
    );
}

#[test]
fn help_has_all_that_the_spec_says() {
    let help = store().expect_exit(["create", "-h"], 0, []);
    assert_eq!(help, include_str!("fixtures/create-help.txt").replace("\r\n", "\n"));
}

#[cfg(unix)]
#[test]
fn a_path_is_resolved_whether_or_not_it_exists() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    std::fs::create_dir_all(root.join("real/deep")).unwrap();
    std::os::unix::fs::symlink("real/deep", root.join("link")).unwrap();
    std::os::unix::fs::symlink("loop", root.join("loop")).unwrap();
    let harness = ParseHarness::from_toml("[app.args]\nfile = { type = 'path', position = 1 }");
    let harness = harness.current_dir(&root).env("HOME", root.join("home"));
    for (given, path) in [
        ("link/../x", "real/x"),
        ("no/../link/./y", "real/deep/y"),
        ("~/z", "home/z"),
        ("./~", "~"),
        ("", ""),
    ] {
        assert_eq!(
            harness.expect_ok(given).get::<std::path::PathBuf>("file"),
            root.join(path),
            "{given}"
        );
    }
    for given in ["loop", "~no-such-user/x"] {
        harness.expect_error(given, ErrorKind::BadValue(specmill::runspec::Constraint::Type));
    }
}

#[test]
fn a_tour_of_the_harness() {
    let harness = ParseHarness::from_path("tests/runspec/fixtures/store.toml");
    let args =
        harness.clone().env("STORE_VERBOSE", "1").expect_ok(["cache", "list", "-r", "europe"]);
    assert_eq!(args.source("verbose"), Origin::Environment);
    harness.expect_exit(["cache", "list"], 1, "--region");
    harness.expect_error(["cache"], ErrorKind::MissingCommand);
    assert!(harness.smoke().contains(&"create -> missing --symbols".to_owned()));
}
