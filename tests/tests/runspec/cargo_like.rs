//! A clap command of the size of Cargo's, and with its habits.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgGroup, Command, value_parser};

fn option(name: &'static str) -> Arg {
    Arg::new(name).long(name).help("Has \"quotes\",\na line break and é")
}

fn flag(name: &'static str) -> Arg {
    option(name).action(ArgAction::SetTrue)
}

fn flags(names: &'static str) -> impl Iterator<Item = Arg> {
    names.split(' ').map(flag)
}

fn list(name: &'static str) -> Arg {
    option(name).action(ArgAction::Append)
}

fn path(name: &'static str) -> Arg {
    option(name).value_parser(value_parser!(PathBuf))
}

fn positional(name: &'static str) -> Arg {
    Arg::new(name).value_name("WHAT")
}

fn rest() -> Arg {
    Arg::new("args").num_args(0..).last(true)
}

fn command(name: &'static str) -> Command {
    Command::new(name).about("Does a thing").arg(path("manifest-path"))
}

fn compiling(name: &'static str) -> Command {
    let targets = ["bin", "example", "test", "bench", "target"].map(|it| list(it).num_args(0..=1));
    command(name)
        .args(flags("workspace lib bins examples tests benches all-targets all-features"))
        .args(flags("no-default-features keep-going ignore-rust-version future-incompat-report"))
        .args(targets)
        .arg(list("package").short('p').num_args(0..=1))
        .arg(list("exclude").requires("workspace"))
        .arg(list("features").short('F').value_delimiter(','))
        .arg(flag("release").short('r').conflicts_with("profile"))
        .arg(option("profile"))
        .arg(option("jobs").short('j').allow_hyphen_values(true).value_parser(value_parser!(i32)))
        .arg(path("target-dir").env("CARGO_LIKE_TARGET_DIR"))
        .arg(
            list("message-format")
                .value_parser(["human", "short", "json"])
                .ignore_case(true)
                .value_delimiter(','),
        )
        .arg(option("timings").num_args(0..=1).require_equals(true))
        .arg(flag("all").hide(true))
}

fn packages() -> Vec<Command> {
    let sources = [
        path("path").conflicts_with("git"),
        option("git"),
        option("registry").conflicts_with_all(["git", "path"]),
    ];
    let revisions = ["branch", "tag", "rev"].map(|it| option(it).requires("git").group("revision"));
    let new = |name| {
        Command::new(name)
            .arg(Arg::new("path").required(name == "new"))
            .arg(option("vcs").value_parser(["git", "hg", "none"]))
            .arg(option("edition").value_parser(["2021", "2024"]).default_value("2024"))
            .args(flags("bin lib"))
    };
    vec![
        new("new"),
        new("init"),
        command("add")
            .arg(positional("crates").num_args(0..))
            .args(sources.clone())
            .args(revisions.clone())
            .args([flag("dev"), flag("build"), flag("dry-run").short('n')])
            .args([
                flag("optional").conflicts_with("dev").overrides_with("no-optional"),
                flag("no-optional"),
            ])
            .group(
                ArgGroup::new("selected")
                    .args(["crates", "path", "git"])
                    .required(true)
                    .multiple(true),
            )
            .group(ArgGroup::new("section").args(["dev", "build"])),
        command("remove").alias("rm").arg(positional("dependencies").num_args(1..).required(true)),
        Command::new("install")
            .arg(positional("crate").num_args(0..))
            .arg(option("version").alias("vers").requires("crate"))
            .args(sources)
            .args(revisions)
            .arg(flag("list").exclusive(true)),
        command("update").arg(positional("spec").num_args(1..).group("which")).args([
            list("package").short('p').hide(true).group("which"),
            option("precise").requires("which"),
            flag("recursive").conflicts_with("precise"),
        ]),
        Command::new("search").arg(positional("query").num_args(0..)).arg(
            option("limit").value_parser(value_parser!(u32).range(1..=100)).default_value("10"),
        ),
        Command::new("login").arg(positional("token").hide(true)).arg(rest()),
        Command::new("yank")
            .arg(positional("crate"))
            .arg(option("version").required_unless_present("crate")),
        command("tree").args([
            list("edges").short('e').value_delimiter(',').default_values(["normal", "dev"]),
            option("depth").value_parser(value_parser!(usize)),
            option("format").short('f').default_value("{p}"),
            option("range").num_args(2),
        ]),
        Command::new("serve")
            .args([
                option("listen").value_parser(value_parser!(SocketAddr)).required(true),
                option("port").value_parser(value_parser!(u16).range(1024..=2048)),
                option("host").short('h'),
                option("ratio").value_parser(value_parser!(f64)).default_value("0.5"),
                option("tls").value_parser(value_parser!(bool)),
                option("key").default_value("a-built-in-key").hide_default_value(true),
            ])
            .disable_help_flag(true)
            .arg(Arg::new("help").long("help").action(ArgAction::Help)),
    ]
}

pub fn cli() -> Command {
    let globals = [
        option("verbose").short('v').action(ArgAction::Count),
        flag("quiet").short('q'),
        option("color").value_parser(["auto", "always", "never"]),
        list("config"),
        Arg::new("unstable-features").short('Z').action(ArgAction::Append),
    ];
    let config = Command::new("config").subcommand_required(true).arg_required_else_help(true);
    let plain = "clean fetch generate-lockfile locate-project metadata package pkgid publish vendor owner logout info uninstall verify-project";
    Command::new("cargo")
        .allow_external_subcommands(true)
        .args([flag("version").short('V'), flag("list"), option("explain")])
        .arg(Arg::new("directory").short('C').value_parser(value_parser!(PathBuf)))
        .args(globals.into_iter().chain(flags("frozen locked offline")).map(|it| it.global(true)))
        .subcommands(["build", "check", "doc", "fix"].map(compiling))
        .subcommands(["test", "bench"].map(|it| compiling(it).arg(positional("name")).arg(rest())))
        .subcommands(
            ["run", "rustc", "rustdoc"].map(|it| {
                compiling(it).arg(positional("args").num_args(0..).trailing_var_arg(true))
            }),
        )
        .subcommands(packages())
        .subcommands(plain.split(' ').map(command))
        .subcommand(
            config.subcommand(
                Command::new("get").arg(positional("key")).arg(flag("version").short('V')),
            ),
        )
        .subcommand(
            Command::new("report")
                .arg_required_else_help(true)
                .subcommand(Command::new("future").arg(flag("verify").short('V'))),
        )
        .subcommand(command("read-manifest").hide(true))
}
