//! The output that a transcript expects: text with wildcards.

use std::fmt;

use super::matcher::Matcher;

/// Pieces of text, with a wildcard between each two that matches any text or none.
#[derive(Clone)]
pub struct Pattern {
    /// Never empty.
    pub(super) pieces: Vec<String>,
}

impl Pattern {
    /// Text with no wildcard.
    pub fn literal(text: &str) -> Self {
        Self { pieces: vec![text.to_owned()] }
    }

    /// These pieces, with a wildcard between each two.
    pub fn new(pieces: Vec<String>) -> Self {
        if pieces.is_empty() { Self::literal("") } else { Self { pieces } }
    }

    /// Adds `next` at the end.
    pub fn append(&mut self, next: &Self) {
        let last = self.pieces.len() - 1;
        self.pieces[last].push_str(&next.pieces[0]);
        self.pieces.extend_from_slice(&next.pieces[1..]);
    }

    /// Whether this is all of `output`, but for whitespace at the end of a line and of the text.
    pub fn matches(&self, output: &[u8]) -> bool {
        Matcher::whole(self, false, output)
    }

    /// Whether this is all of `output`, which a program printed before it read: its last line is exact.
    pub fn matches_prompt(&self, output: &[u8]) -> bool {
        Matcher::whole(self, true, output)
    }

    /// Whether this is somewhere in `output`.
    pub fn occurs_in(&self, output: &[u8]) -> bool {
        let mut pieces = vec![String::new()];
        pieces.extend_from_slice(&self.pieces);
        pieces.push(String::new());
        Self { pieces }.matches(output)
    }

    /// Whether this is all of `output` once letter case, accents and whitespace are ignored.
    pub fn resembles(&self, output: &[u8]) -> bool {
        let pieces = self.pieces.iter().map(|piece| fold(piece)).collect();
        Self { pieces }.matches(fold(&String::from_utf8_lossy(output)).as_bytes())
    }

    /// Whether `output` would match if a wildcard on a line of its own could stand for no line.
    pub(super) fn wants_a_line_more(&self, output: &[u8]) -> bool {
        let mut looser = self.clone();
        for index in 1..self.pieces.len() {
            let before = &self.pieces[index - 1];
            if (before.is_empty() || before.ends_with('\n')) && self.pieces[index].starts_with('\n')
            {
                looser.pieces[index].remove(0);
            }
        }
        looser.len() < self.len() && looser.matches(output) && !self.matches(output)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.pieces.len() == 1 && self.pieces[0].trim_ascii().is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.pieces.iter().map(String::len).sum()
    }

    pub(super) fn line_breaks(&self) -> usize {
        self.pieces.iter().map(|piece| piece.matches('\n').count()).sum()
    }
}

fn fold(text: &str) -> String {
    const ACCENTED: &str = "ΆΈΉΊΌΎΏΪΫЁ";
    const UNACCENTED: &str = "ΑΕΗΙΟΥΩΙΥЕ";
    let (mut folded, mut bytes) = (String::with_capacity(text.len()), [0; 4]);
    // Upper case, since that makes one of `ß` and `ss`, and of both forms of sigma.
    for character in text.to_uppercase().chars() {
        match character {
            // Latin letters only: to spell out other scripts would make one of different words.
            'À'..='ɏ' | 'Ḁ'..='ỿ' if character.is_alphabetic() => {
                let plain = deunicode::deunicode_char(character).unwrap_or("?");
                folded += &plain.to_ascii_uppercase();
            }
            '\u{300}'..='\u{36f}' => {}
            _ if character.is_whitespace() => {}
            _ if character.is_ascii() => folded.push(character),
            _ => {
                folded += match ACCENTED.find(character) {
                    Some(at) => &UNACCENTED[at..at + 2],
                    None => character.encode_utf8(&mut bytes),
                }
            }
        }
    }
    folded
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.pieces.join("..."))
    }
}
