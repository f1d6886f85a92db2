//! Reads the lines of an exchange, and of an `@input` block, into atoms.

use super::lines::{Mistake, QUOTED, Result};
use super::tree::{Atom, Case};
use super::words;

const MAX_INPUTS: usize = 100_000;

/// Gathers the atoms of one case.
pub(super) struct Exchange<'c> {
    case: &'c mut Case,
    /// The output so far, before each of its wildcards and after the last.
    pieces: Vec<String>,
    text: String,
    /// The line on which that output starts, if there is any.
    output_line: Option<usize>,
    inputs: usize,
    has_ended: bool,
}

impl<'c> Exchange<'c> {
    pub(super) fn new(case: &'c mut Case) -> Self {
        Self {
            case,
            pieces: Vec::new(),
            text: String::new(),
            output_line: None,
            inputs: 0,
            has_ended: false,
        }
    }

    /// Reads one line of outputs and inputs.
    pub(super) fn line<'a>(&mut self, line: &'a str, number: usize) -> Result<'a, ()> {
        match self.output_line {
            Some(_) => self.text.push('\n'),
            None => self.output_line = Some(number),
        }
        let input = match line.as_bytes() {
            [b'|', ..] => self.plain(&line[1..])?,
            [b'@', ..] => self.quoted(line.get(QUOTED.len()..).unwrap_or(&line[line.len()..]))?,
            _ => self.plain(line)?,
        };
        match input {
            Some(input) => self.input(input, line, number),
            None => Ok(()),
        }
    }

    pub(super) fn input<'a>(&mut self, input: Atom, at: &'a str, number: usize) -> Result<'a, ()> {
        if self.has_ended {
            return Err(Mistake::new(at, "`@eof` has ended the input", "move this above `@eof`"));
        }
        if self.inputs == MAX_INPUTS {
            let message = format!("this case has more than the limit of {MAX_INPUTS} inputs");
            return Err(Mistake::new(at, &message, "give so much input as `@stdin`"));
        }
        self.inputs += 1;
        self.has_ended = matches!(input, Atom::Eof);
        self.finish_output();
        self.case.atoms.push(input);
        self.case.layout.atoms.push(number);
        Ok(())
    }

    pub(super) fn finish_output(&mut self) {
        let Some(line) = self.output_line.take() else { return };
        let text = std::mem::take(&mut self.text);
        self.case.atoms.push(if self.pieces.is_empty() {
            Atom::Out(text)
        } else {
            self.pieces.push(text);
            Atom::OutEllipsis(std::mem::take(&mut self.pieces))
        });
        self.case.layout.atoms.push(line);
    }

    fn wildcard(&mut self) {
        self.pieces.push(std::mem::take(&mut self.text));
    }

    fn plain<'a>(&mut self, mut line: &'a str) -> Result<'a, Option<Atom>> {
        let mut at = 0;
        loop {
            let bytes = line.as_bytes();
            while at < bytes.len() && !matches!(bytes[at], b'\\' | b'.' | b'<' | b'$') {
                at += 1;
            }
            let (before, rest) = line.split_at(at);
            self.text.push_str(before);
            (line, at) = match rest.as_bytes() {
                [] => return Ok(None),
                [b'<', ..] => return input(rest).map(Some),
                [b'$', ..] if is_command(rest) => return command(rest).map(Some),
                [b'\\', b'<' | b'$', ..] => (&rest[1..], 1),
                [b'\\', b'.', b'.', b'.', ..] => (&rest[1..], 3),
                [b'.', b'.', b'.', ..] => {
                    self.wildcard();
                    (&rest[3..], 0)
                }
                _ => (rest, 1),
            };
        }
    }

    fn quoted<'a>(&mut self, mut line: &'a str) -> Result<'a, Option<Atom>> {
        loop {
            line = line.trim_ascii();
            if let Some(rest) = line.strip_prefix("...") {
                self.wildcard();
                line = rest;
            } else if let Some(text) =
                line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'))
            {
                return Ok(Some(Atom::In(words::whole_string(text)?)));
            } else if is_command(line) {
                return command(line).map(Some);
            } else if line.is_empty() {
                return Ok(None);
            } else {
                self.text += &words::take_string(&mut line)?;
            }
        }
    }

    /// Reads the `a;b;$name` after `@input` or `@plain`.
    pub(super) fn items<'a>(
        &mut self,
        mut line: &'a str,
        plain: bool,
        number: usize,
    ) -> Result<'a, ()> {
        while !line.is_empty() {
            let mut ends = line.match_indices(';').map(|(at, _)| at);
            let end = ends.find(|&at| !line[..at].ends_with('\\')).unwrap_or(line.len());
            let mut atom = item(&line[..end], plain)?;
            if let Atom::In(text) = &mut atom {
                *text = text.replace("\\;", ";");
            }
            self.input(atom, line, number)?;
            line = &line[line.len().min(end + 1)..];
        }
        Ok(())
    }
}

/// One input of an `@input` or `@plain` block.
pub(super) fn item(text: &str, plain: bool) -> Result<'_, Atom> {
    match plain {
        true => Ok(Atom::In(text.to_owned())),
        false if is_command(text.trim_ascii_start()) => command(text.trim_ascii_start()),
        false => Ok(Atom::In(text.replace("\\$", "$"))),
    }
}

fn input(line: &str) -> Result<'_, Atom> {
    if let [b'<', .., b'>'] = line.trim_ascii_end().as_bytes() {
        let text = &line[1..line.trim_ascii_end().len() - 1];
        return Ok(Atom::In(if text.as_bytes().contains(&b'\\') {
            unescape(text)
        } else {
            text.to_owned()
        }));
    }
    let help = "an input is `<text>` at the end of its line; if this `<` is output, write `\\<`";
    Err(match line.rfind('>') {
        Some(at) => Mistake::new(line[at + 1..].trim_ascii_start(), "text follows an input", help),
        None => Mistake::new(line, "this input is not closed with `>`", help),
    })
}

fn unescape(text: &str) -> String {
    text.replace("\\<", "<").replace("\\$", "$").replace("\\...", "...")
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(super) fn is_command(text: &str) -> bool {
    text.strip_prefix('$').is_some_and(|rest| rest.starts_with(is_name_character))
}

fn command(line: &str) -> Result<'_, Atom> {
    let text = line[1..].trim_ascii_end();
    let (name, rest) = text.split_at(text.find(|c| !is_name_character(c)).unwrap_or(text.len()));
    let args = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    if name.starts_with(char::is_numeric) || (args.is_none() && !rest.is_empty()) {
        let help = "a command is `$name` or `$name(args)` at the end of its line; \
                    if this `$` is output, write `\\$`";
        return Err(Mistake::new(line, "this is not an input command", help));
    }
    Ok(Atom::Command { name: name.to_owned(), args: args.map(str::to_owned) })
}

/// The texts around the wildcards of an error's message.
pub(super) fn message_pieces(message: &str) -> Vec<String> {
    let (mut pieces, mut piece) = (Vec::new(), String::new());
    let mut parts = message.split("...").peekable();
    while let Some(part) = parts.next() {
        match part.strip_suffix('\\') {
            Some(text) if parts.peek().is_some() => piece = piece + text + "...",
            _ => pieces.push(std::mem::take(&mut piece) + part),
        }
    }
    pieces
}
