//! Matches output against a pattern as it arrives, in linear time and without keeping it.
//!
//! Each piece between two wildcards is taken at its first occurrence, found with
//! Knuth-Morris-Pratt. Whether a blank counts is known only once its line ends, so the matcher
//! also remembers where it stood before the blanks.

use super::pattern::Pattern;

#[derive(Clone, Copy)]
struct Position {
    piece: usize,
    /// The bytes of that piece that the output ends with.
    matched: usize,
    /// Set once the first piece, which has no wildcard before it, has been contradicted.
    lost: bool,
}

struct Piece {
    text: Vec<u8>,
    /// For each count of bytes matched, the count to try after a mismatch. Empty for the first piece.
    fallback: Vec<usize>,
}

const NO_FALLBACK: usize = usize::MAX;
const START: Position = Position { piece: 0, matched: 0, lost: false };

pub(super) struct Matcher {
    pieces: Vec<Piece>,
    /// A prompt's last line is exact; other output ignores the whitespace at its end.
    is_prompt: bool,
    skips_blank_lines: bool,
    line_breaks_dropped_at_end: usize,
    now: Position,
    before_blanks: Position,
    before_whitespace: Position,
    /// The offset in the output of the next byte.
    offset: usize,
    /// The best progress so far, and the offset at which it was made.
    furthest: (Position, usize),
}

/// Where output parted from its pattern.
pub(super) struct Parting {
    /// The offset in the output.
    pub(super) offset: usize,
    /// What the pattern still expected there.
    pub(super) rest: Pattern,
    /// The line breaks of the pattern from there on.
    pub(super) lines_left: usize,
}

impl Matcher {
    /// A matcher for the output from `offset` on.
    pub(super) fn new(pattern: &Pattern, is_prompt: bool, offset: usize) -> Self {
        let mut pieces = Vec::with_capacity(pattern.pieces.len());
        let mut line_breaks_dropped_at_end = 0;
        for piece in &pattern.pieces {
            let mut text = without_trailing_blanks(piece.as_bytes());
            if !is_prompt && pieces.len() + 1 == pattern.pieces.len() {
                while let Some(byte) = text.pop_if(|byte| byte.is_ascii_whitespace()) {
                    line_breaks_dropped_at_end += usize::from(byte == b'\n');
                }
            }
            let fallback = if pieces.is_empty() { Vec::new() } else { fallbacks(&text) };
            pieces.push(Piece { text, fallback });
        }
        let mut matcher = Self {
            pieces,
            is_prompt,
            skips_blank_lines: false,
            line_breaks_dropped_at_end,
            now: START,
            before_blanks: START,
            before_whitespace: START,
            offset,
            furthest: (START, offset),
        };
        let start = matcher.skip_matched(START, |text| text);
        (matcher.now, matcher.before_blanks, matcher.before_whitespace) = (start, start, start);
        matcher.furthest.0 = start;
        matcher
    }

    pub(super) fn whole(pattern: &Pattern, is_prompt: bool, output: &[u8]) -> bool {
        let mut matcher = Self::new(pattern, is_prompt, 0);
        matcher.advance(output);
        matcher.is_complete()
    }

    /// The matcher for the output after the end of input. A transcript cannot say whether the line
    /// before `@eof` ends before or after it, so blank lines at the start do not count.
    pub(super) fn after_eof(mut pattern: Pattern, offset: usize) -> Self {
        pattern.pieces[0] = without_blank_lines(&pattern.pieces[0]).to_owned();
        Self { skips_blank_lines: true, ..Self::new(&pattern, false, offset) }
    }

    /// The matcher for `next`, when the program may not have finished this prompt: the last
    /// wildcard goes on, and the text after it may come again.
    pub(super) fn continued(&self, next: &Pattern, is_prompt: bool) -> Self {
        let tail = &self.pieces[self.pieces.len() - 1].text;
        let mut pattern =
            Pattern::new(vec![String::new(), String::from_utf8_lossy(tail).into_owned()]);
        pattern.append(next);
        let mut matcher = Self::new(&pattern, is_prompt, 0);
        matcher.advance(tail);
        (matcher.offset, matcher.furthest.1) = (self.offset, self.offset);
        matcher
    }

    pub(super) fn has_wildcard(&self) -> bool {
        self.pieces.len() > 1
    }

    /// Takes in what is new in `output`, which is everything that the program has printed.
    pub(super) fn advance(&mut self, output: &[u8]) {
        let end = output.len();
        while self.offset < end && !self.before_whitespace.lost {
            let byte = output[self.offset];
            self.offset += 1;
            match byte {
                b'\n' if self.skips_blank_lines => self.now = self.before_blanks,
                b'\n' => {
                    self.now = self.skip_matched(self.before_blanks, trim_blanks);
                    self.step(byte);
                    self.before_blanks = self.now;
                }
                b' ' | b'\t' | b'\r' | b'\x0c' => self.step(byte),
                _ => {
                    self.skips_blank_lines = false;
                    self.step(byte);
                    (self.before_blanks, self.before_whitespace) = (self.now, self.now);
                }
            }
        }
    }

    fn step(&mut self, byte: u8) {
        let now = &mut self.now;
        if now.lost {
            return;
        }
        let piece = &self.pieces[now.piece];
        let text = &piece.text[..];
        while now.matched == text.len() || text[now.matched] != byte {
            if now.piece == 0 {
                now.lost = true;
                return;
            }
            now.matched = piece.fallback[now.matched];
            if now.matched == NO_FALLBACK {
                now.matched = 0;
                return;
            }
        }
        now.matched += 1;
        if now.matched == text.len() {
            self.now = self.skip_matched(self.now, |text| text);
        }
        let best = self.furthest.0;
        if self.now.piece > best.piece
            || (self.now.piece == best.piece && self.now.matched > best.matched)
        {
            self.furthest = (self.now, self.offset);
        }
    }

    /// Moves past each piece before a wildcard of which all that `trim` leaves has been matched.
    fn skip_matched(&self, mut at: Position, trim: fn(&[u8]) -> &[u8]) -> Position {
        while !at.lost
            && at.piece + 1 < self.pieces.len()
            && trim(&self.pieces[at.piece].text[at.matched..]).is_empty()
        {
            at = Position { piece: at.piece + 1, ..START };
        }
        at
    }

    /// Whether more output could still make a match.
    pub(super) fn can_match(&self) -> bool {
        !if self.is_prompt { self.before_blanks.lost } else { self.before_whitespace.lost }
    }

    /// Whether the output so far is a match.
    pub(super) fn is_complete(&self) -> bool {
        let at = if self.is_prompt {
            self.now
        } else {
            self.skip_matched(self.before_whitespace, <[u8]>::trim_ascii_start)
        };
        !at.lost
            && at.piece + 1 == self.pieces.len()
            && at.matched == self.pieces[at.piece].text.len()
    }

    pub(super) fn parting(&self) -> Parting {
        let (at, offset) = self.furthest;
        let text = &self.pieces[at.piece].text;
        let inside_character =
            text[..at.matched].utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        let mut pieces =
            if at.piece > 0 && at.matched == 0 { vec![String::new()] } else { Vec::new() };
        pieces.push(String::from_utf8_lossy(&text[at.matched - inside_character..]).into_owned());
        for piece in &self.pieces[at.piece + 1..] {
            pieces.push(String::from_utf8_lossy(&piece.text).into_owned());
        }
        let rest = Pattern::new(pieces);
        let lines_left = rest.line_breaks() + self.line_breaks_dropped_at_end;
        Parting { offset: offset.saturating_sub(inside_character), rest, lines_left }
    }
}

fn trim_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'\r' | b'\x0c', rest @ ..] = text {
        text = rest;
    }
    text
}

/// Drops the blank lines at the start.
pub(crate) fn without_blank_lines(text: &str) -> &str {
    let blank = text.len() - text.trim_ascii_start().len();
    &text[text[..blank].rfind('\n').map_or(0, |at| at + 1)..]
}

/// Drops the blanks before each line break.
pub(crate) fn without_trailing_blanks(text: &[u8]) -> Vec<u8> {
    if !text.contains(&b'\n') {
        return text.to_vec();
    }
    let mut kept = Vec::with_capacity(text.len());
    for &byte in text {
        while byte == b'\n' && matches!(kept.last(), Some(b' ' | b'\t' | b'\r' | b'\x0c')) {
            kept.pop();
        }
        kept.push(byte);
    }
    kept
}

/// Knuth's table, which never retries a byte that has just failed. That bounds the cost of any one
/// byte, which matters as blanks are matched and then taken back.
fn fallbacks(text: &[u8]) -> Vec<usize> {
    let mut table = vec![NO_FALLBACK; text.len() + 1];
    let mut border = NO_FALLBACK;
    for index in 1..=text.len() {
        while border != NO_FALLBACK && text[index - 1] != text[border] {
            border = table[border];
        }
        border = border.wrapping_add(1);
        table[index] = if text.get(index) == Some(&text[border]) { table[border] } else { border };
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern {
        Pattern::new(text.split('*').map(str::to_owned).collect())
    }

    /// The rule itself, by search: blanks at a line's end, and whitespace at the text's, are free.
    fn by_definition(pattern: &[u8], output: &[u8], is_prompt: bool) -> bool {
        let line_is_over =
            |text: &[u8]| trim_blanks(text).first().map_or(!is_prompt, |&byte| byte == b'\n');
        let again = |pattern, output| by_definition(pattern, output, is_prompt);
        match (pattern, output) {
            ([], []) => true,
            ([b'*', rest @ ..], _)
                if (0..=output.len()).any(|skip| again(rest, &output[skip..])) =>
            {
                true
            }
            ([a, rest @ ..], [b, more @ ..]) if a == b && again(rest, more) => true,
            ([b' ', rest @ ..], _) if line_is_over(output) && again(rest, output) => true,
            ([b'\n', rest @ ..], []) => !is_prompt && again(rest, output),
            _ => false,
        }
    }

    #[test]
    fn agrees_with_the_definition_however_the_output_is_split() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut text = |alphabet: &[u8], longest| -> String {
            (0..random.usize(..=longest))
                .map(|_| char::from(alphabet[random.usize(..alphabet.len())]))
                .collect()
        };
        let mut matches = 0;
        for round in 0..60_000 {
            let (expected, output, is_prompt) =
                (text(b"aab \n*", 6), text(b"aab \n", 7), round % 2 == 0);
            let mut matcher = Matcher::new(&pattern(&expected), is_prompt, 0);
            let mut could_match = true;
            for end in 0..=output.len() {
                matcher.advance(&output.as_bytes()[..end]);
                could_match &= matcher.can_match();
            }
            let clean = |text: &str| {
                without_trailing_blanks(if is_prompt { text } else { text.trim_end() }.as_bytes())
            };
            let right = by_definition(&clean(&expected), &clean(&output), is_prompt);
            assert_eq!(
                matcher.is_complete(),
                right,
                "{expected:?} on {output:?}, prompt: {is_prompt}"
            );
            assert!(could_match || !right, "{expected:?} gave up on {output:?}");
            matches += usize::from(right);
        }
        assert!(matches > 5000, "only {matches} cases matched");
    }

    #[test]
    fn only_a_prompts_last_line_is_exact() {
        assert!(pattern("Menu\nName: ").matches_prompt(b"Menu  \r\nName: "));
        for wrong in ["Menu\nName:", "Menu\nName:  ", "Menu\nName: \n"] {
            assert!(!pattern("Menu\nName: ").matches_prompt(wrong.as_bytes()), "{wrong:?}");
        }
    }

    #[test]
    fn many_wildcards_on_repetitive_output_do_not_backtrack() {
        let expected = format!("{}b", "*aaaaaaaaaa".repeat(200));
        assert!(!pattern(&expected).matches(&vec![b'a'; 1 << 20]));
    }

    #[test]
    fn resemblance_ignores_case_accents_and_whitespace_only() {
        assert!(pattern("Olá,  *STRASSE").resembles("ola,x\n straße".as_bytes()));
        assert!(!pattern("Olá!").resembles(b"ola?"));
        assert!(
            pattern("Łódź Việt καλημέρα ёж").resembles("lodz vie\u{323}t καλημερα еж".as_bytes())
        );
        assert!(!pattern("мама").resembles(b"mama") && !pattern("2×3").resembles(b"2x3"));
        assert!(!pattern("が").resembles("か".as_bytes()));
    }
}
