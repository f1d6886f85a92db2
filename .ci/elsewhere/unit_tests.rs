//! The three macros in a library's unit tests, with specmill renamed to `mill`.
#![deny(warnings)]

use std::io::Write;

mill::iospec! {
    crate = mill,
    program = mill::Program::function(|console| {
        writeln!(console.stdout(), "{}", crate::encode(14)).map_or(1, |()| 0)
    }),
    encodes: "XIV",
}

#[mill::runspec_smoke(crate = mill, spec = "runspec.toml", clap = crate::Cli)]
mod interface {}

mill::conformance_suite!("tests/suite/manifest.json", crate = mill);

fn implementation(case: &mill::conformance::Case) -> serde_json::Value {
    match crate::decode(case.text()) {
        Ok(value) => serde_json::json!({ "parse": "success", "value": value }),
        Err(error) => serde_json::json!({ "parse": "error", "errors": [error] }),
    }
}
