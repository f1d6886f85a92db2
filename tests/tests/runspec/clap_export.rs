//! A spec that is written from clap passes its own smoke test.

use clap::{Arg, ArgAction, ArgGroup, Command, value_parser};
use fastrand::Rng;
use specmill::runspec::{ErrorKind, ParseHarness, from_clap};
use specmill::{Console, Outcome, Program};
use specmill_tests::assert_mentions;

use crate::cargo_like::cli;

/// A program that does nothing but parse.
fn program(command: Command) -> Program {
    Program::function(move |console: &mut Console| {
        use std::io::Write;
        let argv = std::iter::once("program".into()).chain(console.args().to_vec());
        let Err(error) = command.clone().try_get_matches_from(argv) else { return 0 };
        write!(console.stdout(), "{error}").unwrap();
        error.exit_code()
    })
}

#[track_caller]
fn round_trip(command: &Command) -> ParseHarness {
    let spec = from_clap(command);
    let harness =
        ParseHarness::try_from_toml(&spec).unwrap_or_else(|error| panic!("{error}\n{spec}"));
    let failures = crate::failures(&harness.clone().clap(command.clone()));
    let report: Vec<_> =
        failures.iter().take(5).map(|(label, why)| format!("{label}: {why}")).collect();
    assert!(
        failures.is_empty(),
        "{} failed\n{}\n{}",
        failures.len(),
        report.join("\n"),
        &spec[..spec.floor_char_boundary(2500)]
    );
    harness
}

#[test]
fn a_command_of_cargos_size_passes() {
    let harness = round_trip(&cli());
    assert_eq!(harness.command_paths().len(), 39);
    let outcomes = harness.clone().program(program(cli())).try_smoke().unwrap();
    let unchecked: Vec<_> = outcomes.iter().filter(|it| !matches!(it.1, Outcome::Pass)).collect();
    assert!(outcomes.len() > 700 && unchecked.is_empty(), "{}: {unchecked:?}", outcomes.len());

    harness.expect_error(["add", "--dev"], ErrorKind::Group);
    harness.expect_error(["build", "--exclude", "x"], ErrorKind::Group);
    harness.expect_error(["yank"], ErrorKind::Group);
    harness.expect_exit(["search", "--limit", "101"], 1, "from 1 to 100");
    harness.expect_exit(["serve", "--listen", "x", "--port", "80"], 1, "from 1024 to 2048");
    assert_eq!(harness.expect_ok(["tree"]).get::<Vec<&str>>("edges"), ["normal", "dev"]);
}

#[test]
fn what_the_format_cannot_say_is_listed() {
    let spec = from_clap(&cli());
    let line = |start: &str| spec.lines().find(|line| line.starts_with(start)).unwrap();
    assert_mentions(line("verbose ="), &["counted"]);
    assert_mentions(line("dependencies ="), &["variadic"]);
    assert_mentions(line("directory ="), &["parent-only", "short-only"]);
    assert_mentions(line("timings ="), &["optional-value", "needs-equals"]);
    assert_mentions(line("listen ="), &["sample: 127.0.0.1:80"]);
    assert_mentions(line("host ="), &["also: -h"]);
    assert_mentions(line("verify ="), &["also: -V"]);
    assert_mentions(
        &spec,
        &["needs-one-of: <WHAT|--package", "also: rm", "also: --vers", "also: <any command>"],
    );
    assert!(!spec.contains("a-built-in-key"));
}

#[test]
fn a_command_that_takes_args_or_a_command_passes() {
    let stash = Command::new("stash")
        .args_conflicts_with_subcommands(true)
        .args([Arg::new("path").required(true), Arg::new("message").short('m').long("message")])
        .subcommand(Command::new("pop").arg(Arg::new("index").value_parser(value_parser!(i8))));
    let harness = round_trip(&stash);
    assert_eq!(harness.expect_ok(["pop", "3"]).get::<i8>("index"), 3);
    harness.expect_error([], ErrorKind::MissingRequired);
}

#[test]
fn what_clap_does_not_tell_is_found() {
    let named = |name: &'static str| Arg::new(name).long(name);
    let format = |default| named("format").default_value(default).global(true);
    let command = Command::new("app")
        .args([
            named("mode").value_parser(["plain", "tls"]),
            named("key").required_if_eq("mode", "tls"),
        ])
        .args([named("host"), named("socket"), format("text")])
        .group(ArgGroup::new("network").arg("host").conflicts_with("socket"))
        .subcommand(Command::new("dump").arg(format("json")));
    let harness = round_trip(&command);
    harness.expect_error(["--host", "h", "--socket", "s"], ErrorKind::Group);
    assert_eq!(harness.expect_ok("dump").get::<&str>("format"), "json");
    assert_mentions(&from_clap(&command), &["needs-others"]);
}

#[test]
fn a_list_before_the_last_positional_and_a_huge_default_pass() {
    let most = Arg::new("most").long("most").value_parser(value_parser!(u64));
    let harness = round_trip(&Command::new("cp").args([
        Arg::new("sources").num_args(1..).required(true),
        Arg::new("dest").required(true),
        most.default_value("18446744073709551615"),
    ]));
    assert_eq!(harness.expect_ok(["a", "b", "--most", "3"]).get::<u64>("most"), 3);
}

#[test]
fn a_positional_that_clap_may_skip_is_listed() {
    let command = Command::new("app").args([Arg::new("mode"), Arg::new("file").required(true)]);
    let command = command.allow_missing_positional(true);
    round_trip(&command).expect_exit([], 1, "--file");
    assert_mentions(&from_clap(&command), &["skips-positional"]);
}

const NAMES: [&str; 8] = ["all", "dry-run", "out_dir", "name", "größe", "a-b_c", "type", "version"];

fn random_arg(rng: &mut Rng, name: &'static str) -> Arg {
    let arg = Arg::new(name).long(name).hide(rng.u8(..9) == 0);
    match rng.u8(..9) {
        0 | 1 => arg.action(ArgAction::SetTrue),
        2 => arg.action(ArgAction::Count),
        3 => arg.value_parser(["x", "y z"]).default_value("x"),
        4 => arg.value_parser(value_parser!(i16).range(-5..rng.i64(-4..900))),
        5 => arg.action(ArgAction::Append).value_delimiter(rng.bool().then_some(',')),
        6 => arg.num_args(rng.usize(..3)..=2),
        7 => arg.value_parser(value_parser!(std::net::IpAddr)),
        _ => arg,
    }
}

fn random_command(rng: &mut Rng, name: &'static str, depth: usize) -> Command {
    let mut names = NAMES;
    rng.shuffle(&mut names);
    let names = &names[..rng.usize(..5)];
    let mut command = Command::new(name);
    for (index, &name) in names.iter().enumerate() {
        let mut arg =
            random_arg(rng, name).short(rng.bool().then(|| char::from(b'a' + index as u8)));
        arg = match rng.u8(..10) {
            // The spec leaves this name out, and can state no rule about it.
            _ if names[..=index].contains(&"a-b_c") => arg,
            0 | 1 if arg.get_default_values().is_empty() && arg.get_action().takes_values() => {
                arg.required(true)
            }
            2 if index > 0 => arg.requires(names[0]),
            3 if index > 1 => arg.conflicts_with(names[1]),
            _ => arg,
        };
        command = command.arg(arg);
    }
    if names.len() == 4 && !names.contains(&"a-b_c") && rng.u8(..3) == 0 {
        command = command
            .group(ArgGroup::new("pair").args(&names[2..]).required(rng.bool()).multiple(true));
    }
    let count = rng.usize(..3);
    let has_commands = depth < 2 && rng.bool();
    for (index, name) in ["first", "second"].into_iter().take(count).enumerate() {
        let mut arg = Arg::new(name).required(index == 0 && rng.bool());
        if index + 1 == count && !(has_commands && arg.is_required_set()) {
            arg = arg.num_args(1..=rng.usize(1..3)).last(!has_commands && rng.u8(..4) == 0);
        }
        command = command.arg(arg);
    }
    if depth == 0 && rng.bool() {
        command = command.arg(Arg::new("quiet").long("quiet").short('q').global(true));
    }
    if has_commands {
        command = command.subcommand_required(rng.bool()).subcommand_negates_reqs(rng.u8(..5) == 0);
        command =
            command.subcommands(["get", "put"].map(|name| random_command(rng, name, depth + 1)));
    }
    command
}

#[test]
fn random_commands_pass() {
    let rounds = std::env::var("ROUNDS").map_or(60, |rounds| rounds.parse().unwrap());
    let fails = |&seed: &u64| {
        std::panic::catch_unwind(|| {
            round_trip(&random_command(&mut Rng::with_seed(seed), "app", 0))
        })
        .is_err()
    };
    assert_eq!((0..rounds).filter(fails).collect::<Vec<_>>(), [0; 0]);
}
