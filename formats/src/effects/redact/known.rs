//! Values that are known to be secret, to be hidden wherever they turn up.

use std::collections::BTreeSet;
use std::fmt::Write;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde_json::Value;

use super::HOLE;
use crate::effects::canonical;

#[derive(Default)]
pub(super) struct Known {
    spellings: BTreeSet<String>,
    /// The spellings that no searcher has yet.
    fresh: Vec<String>,
    /// Each has over twice the spellings of the next, so a new secret rebuilds few of the old.
    searchers: Vec<(AhoCorasick, Vec<String>)>,
}

impl Known {
    /// Adds a value, also as JSON and as a URL would spell it.
    pub(super) fn add(&mut self, secret: &str) {
        if secret.is_empty() || self.spellings.contains(secret) {
            return;
        }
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
        for spelling in [secret.to_owned(), in_json, encoded.replace("%20", "+"), encoded] {
            if self.spellings.insert(spelling.clone()) {
                self.fresh.push(spelling);
            }
        }
    }

    pub(super) fn contains(&self, text: &str) -> bool {
        self.spellings.contains(text)
    }

    /// `text` with a hole in place of each secret, if it has any. Overlapping secrets make one hole.
    pub(super) fn hide_in_text(&mut self, text: &str) -> Option<String> {
        if self.spellings.is_empty() {
            return None;
        }
        let found = self.searchers().flat_map(|searcher| searcher.find_overlapping_iter(text));
        let mut found: Vec<_> = found.map(|found| found.range()).collect();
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
        self.searchers().any(|searcher| searcher.is_match(bytes))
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

    fn searchers(&mut self) -> impl Iterator<Item = &AhoCorasick> {
        if !self.fresh.is_empty() {
            let mut spellings = std::mem::take(&mut self.fresh);
            while let Some((_, older)) =
                self.searchers.pop_if(|(_, older)| older.len() <= 2 * spellings.len())
            {
                spellings.extend(older);
            }
            let built =
                AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(&spellings);
            self.searchers.push((built.expect("secrets are far fewer than 2^31 bytes"), spellings));
        }
        self.searchers.iter().map(|(searcher, _)| searcher)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_that_come_one_by_one_are_all_hidden_by_few_searchers() {
        let (mut known, mut text) = (Known::default(), String::new());
        for count in 1..=100 {
            known.add(&format!("s{count}."));
            text += &format!("s{count}.");
            assert_eq!(known.hide_in_text(&text), Some(HOLE.repeat(count)));
            assert!(known.searchers.len() <= 7);
        }
    }
}
