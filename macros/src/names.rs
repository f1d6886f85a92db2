//! Turns the labels of cases into distinct identifiers.

use std::collections::HashMap;

use proc_macro::{Ident, Span};
use specmill_formats::hash;

const LONGEST: usize = 100;

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate",
    "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl",
    "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
    "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

pub(crate) fn is_keyword(word: &str) -> bool {
    word == "Self" || KEYWORDS.binary_search(&word).is_ok()
}

/// A snake-case identifier that keeps the label's letters and digits, in any script.
pub(crate) fn identifier(label: &str) -> String {
    let mut name = String::with_capacity(label.len());
    for character in label.to_lowercase().chars().take(LONGEST) {
        if character.is_ascii_alphanumeric()
            || (character.is_alphanumeric() && unicode_ident::is_xid_continue(character))
        {
            name.push(character);
        } else if !name.is_empty() && !name.ends_with('_') {
            name.push('_');
        }
    }
    if name.ends_with('_') {
        name.pop();
    }
    if name.is_empty() {
        return "case".to_owned();
    }
    if !name.starts_with(unicode_ident::is_xid_start) {
        name.insert(0, '_');
    }
    if is_keyword(&name) {
        name.push('_');
    }
    // The compiler normalises identifiers, which can make two of them one.
    if name.is_ascii() { name } else { Ident::new(&name, Span::call_site()).to_string() }
}

/// An identifier for each label. Where different labels would share one, each that is not already
/// that identifier gets a hash of itself, so that names do not depend on the order of cases. Only
/// a label that is repeated gets a number.
pub(crate) fn distinct(labels: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = labels.iter().map(|label| identifier(label)).collect();
    // The index of the label that has each name, or past the end if different ones share it.
    let mut owners: HashMap<String, usize> = HashMap::with_capacity(labels.len());
    for (index, name) in names.iter().enumerate() {
        let owner = owners.entry(name.clone()).or_insert(index);
        if labels.get(*owner) != Some(&labels[index]) {
            *owner = labels.len();
        }
    }
    if owners.len() == labels.len() {
        return names;
    }
    let mut uses: HashMap<String, usize> = HashMap::with_capacity(labels.len());
    for (name, &label) in names.iter_mut().zip(labels) {
        let stem = name.trim_end_matches('_').to_owned();
        if owners[name.as_str()] == labels.len() && name != label {
            *name = format!("{stem}_{:04x}", hash::stable(label.as_bytes()) >> 48);
        }
        let wanted = name.clone();
        while uses.contains_key(name.as_str())
            || (*name != wanted && owners.contains_key(name.as_str()))
        {
            let count = uses.entry(wanted.clone()).or_insert(1);
            *count += 1;
            *name = format!("{}_{count}", wanted.trim_end_matches('_'));
        }
        uses.insert(name.clone(), 1);
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_are_sorted_for_searching() {
        assert!(KEYWORDS.is_sorted());
    }

    #[test]
    fn any_label_gives_an_identifier() {
        let names = ["Open minimal!", "match", "self", "1st", "--", "_"].map(identifier);
        assert_eq!(names, ["open_minimal", "match_", "self_", "_1st", "case", "case"]);
    }

    #[test]
    fn labels_that_differ_in_punctuation_keep_their_names_in_any_order() {
        let names = distinct(&["a-b", "a_b", "a.b"]);
        let mut reversed = distinct(&["a.b", "a_b", "a-b"]);
        reversed.reverse();
        assert_eq!(names, reversed);
        assert!(
            names[1] == "a_b" && names[0] != names[2] && names[0].starts_with("a_b_"),
            "{names:?}"
        );
    }

    #[test]
    fn a_repeated_label_is_numbered_past_the_names_in_use() {
        assert_eq!(distinct(&["a", "a", "a_2", "a"]), ["a", "a_3", "a_2", "a_4"]);
    }
}
