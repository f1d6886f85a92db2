//! Reads `run_as` and `enforce_run_as`.

use super::{arg, refuse_near_misses};
use crate::runspec::document::{Data, Files, Item};
use crate::runspec::identity::{Enforcement, Identity, Rule};
use crate::source::SpecError;

pub(super) fn read(
    files: &Files,
    run_as: Option<&Item>,
    enforce: Option<&Item>,
) -> Result<Identity, SpecError> {
    let rule = match run_as {
        None => Rule::Text("@owner".to_owned()),
        Some(table @ Item { data: Data::Table(_), .. }) => by_host(files, table)?,
        Some(item) => Rule::Text(files.text(item)?.to_owned()),
    };
    let enforcement = match enforce.map(|item| &item.data) {
        Some(Data::Text(text)) if text == "off" => Enforcement::Off,
        Some(Data::Text(text)) if text == "warn" => Enforcement::Warn,
        _ => Enforcement::Error,
    };
    Ok(Identity { rule, enforcement })
}

fn by_host(files: &Files, table: &Item) -> Result<Rule, SpecError> {
    refuse_near_misses(files, table, &["hosts", "patterns", "default"])?;
    let (mut hosts, mut patterns, mut default) = (Vec::new(), Vec::new(), String::new());
    for entry in table.entries() {
        match entry.key.as_str() {
            "default" => default = files.text(entry)?.to_owned(),
            "hosts" => {
                for host in files.table(entry)? {
                    hosts.push((host.key.clone(), files.text(host)?.to_owned()));
                }
            }
            "patterns" => {
                for item in files.table(entry)? {
                    let pattern = arg::pattern(files, &item.key, item)?;
                    patterns.push((pattern, files.text(item)?.to_owned()));
                }
            }
            _ => {}
        }
    }
    Ok(Rule::ByHost { hosts, patterns, default })
}
