//! Follows a dialogue as a program runs, and says when the next reply is due. A process and a
//! function are driven by this same state, which is why they get the same verdicts.

use super::conversation::{Conversation, Mismatch};
use super::dialogue::{Dialogue, Reply};
use super::ending::Ending;
use super::matcher::Matcher;
use super::pattern::Pattern;

/// What a program has printed so far.
#[derive(Default)]
pub struct Heard {
    /// Standard output, and standard error too where the two are merged.
    pub stdout: Vec<u8>,
    /// Standard error.
    pub stderr: Vec<u8>,
}

impl Heard {
    /// Makes room for `more` bytes in one of the buffers. Doubling all the way would take twice the
    /// memory that the output limit allows.
    pub fn make_room(buffer: &mut Vec<u8>, more: usize) {
        if buffer.capacity() - buffer.len() < more {
            buffer.reserve_exact(more + buffer.len().min(8 << 20));
        }
    }
}

/// What must happen before the dialogue can go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// More output, or the program's end. No reply is due.
    Output,
    /// A reply is due once the program reads.
    Reader,
    /// A reply is due once the program has nothing more to print, which its output does not tell.
    Rest,
    /// Nothing: the run has failed.
    Stop,
}

/// A dialogue under way.
pub struct Lockstep {
    dialogue: Dialogue,
    /// For the output before the next reply. None if output is not checked, or has failed.
    matcher: Option<Matcher>,
    /// The lengths of stdout and stderr when each reply was given.
    given: Vec<(usize, usize)>,
    mismatch: Option<Mismatch>,
}

impl Lockstep {
    /// Starts a dialogue.
    pub fn new(dialogue: Dialogue) -> Self {
        let mut lockstep = Self { dialogue, matcher: None, given: Vec::new(), mismatch: None };
        if let Some((_, first)) = lockstep.dialogue.outputs.first() {
            lockstep.matcher = Some(if lockstep.is_at_once() {
                Matcher::new(&lockstep.dialogue.joined_output(), false, 0)
            } else {
                Matcher::new(first, lockstep.prompt_is_next(), 0)
            });
        }
        lockstep
    }

    /// All of the input, if the program gets it at its start, followed by the end of input.
    pub fn input_at_once(&self) -> Option<Vec<u8>> {
        if !self.is_at_once() {
            return None;
        }
        let mut input = self.dialogue.stdin.clone().unwrap_or_default();
        for (_, reply) in &self.dialogue.replies {
            if let Reply::Line(line) = reply {
                input.extend_from_slice(line.as_bytes());
                input.push(b'\n');
            }
        }
        Some(input)
    }

    fn is_at_once(&self) -> bool {
        self.dialogue.stream || self.dialogue.stdin.is_some()
    }

    /// The replies that are yet to be given.
    pub fn replies_left(&self) -> usize {
        if self.is_at_once() { 0 } else { self.dialogue.replies.len() - self.given.len() }
    }

    fn prompt_is_next(&self) -> bool {
        matches!(
            self.dialogue.replies.get(self.given.len()),
            Some((_, Reply::Line(_) | Reply::Cancel))
        )
    }

    /// Whether only the program's behaviour can show where a reply belongs in the output.
    pub fn is_recording(&self) -> bool {
        self.dialogue.whole_run && self.matcher.is_none()
    }

    /// Takes in what is new in `stdout`, and says what must happen next.
    pub fn hear(&mut self, stdout: &[u8]) -> Need {
        if let Some(matcher) = &mut self.matcher {
            matcher.advance(stdout);
            if !matcher.can_match() {
                self.part(false);
            }
        }
        match &self.matcher {
            None if self.mismatch.is_some() && !self.dialogue.whole_run => Need::Stop,
            _ if self.replies_left() == 0 => Need::Output,
            None if self.dialogue.whole_run => Need::Rest,
            None => Need::Reader,
            Some(matcher) if !matcher.is_complete() => Need::Output,
            Some(matcher) if matcher.has_wildcard() || !self.prompt_is_next() => Need::Rest,
            Some(_) => Need::Reader,
        }
    }

    /// Notes that nothing but input can wake the program, and says whether it is to get any.
    pub fn program_is_stuck(&mut self, stdout: &[u8]) -> bool {
        if self.hear(stdout) == Need::Output && self.replies_left() > 0 {
            self.part(true);
        }
        matches!(self.hear(stdout), Need::Reader | Need::Rest)
    }

    /// Gives the reply that is due. `at_rest` says that the program is known to have printed all
    /// that it will before the reply; if not, a wildcard may reach past it.
    pub fn reply(&mut self, heard: &Heard, at_rest: bool) -> &Reply {
        let (turn, offset) = (self.given.len(), heard.stdout.len());
        self.given.push((offset, heard.stderr.len()));
        let reply = &self.dialogue.replies[turn].1;
        if let Some(matcher) = &self.matcher {
            let next = &self.dialogue.outputs[turn + 1].1;
            let may_go_on = !at_rest && matcher.has_wildcard();
            self.matcher = Some(match reply {
                Reply::Eof => {
                    let mut pattern = Pattern::new(vec![String::new(); 1 + usize::from(may_go_on)]);
                    pattern.append(next);
                    Matcher::after_eof(pattern, offset)
                }
                _ if may_go_on => matcher.continued(next, self.prompt_is_next()),
                _ => Matcher::new(next, self.prompt_is_next(), offset),
            });
        }
        reply
    }

    fn part(&mut self, while_waiting: bool) {
        if let Some(matcher) = self.matcher.take() {
            let is_short = matcher.can_match();
            self.mismatch = Some(Mismatch {
                turn: self.given.len(),
                parting: matcher.parting(),
                while_waiting,
                is_short,
            });
        }
    }

    /// Ends the dialogue. `unread` is the count of bytes that were sent and not read.
    pub fn finish(mut self, heard: Heard, ending: Ending, unread: usize) -> Conversation {
        self.hear(&heard.stdout);
        // A program need not wait for the end of input, unless it is to print something after it.
        if self.replies_left() == 1
            && !self.prompt_is_next()
            && self.matcher.as_ref().is_none_or(Matcher::is_complete)
        {
            self.reply(&heard, true);
        }
        if self.matcher.as_ref().is_some_and(|matcher| !matcher.is_complete()) {
            self.part(false);
        }
        let replies_read = self.replies_read(unread);
        Conversation {
            stdout: heard.stdout,
            stderr: heard.stderr,
            ending,
            unflushed: Vec::new(),
            was_reading: None,
            dialogue: self.dialogue,
            given: self.given,
            replies_read,
            mismatch: self.mismatch,
        }
    }

    fn replies_read(&self, mut unread: usize) -> usize {
        let mut read = self.dialogue.replies.len() - self.replies_left();
        for (index, (_, reply)) in self.dialogue.replies[..read].iter().enumerate().rev() {
            if let Reply::Line(line) = reply {
                // A program that takes one key has had its answer, though it leaves the line break.
                if unread == 0 || (unread == 1 && !line.is_empty()) {
                    break;
                }
                unread = unread.saturating_sub(line.len() + 1);
                read = index;
            }
        }
        read
    }
}
