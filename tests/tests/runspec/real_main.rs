//! The parser in a real `main`, and that `main` under test with its boundaries faked.

#[path = "../../src/bin/deploy/app.rs"]
mod app;

use std::fs;

use app::{Cluster, Push, run, spec};
use specmill::Program;
use specmill::runspec::{self, ErrorKind, Origin, Spec};
use specmill_tests::assert_mentions;

const NOTHING: [(&str, &str); 0] = [];

#[derive(Default)]
struct FakeCluster(Vec<String>);

impl Cluster for FakeCluster {
    fn push(&mut self, push: &Push) -> String {
        self.0.push(format!("{} {} {} {}", push.region, push.release, push.replicas, push.token));
        "done".to_owned()
    }
}

#[test]
fn pushes_to_the_region_in_the_environment() {
    let _lifted = runspec::no_run_as_check();
    let environment = [("DEPLOY_REGION", "us"), ("DEPLOY_TOKEN", "t"), ("DEPLOY_ACCOUNT", "ops")];
    let args = runspec::try_parse(spec(), ["deploy", "push", "1.2.3"], environment).unwrap();
    let mut cluster = FakeCluster::default();
    run(&args, &mut cluster).unwrap();
    assert_eq!(cluster.0, ["us 1.2.3 2 t"]);
}

#[cfg(unix)]
#[test]
fn refuses_the_wrong_account() {
    let environment = [("DEPLOY_ACCOUNT", "no-such-account")];
    let error = runspec::try_parse(spec(), ["deploy", "status"], environment).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::RunAs);
}

#[cfg(unix)]
mod gate {
    use super::*;

    fn admit(keys: &str, argv: &[&str]) -> Result<Vec<String>, ErrorKind> {
        let result = runspec::try_parse(Spec::embedded(&format!("[app]\n{keys}")), argv, NOTHING);
        result.map(|args| args.warnings().to_vec()).map_err(|error| error.kind())
    }

    #[test]
    fn follows_the_spec() {
        let me = rustix::process::geteuid().as_raw();
        let (pass, refusal) = (Ok(Vec::new()), Err(ErrorKind::RunAs));
        for (keys, expected) in [
            (String::new(), &pass),
            (format!("run_as = '{me}'"), &pass),
            (format!("run_as = '{}'", me + 1), &refusal),
            ("run_as = '$UNSET'".to_owned(), &pass),
            ("run_as = 'no-such'\nenforce_run_as = 'off'".to_owned(), &pass),
            ("run_as = 'no-such'\nenforce_run_as = 'Off'".to_owned(), &refusal),
            ("run_as = ''\n[config]\nrun_as = 'no-such'".to_owned(), &pass),
            ("[config]\nrun_as = 'no-such'".to_owned(), &refusal),
            ("run_as = { default = 'no-such', patterns = { '.*' = '' } }".to_owned(), &pass),
            ("run_as = { default = 'no-such', hosts = { 'no host' = '' } }".to_owned(), &refusal),
        ] {
            assert_eq!(&admit(&keys, &["app"]), expected, "{keys}");
        }
        let warnings = admit("run_as = 'no-such'\nenforce_run_as = 'warn'", &["app"]).unwrap();
        assert_mentions(&warnings[0], &["`app` must run as `no-such`", "running as"]);
        assert_eq!(admit("run_as = 'no-such'", &["app", "--help"]), Err(ErrorKind::Help));
    }

    #[test]
    fn is_lifted_for_one_scope_on_one_thread() {
        let is_open = || admit("run_as = 'no-such'", &["app"]).is_ok();
        {
            let _outer = runspec::no_run_as_check();
            drop(runspec::no_run_as_check());
            assert!(is_open());
            assert!(!std::thread::spawn(is_open).join().unwrap());
        }
        assert!(!is_open());
    }
}

fn deploy() -> Program {
    let names =
        ["DEPLOY_ACCOUNT", "DEPLOY_REGION", "DEPLOY_TOKEN", "RUNSPEC_AGENT", "RUNSPEC_CONFIG"];
    names.iter().fold(Program::cargo_bin("deploy"), Program::env_remove)
}

#[test]
fn errors_go_to_stdout_and_warnings_to_stderr() {
    deploy().run().exits(1).assert_stdout_contains("needs a command").assert_stderr("");
    let pushed =
        deploy().env("DEPLOY_TOKEN", "t").args(["push", "1.0.0", "--fast"]).run().succeeds();
    pushed.assert_stderr("warning: `--fast` is deprecated: it is always fast\n");
}

#[test]
fn an_env_file_supplies_what_the_process_lacks() {
    let file = "\u{feff}# ours\r\nDEPLOY_TOKEN = 'a b'\r\nDEPLOY_REGION=eu";
    let program = deploy().env("RUNSPEC_ENV_FILE", "vars").env("DEPLOY_REGION", "us");
    let output = program.args(["push", "1.0.0"]).run().file("vars", file).succeeds();
    output.assert_stdout("pushed 1.0.0 to 2 in us, with a token of 3\n");

    let environment = [("RUNSPEC_ENV_FILE", output.folder().join("vars"))];
    let args = runspec::try_parse(spec(), ["deploy", "status"], environment).unwrap();
    assert_eq!(args.source("region"), Origin::EnvFile);
}

#[test]
fn the_spec_is_looked_up_and_the_env_file_is_beside_bin() {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(root.path().join(name), text).unwrap();
    let spec =
        |origin: &str| format!("[tool]\nrun_as = ''\nargs = {{ origin = '{origin}', size = 1 }}");
    for folder in ["app/bin", "work/deep"] {
        fs::create_dir_all(root.path().join(folder)).unwrap();
    }
    // A copy could still be open for writing in a process that another test is starting.
    let built = std::path::PathBuf::from(std::env::var_os("CARGO_BIN_EXE_deploy").unwrap());
    let tool =
        root.path().join("app/bin").join("tool").with_extension(std::env::consts::EXE_EXTENSION);
    if fs::hard_link(&built, &tool).is_err() {
        Program::new("cp").arg(&built).arg(&tool).run().succeeds();
    }
    let tool =
        Program::new(tool).env("DEPLOY_FINDS_SPEC", "1").current_dir(root.path().join("work/deep"));

    tool.run().exits(1).assert_stdout_contains("there is no `runspec.toml`");
    write("work/runspec.toml", &spec("work"));
    tool.run().succeeds().assert_stdout_contains("\"work\"");
    write("app/runspec.toml", &spec("app"));
    write("app/.runspec_env", "RUNSPEC_TOOL_ARG_SIZE=7");
    tool.run().succeeds().assert_stdout_contains("\"app\"").assert_stdout_contains("Int(7)");
    tool.run()
        .env("RUNSPEC_CONFIG", "../runspec.toml")
        .succeeds()
        .assert_stdout_contains("\"work\"");
    tool.run().env("RUNSPEC_CONFIG", "gone.toml").exits(1).assert_stdout_contains("gone.toml");
}

#[test]
fn a_real_run_has_debug_unless_auditing_is_off() {
    let argv = ["deploy", "status", "--debug"];
    assert!(runspec::try_parse(spec(), argv, NOTHING).unwrap().get::<bool>("debug"));
    let error = runspec::try_parse(spec(), argv, [("RUNSPEC_AUDIT", "off")]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownArg);
}

#[test]
fn a_path_or_embedded_includes_serve_as_the_spec() {
    let parse = |spec: Spec| runspec::try_parse(spec, ["/bin/deploy", "status"], NOTHING);
    assert_eq!(parse("src/bin/deploy/runspec.toml".into()).unwrap().command(), ["status"]);
    assert_eq!(
        parse(Spec::file("src/bin/deploy/runspec.toml").runnable("x")).unwrap_err().kind(),
        ErrorKind::Spec
    );
    let root = Spec::embedded("[app]\ninclude = 'parts/app.toml'");
    assert_mentions(
        &parse(root.clone()).unwrap_err().to_string(),
        &[".include(\"parts/app.toml\""],
    );
    assert_eq!(
        parse(root.include("parts/app.toml", "[commands.status]")).unwrap().command(),
        ["status"]
    );
}

#[cfg(unix)]
#[test]
fn a_password_is_asked_for_only_on_a_terminal() {
    let push = deploy().args(["push", "1.0.0"]);
    push.screen()
        .assert_screen(["token:"])
        .type_text("hunter2")
        .press(specmill::screen::Key::Enter)
        .succeeds()
        .assert_screen(["token:", "pushed 1.0.0 to 2 in eu, with a token of 7"]);
    push.run().exits(1).assert_stdout_contains("--token");
    push.terminal().env("RUNSPEC_AGENT", "1").run().exits(1).assert_stdout_contains("--token");
}

#[cfg(unix)]
#[test]
fn an_argument_that_is_not_utf8_is_an_error() {
    use std::os::unix::ffi::OsStrExt;
    let output = deploy().arg("push").arg(std::ffi::OsStr::from_bytes(b"caf\xe9")).run().exits(1);
    output.assert_stdout("error: argument 2 is not UTF-8\n");
}
