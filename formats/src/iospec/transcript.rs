//! From a case to the dialogue that checks it, and from what was said back to a case.

use super::exchange::message_pieces;
use super::settings::{Exit, Setting};
use super::tree::{Atom, Case, Kind};
use super::wildcards;
use crate::exact::around_thread_id;
use crate::exchange::{
    Conversation, Dialogue, Ending, Pattern, Reply, Said, Status, without_blank_lines,
};
use crate::failure::Failure;
use crate::source::Place;

/// The lines of stderr, or of a failed build, that a recording keeps.
const MESSAGE_LINES: usize = 30;
/// A non-character that stands for the scratch folder, so that no wildcard starts or ends inside it.
const FOLDER: &str = "\u{fdd3}";

/// Whether the exchange of a run says what its stdout is.
pub fn checks_output(run: &Case) -> bool {
    match run.kind {
        Kind::Input => false,
        Kind::Standard => !run.atoms.is_empty(),
        _ => !run.settings.iter().any(|setting| matches!(setting, Setting::Stdout(_))),
    }
}

/// The dialogue of a run whose commands have been drawn.
pub fn dialogue(run: &Case, file: &str) -> Dialogue {
    let place = Some(Place::line(file, run.lineno));
    let mut dialogue = match checks_output(run) {
        true => Dialogue::transcript(place),
        false => Dialogue::replies_only(place),
    };
    for (index, atom) in run.atoms.iter().enumerate() {
        let line = run.line_of_atom(index);
        match atom {
            Atom::Out(text) => dialogue.output(line, Pattern::literal(text)),
            Atom::OutEllipsis(pieces) => dialogue.output(line, Pattern::new(pieces.clone())),
            Atom::In(text) => dialogue.reply(line, Reply::Line(text.clone())),
            Atom::Command { .. } => dialogue.reply(line, Reply::Line(atom.to_string())),
            Atom::Eof => dialogue.reply(line, Reply::Eof),
        }
    }
    dialogue
}

/// How a run should end, and the index of the setting that says so.
pub fn status(run: &Case) -> (Status, Option<usize>) {
    for (index, setting) in run.settings.iter().enumerate() {
        if let Setting::Status(exit) = setting {
            return (exit.to_status(), Some(index));
        }
    }
    let status = match run.kind {
        Kind::RuntimeError => Status::RuntimeError,
        Kind::TimeoutError => Status::Timeout,
        _ => Status::Code(0),
    };
    (status, None)
}

impl Exit {
    /// The same end, as the engine knows it.
    #[doc(hidden)]
    pub fn to_status(&self) -> Status {
        match self {
            Self::Code(code) => Status::Code(*code),
            Self::Signal(name) => Status::Signal(name.clone()),
            Self::Failure => Status::Refusal,
        }
    }
}

/// Whether the message of an error block occurs in `text`.
pub fn message_occurs(message: &str, text: &[u8]) -> bool {
    message.is_empty() || Pattern::new(message_pieces(message)).occurs_in(text)
}

/// Writes down what a program did.
pub struct Scribe {
    /// Whether the input was sent at once.
    pub stream: bool,
    /// The scratch folder, which is another in each run and so becomes a wildcard.
    pub folder: Option<String>,
}

impl Scribe {
    /// The kind of block for an ending, if there is one.
    pub fn kind(run: &Case, ending: &Ending) -> Option<Kind> {
        match (status(run), ending) {
            ((named, Some(_)), _) => named.accepts(ending).then_some(Kind::Standard),
            (_, Ending::Exited(0)) => Some(Kind::Standard),
            (_, Ending::TimedOut(_)) => Some(Kind::TimeoutError),
            _ => ending.is_exit().then_some(Kind::RuntimeError),
        }
    }

    /// The exchange that took place, with the inputs of `old` that were read, and as many of its
    /// outputs and wildcards as still match.
    pub fn exchange(&self, old: &Case, run: &Conversation) -> Result<Vec<Atom>, Failure> {
        let (mut patterns, mut inputs) = (vec![&[][..]], Vec::new());
        for atom in &old.atoms {
            match atom.pieces() {
                Some(pieces) => patterns[inputs.len()] = pieces,
                None => {
                    inputs.push(atom);
                    patterns.push(&[]);
                }
            }
        }
        inputs.truncate(inputs.len() - run.unread_replies());
        let outputs = self.outputs(&patterns[..=inputs.len()], run)?;
        let mut atoms = Vec::new();
        for (turn, output) in outputs.iter().enumerate() {
            let is_prompt = inputs.get(turn).is_some_and(|input| **input != Atom::Eof);
            let next = outputs.get(turn + 1).map_or("", String::as_str);
            if is_prompt && !self.stream && is_late(patterns[turn], output, next) {
                return Err(Failure::new("a prompt was not printed before the program read"));
            }
            let follows_eof = turn > 0 && *inputs[turn - 1] == Atom::Eof;
            let output = if follows_eof { without_blank_lines(output) } else { output };
            let atom = Atom::output(self.pieces(patterns[turn], output, is_prompt));
            if is_prompt || atom != Atom::Out(String::new()) {
                atoms.push(atom);
            }
            atoms.extend(inputs.get(turn).map(|&input| input.clone()));
        }
        Ok(atoms)
    }

    /// One output for each of `patterns`.
    fn outputs(&self, patterns: &[&[String]], run: &Conversation) -> Result<Vec<String>, Failure> {
        let mut outputs = vec![Vec::new(); patterns.len()];
        let last = patterns.len() - 1;
        if self.stream {
            // Nothing shows where the inputs fall, so prompts stay for as long as they are printed.
            let mut rest = &run.stdout[..];
            for turn in 0..last {
                let prompt = patterns[turn].first().map_or(&[][..], String::as_bytes);
                if let Some(after) = rest.strip_prefix(prompt) {
                    (outputs[turn], rest) = (prompt.to_vec(), after);
                }
            }
            outputs[last] = rest.to_vec();
        } else {
            let mut turn = 0;
            for said in run.said() {
                match said {
                    Said::Output(output) => outputs[turn].extend_from_slice(output),
                    Said::Reply(_) => turn = last.min(turn + 1),
                }
            }
        }
        let mut texts = Vec::new();
        for output in outputs {
            texts.push(String::from_utf8(output).map_err(|_| {
                Failure::new("the output is not UTF-8, so no transcript can hold it")
                    .help("compare `stdout` as bytes")
            })?);
        }
        Ok(texts)
    }

    fn pieces(&self, old: &[String], output: &str, is_prompt: bool) -> Vec<String> {
        let fits = |pieces: &[String]| match Pattern::new(pieces.to_vec()) {
            pattern if is_prompt => pattern.matches_prompt(output.as_bytes()),
            pattern => pattern.matches(output.as_bytes()),
        };
        if fits(old) {
            return old.to_vec();
        }
        self.best_fit(old, &tidy(output, is_prompt), &fits)
    }

    /// The pieces for `text` that keep the most of the wildcards between the `old` ones.
    fn best_fit(
        &self,
        old: &[String],
        text: &str,
        fits: &dyn Fn(&[String]) -> bool,
    ) -> Vec<String> {
        let text = match &self.folder {
            Some(folder) => &text.replace(folder.as_str(), FOLDER),
            None => text,
        };
        for keep in [wildcards::between_landmarks, wildcards::line_by_line] {
            let pieces = keep(old, text).map(|pieces| without_folder(&pieces.join(FOLDER)));
            if let Some(pieces) = pieces.filter(|pieces| fits(pieces)) {
                return pieces;
            }
        }
        without_folder(text)
    }

    /// A message that occurs in `text`, and should in the next run's too.
    pub fn message(&self, old: &str, text: &[u8]) -> String {
        if !old.is_empty() && message_occurs(old, text) {
            return old.to_owned();
        }
        let readable = text.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        // What follows a Rust panic's message depends on `RUST_BACKTRACE`.
        let end = readable.find("\nstack backtrace:").or(readable.find("\nnote: run with `RUST_"));
        let stable = tidy(&readable[..end.unwrap_or(readable.len())], false);
        let length = stable.split_inclusive('\n').take(MESSAGE_LINES).map(str::len).sum();
        let stable = stable[..length].trim_matches('\n');
        let fits = |pieces: &[String]| Pattern::new(pieces.to_vec()).occurs_in(text);
        let mut escaped = Vec::new();
        for piece in self.best_fit(&message_pieces(old), stable, &fits) {
            escaped.push(without_thread_id(&piece.replace("...", "\\...")));
        }
        // Dots or a backslash just before a wildcard would run into it.
        let plain = stable.replace("...", "\\...");
        Some(escaped.join("...")).filter(|message| message_occurs(message, text)).unwrap_or(plain)
    }
}

fn without_folder(text: &str) -> Vec<String> {
    text.split(FOLDER).map(str::to_owned).collect()
}

/// Whether the prompt that a transcript has was missing at the read, or came after it.
fn is_late(old: &[String], output: &str, next: &str) -> bool {
    let prompt = old.last().and_then(|piece| piece.trim_ascii_end().rsplit('\n').next());
    prompt.is_some_and(|prompt| {
        let came_after = !output.contains(prompt) && next.contains(prompt);
        !prompt.is_empty() && (output.is_empty() || (output.ends_with('\n') && came_after))
    })
}

/// Output without the whitespace that a transcript ignores.
fn tidy(output: &str, is_prompt: bool) -> String {
    let mut text = String::with_capacity(output.len());
    for line in if is_prompt { output } else { output.trim_ascii_end() }.split_inclusive('\n') {
        match line.ends_with('\n') {
            true => text.extend([line.trim_ascii_end(), "\n"]),
            false => text.push_str(line),
        }
    }
    text
}

fn without_thread_id(message: &str) -> String {
    match around_thread_id(message) {
        Some((before, after)) => format!("{before}...{after}"),
        None => message.into(),
    }
}
