//! What a terminal shows, and what it answers when a program asks about it.

use std::num::NonZeroU16;

use crate::{Capabilities, Failure};

/// The most columns, and the most rows.
const LARGEST_SIDE: u16 = 1000;

pub(super) struct Display(vt100::Parser<Answers>);

#[derive(Default)]
struct Answers(String);

impl vt100::Callbacks for Answers {
    fn unhandled_csi(
        &mut self,
        screen: &mut vt100::Screen,
        prefix: Option<u8>,
        _: Option<u8>,
        parameters: &[&[u16]],
        letter: char,
    ) {
        let (row, column) = screen.cursor_position();
        match (prefix, parameters, letter) {
            (None, [[6]], 'n') => self.0 += &format!("\x1b[{};{}R", row + 1, column + 1),
            (None, [[5]], 'n') => self.0 += "\x1b[0n",
            // Programs ask what kind of terminal this is to learn that their other questions went unanswered.
            (None, [] | [[0]], 'c') => self.0 += "\x1b[?1;2c",
            _ => {}
        }
    }
}

impl Display {
    pub(super) fn new(Capabilities { columns, rows, .. }: Capabilities) -> Result<Self, Failure> {
        let side = |cells| NonZeroU16::new(cells).filter(|_| (2..=LARGEST_SIDE).contains(&cells));
        match (side(rows), side(columns)) {
            (Some(rows), Some(columns)) => {
                Ok(Self(vt100::Parser::new_with_callbacks(rows, columns, 0, Answers::default())))
            }
            _ => Err(Failure::new(format!(
                "a screen cannot be {columns} by {rows}: each side is from 2 to {LARGEST_SIDE}"
            ))),
        }
    }

    /// Draws `output`, and gives the answers to the questions in it.
    pub(super) fn draw(&mut self, output: &[u8]) -> String {
        self.0.process(output);
        std::mem::take(&mut self.0.callbacks_mut().0)
    }

    pub(super) fn screen(&self) -> &vt100::Screen {
        self.0.screen()
    }

    pub(super) fn text(&self) -> String {
        text_of(self.screen().rows(0, u16::MAX))
    }

    /// Whether `text` is on the screen, where it may wrap from one row to the next.
    pub(super) fn shows(&self, text: &str) -> bool {
        let columns = usize::from(self.screen().size().1.get());
        let padded = |row: String| format!("{row:columns$}");
        self.screen().contents().contains(text)
            || self.screen().rows(0, u16::MAX).any(|row| padded(row).contains(text))
    }

    pub(super) fn highlighted(&self) -> String {
        let (rows, columns) = self.screen().size();
        let highlighted_in = |row| {
            let cells = (0..columns.get()).filter_map(|column| self.screen().cell(row, column));
            let marked =
                cells.filter(|cell| cell.inverse() || cell.bgcolor() != vt100::Color::Default);
            let drawn = marked.filter(|cell| !cell.is_wide_continuation());
            drawn
                .map(|cell| if cell.has_contents() { cell.contents() } else { " " })
                .collect::<String>()
        };
        let rows: Vec<String> = (0..rows.get()).map(highlighted_in).collect();
        rows.iter()
            .map(|row| row.trim())
            .filter(|row| !row.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// Rows as lines, without the blanks at their ends or the empty rows at the bottom, which a person
/// cannot see.
pub(super) fn text_of(rows: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for row in rows {
        text.extend([row.as_ref().trim_end_matches(' '), "\n"]);
    }
    let end = text.trim_end_matches('\n').len();
    text.truncate(if end == 0 { 0 } else { end + 1 });
    text
}
