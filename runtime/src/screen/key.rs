//! Keys, and what a terminal sends for them.

/// A key to press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "most keys are named as on the keyboard")]
pub enum Key {
    Enter,
    Tab,
    /// Shift-Tab.
    BackTab,
    Space,
    Backspace,
    Delete,
    Insert,
    Escape,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    /// A function key, from 1 to 12.
    F(u8),
    /// The key of this character.
    Char(char),
    /// A letter with Control held. `Ctrl('c')` interrupts, and `Ctrl('d')` is the end of input.
    Ctrl(char),
    /// A character with Alt held.
    Alt(char),
}

impl Key {
    /// What xterm sends. A program can ask for the `application_cursor` form of some keys.
    pub(super) fn sequence(self, application_cursor: bool) -> Option<String> {
        let cursor = |letter| format!("\x1b{}{letter}", if application_cursor { 'O' } else { '[' });
        let numbered = |number: u8| format!("\x1b[{number}~");
        Some(match self {
            Self::Enter => "\r".into(),
            Self::Tab => "\t".into(),
            Self::BackTab => "\x1b[Z".into(),
            Self::Space => " ".into(),
            Self::Backspace => "\x7f".into(),
            Self::Escape => "\x1b".into(),
            Self::Up => cursor('A'),
            Self::Down => cursor('B'),
            Self::Right => cursor('C'),
            Self::Left => cursor('D'),
            Self::Home => cursor('H'),
            Self::End => cursor('F'),
            Self::Insert => numbered(2),
            Self::Delete => numbered(3),
            Self::PageUp => numbered(5),
            Self::PageDown => numbered(6),
            Self::F(number @ 1..=4) => format!("\x1bO{}", char::from(b'O' + number)),
            Self::F(number @ 5..=12) => {
                numbered([15, 17, 18, 19, 20, 21, 23, 24][usize::from(number) - 5])
            }
            Self::Char(character) => character.into(),
            Self::Ctrl(letter @ (' ' | '@'..='_' | 'a'..='z')) => {
                char::from(letter as u8 & 0x1f).into()
            }
            Self::Alt(character) => format!("\x1b{character}"),
            Self::F(_) | Self::Ctrl(_) => return None,
        })
    }
}
