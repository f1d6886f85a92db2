//! `specmill envelope check`.

use specmill::{Program, Run};

const SUCCESS: &str = concat!(
    r#"{"protocol":"runic.commandline/1","requestId":"r1","command":"greet","success":true,"#,
    r#""exitCode":0,"payloadType":"runic.text/1","payload":"Hi","fault":null,"diagnostics":[]}"#,
    "\n",
);
const FAILURE: &str = concat!(
    r#"{"protocol":"runic.commandline/1","requestId":"r1","command":"greet","success":false,"#,
    r#""exitCode":-2,"payloadType":null,"payload":null,"diagnostics":[],"#,
    r#""fault":{"code":"NAME_TAKEN","message":"Taken.","details":{},"retryable":false}}"#,
    "\n",
);

fn check<'a>() -> Run<'a> {
    Program::cargo_bin("specmill")
        .args(["envelope", "check", "--payload-type", "runic.text/1"])
        .run()
}

#[test]
fn an_envelope_comes_from_stdin_or_a_file() {
    let runs = [
        check().stdin(SUCCESS),
        check().arg("-").stdin(SUCCESS),
        check().file("вывод 1.json", SUCCESS).arg("вывод 1.json"),
    ];
    for run in runs {
        run.succeeds().assert_stdout("ok: `greet` succeeded\n").assert_stderr("");
    }
}

#[test]
fn a_failure_that_is_well_reported_passes() {
    check().stdin(FAILURE).succeeds().assert_stdout("ok: `greet` reports the fault NAME_TAKEN\n");
}

#[test]
fn the_kind_is_printed_first_and_then_the_member() {
    for (output, start) in [
        (String::new(), "missing-envelope: "),
        (format!("\u{feff}{SUCCESS}"), "utf8-bom: "),
        (SUCCESS.replace('\n', "\r\n"), "invalid-framing: "),
        (format!("Loading\n{SUCCESS}"), "stdout-contamination: "),
        (SUCCESS.repeat(2), "multiple-json-values: "),
        (SUCCESS.replace("text/1", "text/2"), "unsupported-payload-type: `payloadType` "),
        (SUCCESS.replace("\"Hi\"", "7"), "payload-shape-mismatch: `payload` "),
        (FAILURE.replace("Taken.", "See /tmp/x"), "unsafe-fault-content: `fault.message` "),
    ] {
        check().stdin(output).exits(1).assert_stdout(format!("{start}[..]\n"));
    }
}

#[test]
fn an_unknown_member_passes_only_on_request() {
    let output = SUCCESS.replace("\"fault\"", "\"took\":3,\"fault\"");
    check().stdin(&output).exits(1).assert_stdout("unknown-member: `took` [..]\n");
    check().arg("--lenient").stdin(&output).succeeds();
}

#[test]
fn the_real_exit_code_can_be_given() {
    check().args(["--exit-code", "-2"]).stdin(FAILURE).succeeds();
    let wrong = check().args(["--exit-code", "0"]).stdin(FAILURE).exits(1);
    wrong.assert_stdout("exit-code-mismatch: `exitCode` is -2, but [..] status 0\n");
}

#[cfg(unix)]
#[test]
fn an_endless_stream_is_refused() {
    check().arg("/dev/zero").exits(1).assert_stdout("framed-byte-limit: [..]\n");
}

#[test]
fn a_file_that_cannot_be_read_is_status_2() {
    check().arg("nowhere.json").exits(2).assert_stderr("error: cannot read `nowhere.json`: [..]\n");
}
