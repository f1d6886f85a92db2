//! Names what went wrong in a conversation. Every fault of an interactive program is worded here.

use super::conversation::{Conversation, Mismatch};
use super::dialogue::Reply;
use super::ending::{Ending, Status};
use super::matcher::without_trailing_blanks;
use super::pattern::Pattern;
use crate::failure::Failure;
use crate::source::Place;
use crate::visible;

/// More bytes of output than a screenful can show.
const SHOWN_BYTES: usize = 8 << 10;

impl Status {
    /// Says that `ending` is not such an end.
    pub fn refusal_of(&self, ending: &Ending) -> Failure {
        let is_obvious = *self == Self::Code(0) && !matches!(ending, Ending::Exited(_));
        let expected = if is_obvious { String::new() } else { format!("; expected {self}") };
        let failure = Failure::new(format!("the program {ending}{expected}"));
        if ending.is_crash() && *self == Self::Refusal {
            failure.note("a crash is not a refusal")
        } else {
            failure
        }
    }
}

impl Conversation {
    /// What is wrong with this run, if it should have ended as `status` says.
    pub fn failure(&self, status: &Status) -> Option<Failure> {
        let ends_well = status.accepts(&self.ending);
        if ends_well && self.mismatch.is_none() && self.unread_replies() == 0 {
            return None;
        }
        // Output that is merely missing is explained by how the program ended.
        let is_wrong = |mismatch: &&Mismatch| {
            mismatch.while_waiting || !(mismatch.is_short || self.ending.is_crash())
        };
        let failure = match (self.mismatch.as_ref().filter(is_wrong), &self.ending) {
            (Some(mismatch), _) if mismatch.while_waiting => self.wrong_prompt(mismatch),
            (Some(mismatch), _) => self.wrong_output(mismatch, ends_well),
            (None, Ending::Waiting) => self.read_too_many(),
            _ if !ends_well => self.wrong_ending(status),
            _ if self.unread_replies() > 0 => self.input_unread(),
            _ => {
                self.in_context(Failure::new("the output is not complete"), self.mismatch.as_ref())
            }
        };
        Some(self.with_stderr(failure))
    }

    /// Adds the end of stderr to a failure.
    pub fn with_stderr(&self, failure: Failure) -> Failure {
        failure.tail("stderr", &end_of(&self.stderr))
    }

    fn wrong_prompt(&self, mismatch: &Mismatch) -> Failure {
        let end = self.given.get(mismatch.turn).map_or(self.stderr.len(), |given| given.1);
        let stderr = &self.stderr[self.start_of(mismatch.turn).1..end];
        let missing = mismatch.parting.rest.to_string();
        let prompt = missing.trim_end().rsplit('\n').next().unwrap_or_default();
        let prompt = Pattern::new(prompt.split("...").map(str::to_owned).collect());
        let failure = if !self.prompt_was_unprinted() {
            Failure::new("the program is waiting for input at a different prompt")
        } else if prompt.len() > 0 && prompt.occurs_in(stderr) {
            Failure::new("the program is waiting for input, and sent its prompt to stderr")
                .help("print the prompt on stdout, or set `merge_stderr = true`")
        } else {
            with_flush_help(Failure::new(
                "the program is waiting for input with its prompt unprinted",
            ))
        };
        self.in_context(failure, Some(mismatch))
    }

    fn wrong_output(&self, mismatch: &Mismatch, ends_well: bool) -> Failure {
        let mut failure = Failure::new("the output differs");
        let output = self.output_at(mismatch.turn);
        let outputs = &self.dialogue.outputs;
        if output.len() < SHOWN_BYTES && !self.dialogue.stream {
            let mut with_next = outputs[mismatch.turn].1.clone();
            let unbroken = output.strip_suffix(b"\n").filter(|_| mismatch.turn + 1 < outputs.len());
            if unbroken.is_some_and(|output| with_next.matches_prompt(output)) {
                failure = failure.note("the program printed a line break after the prompt");
            } else if with_next.resembles(output) {
                failure = failure.note("only letter case, accents or whitespace differ");
            } else if let Some((_, next)) = outputs.get(mismatch.turn + 1) {
                with_next.append(next);
                if with_next.matches(output) {
                    failure = too_early(&self.dialogue.replies[mismatch.turn].1);
                }
            }
        }
        if let Some((_, reply @ Reply::Line(_))) = self.dialogue.replies.get(mismatch.turn)
            && let Some(rest) = self.stdout.get(mismatch.parting.offset..)
            && rest.starts_with(shown(reply).as_bytes())
        {
            failure =
                failure.help("`<text>` at the end of a line is an input; for output, write `\\<`");
        }
        failure = self.in_context(failure, Some(mismatch));
        if !ends_well && self.ending.is_exit() {
            failure = failure.note(format!("the program {}", self.ending));
        }
        failure
    }

    fn read_too_many(&self) -> Failure {
        let failure = if self.dialogue.outputs.is_empty() {
            Failure::new("the program is waiting for more input than it was given: one read too many")
                .help("give it more; if it reads to the end of input, end that with `@eof`, `stream` or `stdin` (in Rust, `.eof()`)")
        } else {
            Failure::new(
                "the program is waiting for more input than the transcript has: one read too many",
            )
            .help("if it reads to the end of input, add a line `@eof`, or set `stream = true`")
        };
        let failure = self.in_context(failure, self.mismatch.as_ref());
        match self.dialogue.replies.last() {
            Some((line, _)) if self.mismatch.is_none() => self.at_line(failure, *line),
            _ => failure,
        }
    }

    fn wrong_ending(&self, status: &Status) -> Failure {
        let mut failure = status.refusal_of(&self.ending);
        if let Ending::TimedOut(_) = self.ending {
            let doing = if self.was_reading.is_some() { "was" } else { "may have been" };
            failure = match (self.was_reading, self.unread_replies(), &self.mismatch) {
                (Some(false), ..) => failure,
                (_, 0, _) => failure.note(format!(
                    "it {doing} waiting for more input; `@eof` or `stream` ends the input"
                )),
                (_, _, Some(_)) => with_flush_help(
                    failure.note(format!("it {doing} waiting for input with its prompt unprinted")),
                ),
                _ => failure,
            };
            failure = failure.help("if it needs longer, set `timeout_ms` or SPECMILL_TIMEOUT_MS");
        }
        self.in_context(failure, self.mismatch.as_ref())
    }

    fn input_unread(&self) -> Failure {
        let (line, reply) = &self.dialogue.replies[self.replies_read];
        let more = match self.unread_replies() - 1 {
            0 => String::new(),
            more => format!(", and {more} more"),
        };
        let ended = if self.ending.is_exit() { "ended" } else { "was still running" };
        let failure = Failure::new(format!(
            "the program {ended} with input left unread: {}{more}",
            shown(reply)
        ));
        self.at_line(self.in_context(failure, self.mismatch.as_ref()), *line)
    }

    /// Adds the place, the exchange up to the fault, and expected against actual.
    fn in_context(&self, mut failure: Failure, mismatch: Option<&Mismatch>) -> Failure {
        if let Some(place) = &self.dialogue.place {
            failure = failure.at(place.clone());
        }
        if let Some(mismatch) = mismatch {
            let start = self.start_of(mismatch.turn).0;
            let output = self.output_at(mismatch.turn);
            let parted = mismatch.parting.offset.clamp(start, start + output.len()) - start;
            let near = parted.saturating_sub(SHOWN_BYTES);
            let line_start = output[near..parted]
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(near, |at| near + at + 1);
            let (expected, actual) =
                self.sides(mismatch, &output[line_start..], parted - line_start);
            failure =
                failure.tail("exchange so far", &self.exchange(mismatch.turn, start + line_start));
            failure = failure.difference(&expected, &actual);
            if self.dialogue.outputs[mismatch.turn].1.wants_a_line_more(output) {
                failure = failure.help(
                    "a line of only `...` needs a line; for any or none, start the next line with `...`",
                );
            }
            // A missing or extra line is the fault of the line after the one that matched.
            let is_next_line = mismatch.parting.rest.pieces[0].starts_with('\n')
                && output[parted..].trim_ascii().is_empty();
            let lines_left = mismatch.parting.lines_left - usize::from(is_next_line);
            failure =
                self.at_line(failure, self.dialogue.line_in_output(mismatch.turn, lines_left));
        } else {
            failure = failure
                .tail("exchange so far", &self.exchange(self.given.len(), self.stdout.len()));
        }
        failure.head("written and not flushed", &visible::bytes(&self.unflushed))
    }

    /// Expected and actual from the start of the line on which they part, `parted` bytes in.
    fn sides(&self, mismatch: &Mismatch, output: &[u8], parted: usize) -> (String, String) {
        let rest = &mismatch.parting.rest;
        let mut expected = format!("{}{rest}", visible::bytes(&output[..parted]));
        let mut actual = visible::bytes(&without_trailing_blanks(
            &output[..output.len().min(parted + SHOWN_BYTES)],
        ));
        if rest.pieces.len() > 1 && !rest.pieces[0].is_empty() {
            // Lines from the next wildcard on would look different, whether or not they are.
            let lines = rest.pieces[0].matches('\n').count().max(1);
            let first_lines =
                |text: &str| text.split('\n').take(lines).collect::<Vec<_>>().join("\n");
            (expected, actual) = (first_lines(&expected), first_lines(&actual));
        } else if self.dialogue.stream || mismatch.turn == self.dialogue.replies.len() {
            for text in [&mut expected, &mut actual] {
                text.truncate(text.trim_ascii_end().len());
                text.push('\n');
            }
        }
        (expected, actual)
    }

    /// The last of the exchange before `end` in stdout, which lies after `turns` replies.
    fn exchange(&self, turns: usize, end: usize) -> String {
        let mut text = String::new();
        for turn in turns.saturating_sub(20)..turns {
            let reply = &self.dialogue.replies[turn].1;
            text += &end_of(self.output_at(turn));
            if *reply == Reply::Eof && !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text += &shown(reply);
            text.push('\n');
        }
        text + &end_of(&self.stdout[self.start_of(turns).0..end])
    }

    fn at_line(&self, failure: Failure, line: usize) -> Failure {
        match &self.dialogue.place {
            Some(place) => failure.at(Place::line(&place.file, line)),
            None => failure,
        }
    }
}

fn end_of(output: &[u8]) -> String {
    visible::bytes(&output[output.len().saturating_sub(SHOWN_BYTES)..])
}

fn with_flush_help(failure: Failure) -> Failure {
    failure
        .help("the prompt is not flushed, or is printed after the read: flush stdout, then read")
        .help(
            "a program that flushes only on a terminal needs `terminal`; a batch program, `stream`",
        )
}

/// The program printed what the spec puts after this reply, before it was given.
fn too_early(reply: &Reply) -> Failure {
    match reply {
        Reply::Eof => Failure::new("the program printed this before the end of its input")
            .help("if it answers as it reads, put `@eof` below the output, or set `stream = true`"),
        _ => Failure::new(format!("the program went on with input left unread: {}", shown(reply))),
    }
}

fn shown(reply: &Reply) -> String {
    match reply {
        Reply::Line(line) => format!("<{}>", visible::line(line)),
        Reply::Eof => "@eof".to_owned(),
        Reply::Cancel => "^C".to_owned(),
    }
}
