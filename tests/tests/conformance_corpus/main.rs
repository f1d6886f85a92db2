//! Published suites against real implementations. `.ci/corpus/conformance.sh` installs those.
#![cfg(feature = "corpus")]

mod foreign_parsers;
mod pta;
mod toml_test;
