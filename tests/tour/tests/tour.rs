//! Each of the three macros, on the `roman` command.

use serde_json::{Value, json};
use specmill::conformance::Case;
use specmill::{conformance_suite, iospec, runspec_smoke};

// Transcripts: each <input> is sent only when the program has prompted for it.
iospec! {
    args = ["ask"],
    reads_a_numeral: "
        Numeral: <XIV>
        That is 14.
    ",
}

// The command tree: help, required arguments and valid calls, checked against clap.
#[runspec_smoke(spec = "runspec.toml", clap = roman::Cli)]
mod interface {}

// A conformance suite: one test for each case of the manifest.
conformance_suite!("tests/suite/manifest.json");

fn implementation(case: &Case) -> Value {
    match roman::decode(case.text()) {
        Ok(value) => json!({ "parse": "success", "value": value }),
        Err(error) => json!({ "parse": "error", "errors": [error] }),
    }
}

// Cases with no prompt have arguments, files, a status and exact output.
iospec! {
    name = everyday,
    encodes {
        args = ["encode", "1994", "--lower"],
        stdout = "mcmxciv\n",
    },
    adds_up_a_file {
        args = ["sum", "years.txt"],
        files = { "years.txt": "MM\nXXVII\n" },
        stdout = "2027\n",
    },
    refuses_zero {
        args = ["encode", "0"],
        status = 2,
        stderr = "error: invalid value '0' [..]\n...\n",
    },
}

// Transcripts can live in a file, which `SPECMILL=bless` keeps up to date.
iospec!(args = ["ask"], file = "tests/ask.io");
