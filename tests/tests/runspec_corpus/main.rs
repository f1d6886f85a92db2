//! Real specs, against what Python's runspec does with them.
#![cfg(feature = "corpus")]

mod python;
mod recorded;
mod toml_test;

use specmill::runspec_smoke;

#[runspec_smoke(spec = "../../shared/corpus/runspec/linux/runspec.toml")]
mod linux {}

#[runspec_smoke(spec = "../../shared/corpus/runspec/jira/runspec.toml")]
mod jira {}

#[runspec_smoke(spec = "../../shared/corpus/runspec/gitlab/runspec.toml")]
mod gitlab {}

#[runspec_smoke(spec = "../../shared/corpus/runspec/fs/runspec.toml")]
mod fs {}

#[runspec_smoke(spec = "../../shared/corpus/runspec/logops/runspec.toml")]
mod logops {}

#[runspec_smoke(spec = "../../shared/corpus/runspec/features/runspec.toml")]
mod features {}

#[runspec_smoke(spec = "../../shared/corpus/runspec/composed/runspec.toml")]
mod composed {}
