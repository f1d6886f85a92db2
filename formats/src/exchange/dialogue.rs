//! What a program should print, and what it is told in return.

use super::pattern::Pattern;
use crate::source::Place;

/// What a program gets when it reads.
#[derive(Clone, PartialEq, Eq)]
pub enum Reply {
    /// This text and a line break.
    Line(String),
    /// The end of input.
    Eof,
    /// Ctrl-C, or the cancellation of a function.
    Cancel,
}

/// Outputs and replies in turn, each with its line in the spec.
#[derive(Clone)]
pub struct Dialogue {
    pub(super) place: Option<Place>,
    /// The output before each reply and after the last. Empty if output is not checked.
    pub(super) outputs: Vec<(usize, Pattern)>,
    pub(super) replies: Vec<(usize, Reply)>,
    /// All of the input, given at once as a redirected file would be, in place of replies. The
    /// program need not read it.
    pub stdin: Option<Vec<u8>>,
    /// Send all replies at once, then the end of input, and match all outputs joined together.
    pub stream: bool,
    /// Go on past the first mismatch, and take care over where in the output each reply falls.
    /// Blessing, recording and grading need that.
    pub whole_run: bool,
}

impl Dialogue {
    /// A dialogue whose output is checked, for the case at `place`. So far it expects none.
    pub fn transcript(place: Option<Place>) -> Self {
        let mut dialogue = Self::replies_only(place);
        dialogue
            .outputs
            .push((dialogue.place.as_ref().map_or(0, |place| place.line), Pattern::literal("")));
        dialogue
    }

    /// A dialogue that takes any output.
    pub fn replies_only(place: Option<Place>) -> Self {
        Self {
            place,
            outputs: Vec::new(),
            replies: Vec::new(),
            stdin: None,
            stream: false,
            whole_run: false,
        }
    }

    /// Expects output, which starts on this line of the spec. Only a transcript checks it.
    pub fn output(&mut self, line: usize, pattern: Pattern) {
        match self.outputs.last_mut() {
            Some(last) if last.1.pieces.len() == 1 && last.1.pieces[0].is_empty() => {
                *last = (line, pattern)
            }
            Some(last) => last.1.append(&pattern),
            None => {}
        }
    }

    /// Gives a reply once the output so far has been printed and the program reads.
    pub fn reply(&mut self, line: usize, reply: Reply) {
        self.replies.push((line, reply));
        if !self.outputs.is_empty() {
            self.outputs.push((line, Pattern::literal("")));
        }
    }

    /// The most that the program may print, in bytes, on stdout and stderr together.
    pub fn output_limit(&self) -> usize {
        if self.outputs.is_empty() {
            return 128 << 20;
        }
        let mut limit = 64 << 20;
        for (_, pattern) in &self.outputs {
            limit += pattern.len();
        }
        limit
    }

    /// All outputs as one, for `stream`.
    pub(super) fn joined_output(&self) -> Pattern {
        let mut joined = Pattern::literal("");
        for (_, pattern) in &self.outputs {
            joined.append(pattern);
        }
        joined
    }

    /// The line in the spec that lies `lines_left` line breaks before the end of an output.
    pub(super) fn line_in_output(&self, turn: usize, mut lines_left: usize) -> usize {
        let outputs = if self.stream { &self.outputs[..] } else { &self.outputs[turn..=turn] };
        for (line, pattern) in outputs.iter().rev() {
            let breaks = pattern.line_breaks();
            if lines_left <= breaks && !(self.stream && pattern.is_blank()) {
                return line + breaks - lines_left;
            }
            lines_left = lines_left.saturating_sub(breaks);
        }
        outputs[0].0
    }
}
