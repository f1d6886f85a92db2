//! What was said in one run.

use super::dialogue::{Dialogue, Reply};
use super::ending::Ending;
use super::matcher::Parting;

/// A finished run, beside the dialogue that it should have followed.
pub struct Conversation {
    /// Standard output, and standard error too where the two were merged.
    pub stdout: Vec<u8>,
    /// Standard error.
    pub stderr: Vec<u8>,
    /// How the run ended.
    pub ending: Ending,
    /// What a function had written and not flushed when it was stopped.
    pub unflushed: Vec<u8>,
    /// At a timeout, whether the program was reading its input, if that could be seen.
    pub was_reading: Option<bool>,
    pub(super) dialogue: Dialogue,
    /// The lengths of stdout and stderr when each reply was given.
    pub(super) given: Vec<(usize, usize)>,
    pub(super) replies_read: usize,
    pub(super) mismatch: Option<Mismatch>,
}

/// The first output that did not match.
pub(super) struct Mismatch {
    /// The count of replies before it.
    pub(super) turn: usize,
    pub(super) parting: Parting,
    /// The program was waiting for input there.
    pub(super) while_waiting: bool,
    /// More output could have made a match.
    pub(super) is_short: bool,
}

/// One step of what happened.
pub enum Said<'a> {
    /// The program printed this, which may be nothing.
    Output(&'a [u8]),
    /// It was given this.
    Reply(&'a Reply),
}

impl Conversation {
    /// What happened: an output, then a reply and an output for each reply given. Input that was
    /// sent at once is not listed.
    pub fn said(&self) -> Vec<Said<'_>> {
        let mut said = vec![Said::Output(self.output_at(0))];
        for turn in 0..self.given.len() {
            said.push(Said::Reply(&self.dialogue.replies[turn].1));
            said.push(Said::Output(self.output_at(turn + 1)));
        }
        said
    }

    /// The output after `turn` replies and before the next.
    pub(super) fn output_at(&self, turn: usize) -> &[u8] {
        let end = self.given.get(turn).map_or(self.stdout.len(), |given| given.0);
        &self.stdout[self.start_of(turn).0..end]
    }

    /// The lengths of stdout and stderr after `turn` replies.
    pub(super) fn start_of(&self, turn: usize) -> (usize, usize) {
        turn.checked_sub(1).map_or((0, 0), |last| self.given[last])
    }

    /// The replies that the program did not read.
    pub fn unread_replies(&self) -> usize {
        self.dialogue.replies.len() - self.replies_read
    }

    /// Counts the replies that were not read as read, for a caller who allows that.
    pub fn forgive_unread(&mut self) {
        self.replies_read = self.dialogue.replies.len();
    }

    /// Whether the output matched, as far as the run went.
    pub fn output_matches(&self) -> bool {
        self.mismatch.is_none()
    }

    /// Whether every output matches once letter case, accents and whitespace are ignored. This
    /// needs a dialogue with `whole_run`.
    pub fn output_resembles(&self) -> bool {
        let outputs = &self.dialogue.outputs;
        match &self.mismatch {
            None => true,
            Some(_) if self.dialogue.stream => {
                self.dialogue.joined_output().resembles(&self.stdout)
            }
            Some(mismatch) => (mismatch.turn..outputs.len()).all(|turn| {
                outputs[turn].1.resembles(if turn <= self.given.len() {
                    self.output_at(turn)
                } else {
                    b""
                })
            }),
        }
    }

    /// Whether the program waited for input before it had printed the line that asks for it.
    pub fn prompt_was_unprinted(&self) -> bool {
        self.mismatch.as_ref().is_some_and(|mismatch| {
            let output = self.output_at(mismatch.turn);
            let is_prefix = mismatch.parting.rest.pieces.len() > 1
                || mismatch.parting.offset == self.start_of(mismatch.turn).0 + output.len();
            mismatch.while_waiting && is_prefix && output.last().is_none_or(|&byte| byte == b'\n')
        })
    }
}
