//! The set of characters that one step of a pattern accepts.

use super::unicode;

#[derive(Default)]
pub(super) struct Class {
    pub(super) ranges: Vec<(u32, u32)>,
    /// The letters of `\d`, `\D`, `\s`, `\S`, `\w` and `\W`.
    pub(super) categories: Vec<char>,
    pub(super) negated: bool,
    pub(super) ascii: bool,
    pub(super) ignore_case: bool,
}

impl Class {
    pub(super) fn contains(&self, character: char) -> bool {
        let mut found = self.in_ranges(character);
        if self.ignore_case {
            let letter = match character {
                _ if self.ascii => character,
                // The letters outside ASCII that Python folds into it.
                'İ' | 'ı' => 'i',
                'ſ' => 's',
                '\u{212a}' => 'k',
                _ => character,
            };
            found |= self.in_ranges(letter.to_ascii_lowercase());
            found |= self.in_ranges(letter.to_ascii_uppercase());
        }
        for &category in &self.categories {
            let inside = in_category(category.to_ascii_lowercase(), character, self.ascii);
            found |= inside == category.is_ascii_lowercase();
        }
        found != self.negated
    }

    /// Whether ignoring case here needs Python's folding of letters outside ASCII.
    pub(super) fn needs_unicode_folding(&self) -> bool {
        let is_cased = |letter: char| letter.is_lowercase() || letter.is_uppercase();
        self.ignore_case
            && !self.ascii
            && self.ranges.iter().any(|&(low, high)| {
                high > 127 && (low != high || char::from_u32(low).is_some_and(is_cased))
            })
    }

    fn in_ranges(&self, character: char) -> bool {
        let code = character as u32;
        self.ranges.iter().any(|&(low, high)| low <= code && code <= high)
    }
}

pub(super) fn in_category(category: char, character: char, ascii: bool) -> bool {
    match category {
        _ if ascii && !character.is_ascii() => false,
        'd' => unicode::digit(character).is_some(),
        's' if ascii => matches!(character, ' ' | '\t'..='\r'),
        's' => unicode::is_space(character),
        _ => unicode::is_word(character),
    }
}
