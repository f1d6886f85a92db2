//! Lists of known failures: an id a line, then its reason.
//!
//! ```text
//! # A comment.
//! booking-average-cost  # AVERAGE is not supported
//! "an id with blanks.toml"  # quoted as in JSON
//! ```

use std::collections::HashMap;

use super::Entry;
use super::fields::Result;
use crate::json::Json;
use crate::source::Source;
use crate::{suggest, visible};

/// The id and the reason on a line, unless it is blank or a comment.
fn parse_line(line: &str) -> Option<(String, &str)> {
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() || line.starts_with('#') {
        return None;
    }
    let mut end = line.find(char::is_whitespace).unwrap_or(line.len());
    let mut id = line[..end].trim_end_matches(':').to_owned();
    if line.starts_with('"') {
        // The reason follows the string, which to a JSON parser is a fault at just that place.
        let after = Json::parse_text(line).map_or_else(|fault| fault.0, |_| line.len());
        if let Some(Ok(quoted)) = line.get(..after).map(Json::parse_text) {
            (id, end) = (quoted.to_text(), after);
        }
    }
    Some((id, line[end..].trim_start_matches([' ', '\t', '#', ':'])))
}

/// Gives each listed case its reason.
pub(super) fn mark(list: &Source, entries: &mut [Entry]) -> Result<()> {
    let mut indexes: HashMap<String, usize> = HashMap::with_capacity(entries.len());
    for (index, entry) in entries.iter().enumerate() {
        indexes.insert(entry.id.clone(), index);
    }
    let mut offset = 0;
    for line in list.text().split_inclusive('\n') {
        if let Some((id, reason)) = parse_line(line) {
            let Some(&index) = indexes.get(&id) else {
                let mut ids = Vec::new();
                for entry in &*entries {
                    ids.push(entry.id.as_str());
                }
                let help = match suggest::nearest(&id, &ids) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "remove the line; an id with blanks in it needs double quotes".into(),
                };
                return Err(list.error(offset, format!("no case has the id `{id}`")).help(help));
            };
            let reason = if reason.is_empty() { "no reason is given" } else { reason };
            if entries[index].known.replace(reason.to_owned()).is_some() {
                return Err(list.error(offset, format!("`{id}` is listed twice; remove one")));
            }
        }
        offset += line.len();
    }
    Ok(())
}

/// What blessing has to do to a list.
#[derive(Default)]
pub struct Changes {
    lines: Vec<String>,
    removed: HashMap<String, usize>,
}

impl Changes {
    /// Lists a case.
    pub fn add(&mut self, id: &str, reason: &str) {
        let plain = parse_line(id).is_some_and(|read| read.0 == id) && visible::inline(id) == id;
        let id = if plain { id.to_owned() } else { Json::string(id).to_string() };
        self.lines.push(format!("{id}  # {}", visible::inline(reason)));
    }

    /// Takes a case off the list.
    pub fn remove(&mut self, id: &str) {
        self.removed.insert(id.to_owned(), 0);
    }

    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.removed.is_empty()
    }

    /// The list with these changes. Every other line stays as it is.
    pub fn apply(mut self, list: &str) -> String {
        let ending = if list.contains("\r\n") { "\r\n" } else { "\n" };
        let body = list.trim_start_matches('\u{feff}');
        let mut listed: HashMap<String, usize> = HashMap::new();
        let mut kept = Vec::new();
        // New lines are merged into the last run of entries, so that their order does not depend on
        // which test ended first. An entry right under a comment stays there.
        let (mut run_starts, mut under_comment) = (0, false);
        for line in body.split_inclusive('\n') {
            let entry = parse_line(line);
            if entry.as_ref().is_some_and(|entry| self.removed.contains_key(&entry.0)) {
                continue;
            }
            kept.push(line);
            if entry.is_none() || under_comment {
                run_starts = kept.len();
            }
            under_comment = line.trim_start().starts_with('#');
            if let Some((id, _)) = entry {
                listed.insert(id, 0);
            }
        }
        self.lines.retain(|line| parse_line(line).is_some_and(|new| !listed.contains_key(&new.0)));
        self.lines.sort_unstable();
        // A comment at the end is not about the new lines.
        if under_comment && !self.lines.is_empty() {
            kept.extend(if kept.last().is_some_and(|last| last.ends_with('\n')) {
                vec![ending]
            } else {
                vec![ending; 2]
            });
            run_starts = kept.len();
        }

        let mut out = list[..list.len() - body.len()].to_owned();
        let mut new = &self.lines[..];
        for index in 0..=kept.len() {
            let old = kept.get(index).copied();
            while let [line, rest @ ..] = new
                && index >= run_starts
                && old.is_none_or(|old| line.as_str() < old)
            {
                if index > 0 && !out.ends_with('\n') {
                    out += ending;
                }
                out = out + line + ending;
                new = rest;
            }
            out += old.unwrap_or_default();
        }
        out
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blessed(list: &str, added: &[&str], removed: &[&str]) -> String {
        let mut changes = Changes::default();
        added.iter().for_each(|id| changes.add(id, "why"));
        removed.iter().for_each(|id| changes.remove(id));
        changes.apply(list)
    }

    #[test]
    fn a_reason_follows_the_id_in_any_usual_way() {
        for line in ["a-b  # not yet", "a-b: not yet\r\n", " a-b\tnot yet ", "\"a-b\" # not yet"] {
            assert_eq!(parse_line(line), Some(("a-b".into(), "not yet")), "{line:?}");
        }
    }

    #[test]
    fn any_id_is_read_back() {
        for id in ["plain", "two words", "#1", "\"q\"", "a:", "line\nbreak", "é\\", "\u{feff}x"] {
            let list = blessed("", &[id], &[]);
            assert_eq!(list.lines().count(), 1);
            assert_eq!(parse_line(&list), Some((id.into(), "why")));
        }
    }

    #[test]
    fn comments_reasons_and_line_ends_survive() {
        let list = "\u{feff}gone # fixed\r\n# Booking\r\nm # mine\r\n\r\n# last";
        let expected = "\u{feff}# Booking\r\nm # mine\r\n\r\n# last\r\n\r\na  # why\r\n";
        assert_eq!(blessed(list, &["m", "a"], &["gone"]), expected);
    }

    #[test]
    fn the_order_of_additions_does_not_matter() {
        let one_by_one = |ids: [&str; 3]| {
            ids.iter().fold("# c\nz # old\n".to_owned(), |list, id| blessed(&list, &[id], &[]))
        };
        assert_eq!(one_by_one(["c", "a", "b"]), one_by_one(["b", "c", "a"]));
        assert_eq!(one_by_one(["c", "a", "b"]), blessed("# c\nz # old\n", &["b", "a", "c"], &[]));
    }
}
