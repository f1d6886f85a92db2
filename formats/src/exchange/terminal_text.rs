//! What a program sends to a terminal, as the text that a person reads there: without escape
//! sequences, the carriage returns that end lines, or the program's echo of what was typed.

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

#[derive(Clone, Copy, Default)]
enum Sequence {
    #[default]
    None,
    Started,
    /// `ESC [`, which a letter ends.
    Control,
    /// A title, a link or the like, which a bell or `ESC \` ends.
    Text,
}

/// A line that was typed and that the program may show, itself or as asterisks.
struct Echo {
    /// Without blanks, which a line editor adds where it wraps.
    typed: Vec<u8>,
    shown: usize,
    held: Vec<u8>,
}

/// Turns a terminal's output into text, however it is split.
#[derive(Default)]
pub struct TerminalText {
    sequence: Sequence,
    carriage_return: bool,
    mid_line: bool,
    echo: Option<Echo>,
}

impl TerminalText {
    /// Notes that `line` was typed. Where the terminal itself does not echo, the program ends the
    /// line, with or without showing it; that is part of the input, not of the output.
    pub fn typed(&mut self, line: &str, program_echoes: bool) {
        self.mid_line = false;
        let typed = line.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        self.echo = program_echoes.then_some(Echo { typed, shown: 0, held: Vec::new() });
    }

    /// Adds the text of `output` to `text`.
    pub fn push(&mut self, output: &[u8], text: &mut Vec<u8>) {
        for &byte in output {
            self.sequence = match (self.sequence, byte) {
                (_, ESCAPE) => Sequence::Started,
                (Sequence::None, _) => {
                    self.push_byte(byte, text);
                    Sequence::None
                }
                (Sequence::Started, b'[') => Sequence::Control,
                (Sequence::Started, b']' | b'P' | b'X' | b'^' | b'_') => Sequence::Text,
                (Sequence::Started, 0x20..=0x2f) | (Sequence::Control, 0x20..=0x3f) => {
                    self.sequence
                }
                (Sequence::Text, _) if byte != BELL => Sequence::Text,
                _ => Sequence::None,
            };
        }
    }

    /// Adds what was held back as a possible echo, since the program has no more to print.
    pub fn flush(&mut self, text: &mut Vec<u8>) {
        if let Some(echo) = self.echo.take_if(|echo| !echo.held.is_empty())
            && echo.shown != echo.typed.len()
        {
            text.extend_from_slice(&echo.held);
        }
    }

    fn push_byte(&mut self, byte: u8, text: &mut Vec<u8>) {
        if byte == b'\r' || byte == BELL {
            self.carriage_return |= byte == b'\r' && self.mid_line;
            return;
        }
        let overwrites = std::mem::take(&mut self.carriage_return) && byte != b'\n';
        self.mid_line = byte != b'\n';
        if let Some(echo) = &mut self.echo {
            if byte == b'\n' && (echo.shown == 0 || echo.shown == echo.typed.len()) {
                self.echo = None;
                return;
            }
            let is_next =
                echo.typed.get(echo.shown).is_some_and(|&typed| byte == typed || byte == b'*');
            if is_next || byte == b' ' {
                echo.shown += usize::from(is_next);
                echo.held.push(byte);
                return;
            }
            text.append(&mut echo.held);
            self.echo = None;
        }
        if overwrites {
            text.push(b'\r');
        }
        text.push(byte);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: Option<&str>, output: &str) -> String {
        let (mut filter, mut text) = (TerminalText::default(), Vec::new());
        filter.typed(typed.unwrap_or_default(), typed.is_some());
        for byte in output.as_bytes().chunks(1) {
            filter.push(byte, &mut text);
        }
        filter.flush(&mut text);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn colours_titles_and_carriage_returns_are_not_text() {
        assert_eq!(
            read(None, "\x1b[?2004l\r\x1b]0;title\x07\x1b[1;32mok\x1b(B\x1b[m\r\r\né"),
            "ok\né"
        );
    }

    #[test]
    fn a_line_that_is_overwritten_keeps_its_carriage_return() {
        assert_eq!(read(None, "1%\r99%\r\n"), "1%\r99%\n");
    }

    #[test]
    fn an_echo_is_dropped_in_each_of_its_forms() {
        for echo in ["a b\r\n", "\r\n", "**\r\n"] {
            assert_eq!(read(Some("a b"), &format!("{echo}\r\nHi")), "\nHi");
        }
    }

    #[test]
    fn output_that_only_starts_like_the_echo_is_kept() {
        assert_eq!(read(Some("Ada"), "Adam is here\r\n"), "Adam is here\n");
        assert_eq!(read(Some("Ada"), "Ad"), "Ad");
    }
}
