//! Values that are known to be secret, to be hidden wherever they turn up.

use std::collections::BTreeSet;
use std::fmt::Write;

use aho_corasick::{AhoCorasick, MatchKind};
use serde_json::Value;

use super::HOLE;
use crate::effects::canonical;

#[derive(Default)]
pub(super) struct Known {
    spellings: BTreeSet<String>,
    /// Built when it is first needed after a change.
    searcher: Option<AhoCorasick>,
}

impl Known {
    /// Adds a value, also as JSON and as a URL would spell it.
    pub(super) fn add(&mut self, secret: &str) {
        if secret.is_empty() || !self.spellings.insert(secret.to_owned()) {
            return;
        }
        self.searcher = None;
        let mut quoted = String::new();
        canonical::write_string(&mut quoted, secret);
        let mut encoded = String::new();
        for byte in secret.bytes() {
            let _ = match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
                true => encoded.write_char(byte as char),
                false => write!(encoded, "%{byte:02X}"),
            };
        }
        let in_json = quoted[1..quoted.len() - 1].to_owned();
        self.spellings.extend([in_json, encoded.replace("%20", "+"), encoded]);
    }

    pub(super) fn contains(&self, text: &str) -> bool {
        self.spellings.contains(text)
    }

    /// `text` with a hole in place of each secret, if it has any. Overlapping secrets make one hole.
    pub(super) fn hide_in_text(&mut self, text: &str) -> Option<String> {
        let mut found: Vec<_> =
            self.searcher()?.find_overlapping_iter(text).map(|found| found.range()).collect();
        found.sort_by_key(|range| range.start);
        let mut hidden = String::new();
        let mut copied = 0;
        for range in found {
            if range.start >= copied {
                hidden.push_str(&text[copied..range.start]);
                hidden.push_str(HOLE);
            }
            copied = copied.max(range.end);
        }
        (copied > 0).then(|| hidden + &text[copied..])
    }

    pub(super) fn occurs_in(&mut self, bytes: &[u8]) -> bool {
        self.searcher().is_some_and(|searcher| searcher.is_match(bytes))
    }

    pub(super) fn hide(&mut self, value: &mut Value) {
        if self.spellings.is_empty() || super::edit_text(value, &mut |text| self.hide_in_text(text))
        {
            return;
        }
        match value {
            Value::Number(number) if self.contains(&number.to_string()) => *value = 0.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide(item)),
            Value::Object(map) => {
                map.values_mut().for_each(|item| self.hide(item));
                super::edit_names(map, &mut |name| self.hide_in_text(name));
            }
            _ => {}
        }
    }

    fn searcher(&mut self) -> Option<&AhoCorasick> {
        if self.searcher.is_none() && !self.spellings.is_empty() {
            let built =
                AhoCorasick::builder().match_kind(MatchKind::Standard).build(&self.spellings);
            self.searcher = Some(built.expect("secrets are far fewer than 2^31 bytes"));
        }
        self.searcher.as_ref()
    }
}
