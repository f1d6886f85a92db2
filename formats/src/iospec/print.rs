//! Writes a tree as text that parses to the same tree.

use std::fmt::{self, Write};

use super::exchange::is_command;
use super::lines::{INDENT, NO_NEWLINE, QUOTED};
use super::settings::{Contents, Exit, Setting};
use super::tree::{Atom, Case, IoSpec, Kind};
use super::words;
use crate::exact::{Expected, Form, hex};
use crate::json::write_string;

const BYTES_ON_A_LINE: usize = 24;

impl IoSpec {
    /// Text that parses to this tree.
    pub fn source(&self) -> String {
        let mut out = String::new();
        for definition in &self.definitions {
            out = out + definition + "\n\n";
        }
        for case in &self.cases {
            out = out + &case.source() + "\n";
        }
        out.pop();
        out
    }
}

impl Case {
    /// Text that parses to this case.
    pub fn source(&self) -> String {
        let mut out = String::new();
        for line in self.comment.split_terminator('\n') {
            out = out + format!("# {line}").trim_ascii_end() + "\n";
        }
        let head = out.len();
        self.write_run(&mut out);
        for step in &self.steps {
            out =
                out + format!("@step {}", step.comment.replace('\n', " ")).trim_ascii_end() + "\n";
            step.write_run(&mut out);
        }
        // A case that expects nothing still needs a line.
        if out.len() == head { out + "@args\n" } else { out }
    }

    fn write_run(&self, out: &mut String) {
        for setting in &self.settings {
            let _ = writeln!(out, "{setting:#}");
        }
        out.push_str(&self.block_source());
    }

    /// The lines below the settings.
    pub(super) fn block_source(&self) -> String {
        let mut out = String::new();
        if self.kind != Kind::Standard {
            let _ = writeln!(out, "@{}", self.kind.as_str());
        }
        match self.kind {
            Kind::Standard => write_exchange(&mut out, &self.atoms, ""),
            Kind::Input => self.atoms.iter().for_each(|atom| write_input(&mut out, atom)),
            Kind::TimeoutError | Kind::RuntimeError => {
                write_exchange(&mut out, &self.atoms, INDENT)
            }
            Kind::BuildError => {}
        }
        if !self.message.is_empty() && matches!(self.kind, Kind::RuntimeError | Kind::BuildError) {
            out.push_str(if self.kind == Kind::RuntimeError { "@error\n" } else { "" });
            write_text(&mut out, &format!("{}\n", self.message), true);
        }
        out
    }
}

fn write_exchange(out: &mut String, atoms: &[Atom], indent: &str) {
    let start = out.len();
    // The texts between the wildcards of the line that is still open.
    let mut line: Vec<&str> = Vec::new();
    let end_line = |out: &mut String, line: &mut Vec<&str>, input: Option<&Atom>| {
        let is_first = out.len() == start;
        out.push_str(indent);
        write_line(out, line, input, is_first);
        out.push('\n');
        line.clear();
    };
    let atoms = Case::new(Kind::Standard, atoms.to_vec()).atoms;
    for atom in &atoms {
        for piece in atom.pieces().unwrap_or_default() {
            for (index, text) in piece.split('\n').enumerate() {
                if index > 0 {
                    end_line(out, &mut line, None);
                }
                line.push(text);
            }
        }
        match atom {
            Atom::Out(_) | Atom::OutEllipsis(_) => {}
            Atom::In(_) | Atom::Command { .. } => end_line(out, &mut line, Some(atom)),
            Atom::Eof => {
                if !line.is_empty() {
                    end_line(out, &mut line, None);
                }
                let _ = writeln!(out, "{indent}@eof");
            }
        }
    }
    if !line.is_empty() {
        end_line(out, &mut line, None);
    }
}

/// Writes the texts of one line, with a wildcard between each two, and the input that ends it.
fn write_line(out: &mut String, texts: &[&str], input: Option<&Atom>, is_first: bool) {
    let mut is_plain = !matches!(input, Some(Atom::In(text)) if has_controls(text));
    for (index, text) in texts.iter().enumerate() {
        // These would run into the marker that follows them.
        let runs_on = match index + 1 < texts.len() {
            true => text.ends_with('\\') || (text.len() - text.trim_end_matches('.').len()) % 3 > 0,
            false => text.ends_with('\\') && input.is_some(),
        };
        is_plain &= !runs_on && !has_controls(text);
    }
    if !is_plain {
        return write_quoted_line(out, texts, input);
    }
    let start = out.len();
    for (index, text) in texts.iter().enumerate() {
        out.push_str(if index > 0 { "..." } else { "" });
        write_output(out, text);
    }
    let _ = match input {
        Some(Atom::In(text)) => {
            let text =
                text.replace("\\<", "\\\\<").replace("\\$", "\\\\$").replace("\\...", "\\\\...");
            write!(out, "<{text}>")
        }
        Some(command) => write!(out, "{command}"),
        None => Ok(()),
    };
    let line = &out[start..];
    // An indented first line would be taken for part of a block above it.
    let is_indented = is_first && line.starts_with([' ', '\t']);
    if is_indented || line.trim_ascii().is_empty() || line.starts_with(['#', '@', '|']) {
        out.insert(start, '|');
    }
}

fn write_output(out: &mut String, text: &str) {
    let (mut written, mut at) = (0, 0);
    while at < text.len() {
        let length = match &text.as_bytes()[at..] {
            [b'.', b'.', b'.', ..] => 3,
            [b'<', ..] => 1,
            [b'$', ..] if is_command(&text[at..]) || text[..at].ends_with('\\') => 1,
            _ => 0,
        };
        if length > 0 {
            out.push_str(&text[written..at]);
            out.push('\\');
            written = at;
        }
        at += length.max(1);
    }
    out.push_str(&text[written..]);
}

fn write_quoted_line(out: &mut String, texts: &[&str], input: Option<&Atom>) {
    out.push_str(QUOTED);
    for (index, text) in texts.iter().enumerate() {
        out.push_str(if index > 0 { " ... " } else { "" });
        write_string(out, text);
    }
    match input {
        Some(Atom::In(text)) => {
            out.push_str(" <");
            write_string(out, text);
            out.push('>');
        }
        Some(command) => drop(write!(out, " {command}")),
        None => {}
    }
}

/// Whether text holds what editors and terminals do not leave alone.
fn has_controls(text: &str) -> bool {
    text.contains(|c: char| c != '\t' && (c.is_control() || c == '\u{feff}'))
}

fn write_input(out: &mut String, atom: &Atom) {
    match atom {
        Atom::In(text) if text.is_empty() || text.starts_with('@') || text.contains('$') => {
            write_block_line(out, text, true);
        }
        Atom::In(text) => write_block_line(out, text, text.trim_ascii_end() != text),
        Atom::Command { .. } | Atom::Eof => drop(writeln!(out, "{INDENT}{atom}")),
        Atom::Out(_) | Atom::OutEllipsis(_) => {}
    }
}

fn write_block_line(out: &mut String, text: &str, quote: bool) {
    if quote || has_controls(text) || text.starts_with(QUOTED) || text.starts_with(NO_NEWLINE) {
        out.extend([INDENT, QUOTED]);
        write_string(out, text);
    } else if !text.is_empty() {
        out.extend([INDENT, text]);
    }
    out.push('\n');
}

/// Writes an indented block. Where the parser will `trim` its lines, blanks at their ends are quoted.
fn write_text(out: &mut String, text: &str, trim: bool) {
    let mut lines = text.split_terminator('\n').peekable();
    while let Some(line) = lines.next() {
        let trimmed = line.trim_ascii_end();
        let would_be_lost =
            (trim && trimmed != line) || (trimmed.is_empty() && lines.peek().is_none());
        write_block_line(out, line, would_be_lost);
    }
    if !text.ends_with('\n') {
        out.extend([INDENT, NO_NEWLINE, "\n"]);
    }
}

/// The setting on one line; or, with `{:#}`, with contents of several lines in a block below it.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = format!("@{}", self.name());
        match self {
            Self::Args(all)
            | Self::EnvRemove(all)
            | Self::NeedsProgram(all)
            | Self::NeedsEnv(all) => {
                all.iter().for_each(|word| words::write(&mut out, word));
            }
            Self::Env(name, value) => words::write(&mut out, &format!("{name}={value}")),
            Self::Status(exit) => write!(out, " {exit}")?,
            Self::TimeoutMs(milliseconds) => write!(out, " {milliseconds}")?,
            Self::File(name, _)
            | Self::Files(name)
            | Self::FileAfter(name, _)
            | Self::FilesAfter(name) => {
                words::write(&mut out, name);
            }
            Self::Cfg(text) | Self::Ignore(text) => write!(out, " {}", text.replace('\n', " "))?,
            _ => {}
        }
        match self.contents() {
            Some(contents) => write_contents(&mut out, contents, f.alternate()),
            None if matches!(self, Self::FileAfter(..)) => out.push_str(" absent"),
            None => {}
        }
        f.write_str(out.strip_suffix([' ', '\n']).unwrap_or(&out))
    }
}

fn write_contents(out: &mut String, contents: &Contents, may_be_block: bool) {
    let (Contents::File(form, _) | Contents::Inline(Expected { form, .. })) = contents;
    out.push_str(match form {
        Form::Text => "",
        Form::Json => " json",
        Form::Bytes => " bytes",
    });
    let bytes = match contents {
        Contents::File(_, path) => {
            out.push_str(" file");
            return words::write(out, path);
        }
        Contents::Inline(inline) => &inline.contents,
    };
    let text = match form {
        Form::Text => String::from_utf8_lossy(bytes).into_owned(),
        Form::Json => String::from_utf8_lossy(bytes).trim_ascii().to_owned(),
        Form::Bytes => bytes.chunks(BYTES_ON_A_LINE).map(hex).collect::<Vec<_>>().join("\n"),
    };
    if may_be_block && text.contains('\n') {
        out.push('\n');
        write_text(out, &if *form == Form::Text { text } else { text + "\n" }, false);
    } else if *form == Form::Text {
        out.push(' ');
        write_string(out, &text);
    } else {
        out.extend([" ", &text.replace(['\r', '\n'], " ")]);
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "{code}"),
            Self::Signal(name) => f.write_str(name),
            Self::Failure => f.write_str("failure"),
        }
    }
}
