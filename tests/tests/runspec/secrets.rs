//! No message, help or `Debug` output shows a password.

use std::io::Write;

use serde::Deserialize;
use specmill::runspec::ParseHarness;
use specmill::{Console, Program};
use specmill_tests::{assert_mentions, failure_of};

const SPEC: &str = "
[app.args]
pin = { type = 'password', short = '-P', env = 'PIN', pattern = '[a-z0-9]+', max-length = 9, default = 'hunter2' }
size = 1
[app.commands.go]
";

#[track_caller]
fn assert_hidden(text: &str) {
    assert!(!text.is_empty() && !text.to_lowercase().contains("hunter2"), "{text}");
}

#[test]
fn in_help_values_and_errors() {
    let harness = ParseHarness::from_toml(SPEC);
    assert_hidden(&harness.expect_exit("--help", 0, "--pin"));
    let args = harness.expect_ok([]);
    assert_eq!(args.get::<&str>("pin"), "hunter2");
    assert_hidden(&format!(
        "{args:#?} {:?} {:?}",
        harness.args_for([]),
        harness.args_for([])[0].default
    ));
    assert_hidden(&args.value("pin").unwrap().to_string());
    assert_hidden(&failure_of(|| args.get::<u8>("pin")));
    assert_hidden(&failure_of(|| harness.expect_exit([], 1, [])));
    for bad in ["HUNTER2", "hunter2hunter2"] {
        let harness = harness.clone().env("PIN", bad);
        assert_hidden(&format!("{harness:?} {:?}", harness.parse([]).unwrap_err()));
    }
}

#[test]
fn on_a_command_line() {
    let harness = ParseHarness::from_toml(SPEC);
    for line in [
        "--pin hunter2",
        "--pin=hunter2",
        "-P hunter2",
        "-Phunter2",
        "-P=hunter2",
        "--pim hunter2",
        "--PIN=hunter2",
        "-- --pin hunter2",
        "--size --pin hunter2",
        "PIN=hunter2",
        "pin=hunter2",
    ] {
        let argv: Vec<&str> = line.split(' ').collect();
        let error = harness.parse(&argv).unwrap_err();
        assert_hidden(&format!("{error:?} {:?}", error.names()));
        assert_hidden(&failure_of(|| harness.expect_ok(&argv)));
    }
}

#[test]
fn in_the_wrong_place_or_with_a_dash() {
    let spec = "[app.args]\nport = { type = 'int', position = 1 }\npin = { type = 'password', position = 2 }";
    let harness = ParseHarness::from_toml(spec);
    for argv in [["hunter2", "80"], ["80", "-hunter2"], ["80", "--hunter2"]] {
        assert_hidden(&failure_of(|| harness.expect_ok(argv)));
    }
    harness.expect_exit(["80", "x", "--prot"], 1, "`--prot`");
}

#[test]
fn in_what_a_program_prints() {
    let program = |status| {
        Program::function(move |console: &mut Console| {
            write!(console.stdout(), "default: hunter2 [env: PIN=hunter2\"too]").unwrap();
            status
        })
    };
    for status in [0, 1] {
        let harness =
            ParseHarness::from_toml(SPEC).program(program(status).env("PIN", "hunter2\"too"));
        assert_mentions(
            &crate::failures(&harness)[0].1,
            &["default: ******** [env: PIN=********]"],
        );
    }
}

#[test]
fn in_a_faulty_spec() {
    for faulty in [
        SPEC.replace("max-length = 9", "max-length = 3"),
        SPEC.replace("short =", "short"),
        SPEC.replace("default =", "defualt ="),
        SPEC.replace("default =", "default"),
        SPEC.replace("default =", "default:"),
        SPEC.replace("'password'", "'pasword'"),
        SPEC.replace("'password'", "password"),
        SPEC.replace("'hunter2'", "'hunter2"),
        SPEC.replace("size = 1", "size = { short = '-P' }").replace("\nsize", "\n\nsize"),
        "[app.args.pin]\ntype = 'password'\ndefault = \"\"\"\nhunter2\\q\"\"\"".to_owned(),
        "[app.args.pin]\ntype = 'password'\ndefault = [\n'hunter2' 'x']".to_owned(),
        "[app]\nshared-args.pin = 'hunter2'\nargs.pin = { use = 'pin', type = 'password', min-length = 9 }".to_owned(),
    ] {
        assert_hidden(&ParseHarness::try_from_toml(&faulty).unwrap_err().to_string());
    }
}

#[test]
fn in_a_struct_that_does_not_fit() {
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Inner {
        pin: u8,
    }
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Outer {
        #[serde(flatten)]
        inner: Inner,
    }
    let args = ParseHarness::from_toml(SPEC).expect_ok([]);
    assert_hidden(&args.deserialize::<Inner>().unwrap_err().to_string());
    assert_hidden(&args.deserialize::<Outer>().unwrap_err().to_string());
}

#[test]
fn in_an_env_file_that_is_not_utf8() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"PIN=hunter2\xe9").unwrap();
    let harness = ParseHarness::from_toml(SPEC).env("RUNSPEC_ENV_FILE", file.path());
    assert_hidden(&harness.expect_exit([], 1, "not UTF-8"));
}

#[test]
fn in_a_check_that_fails() {
    let pin =
        clap::Arg::new("pin").long("pin").value_parser(clap::value_parser!(u8)).default_value("1");
    let harness = ParseHarness::from_toml(SPEC)
        .value("pin", "hunter2")
        .clap(clap::Command::new("app").arg(pin));
    assert_hidden(&format!("{:?}", crate::failures(&harness)));
    assert_hidden(&failure_of(|| ParseHarness::from_toml(SPEC).value("pin", "HUNTER2")));
}
