//! The `console` blocks of a Markdown or `.trycmd` file, in trycmd's syntax.

use std::ops::Range;

use super::lines::{Lines, Mistake, Result};
use super::revise::Edit;
use super::settings::Exit;
use super::tree::Extent;
use crate::failure::common_bytes;
use crate::source::{Source, SpecError};

/// A fenced block of commands.
pub struct Block {
    /// The block with its fences.
    pub extent: Extent,
    /// Its commands, of which there is at least one.
    pub commands: Vec<Command>,
    /// False if its closing fence is missing or in doubt, so that it may have run into the prose.
    pub is_closed: bool,
    /// What is before each of its lines: the indentation of a list, or the `>` of a quotation.
    indent: String,
    fence: String,
}

/// A `$` line and what follows it.
pub struct Command {
    /// The line of its `$`.
    pub line: usize,
    /// The command as it was written, on one line.
    pub text: String,
    /// The `NAME=value` words before the program.
    pub env: Vec<(String, String)>,
    /// The name of the program.
    pub program: String,
    /// Its arguments.
    pub args: Vec<String>,
    /// How it should end.
    pub status: Ends,
    /// A pattern for stdout and stderr together.
    pub output: String,
    /// The whole lines of `? status` and of the output; either may be none.
    status_bytes: Range<usize>,
    output_bytes: Range<usize>,
}

/// What a `?` line says.
#[derive(Clone, PartialEq, Eq)]
pub enum Ends {
    /// A number, `success` or `failed`.
    With(Exit),
    /// `interrupted`: by any signal.
    Interrupted,
    /// `skipped`: the command is not run.
    Skipped,
}

/// Whether a file of this name holds `console` blocks, and not transcripts.
pub fn is_document(path: &str) -> bool {
    [".md", ".markdown", ".trycmd"].iter().any(|end| path.to_ascii_lowercase().ends_with(end))
}

/// Whether a file is a document with nothing to run, which a glob passes over.
pub fn is_only_prose(source: &Source) -> bool {
    is_document(source.name()) && blocks(source.text(), 1).is_ok_and(|blocks| blocks.is_empty())
}

/// The blocks of a whole file, which must have some.
pub fn parse(source: &Source) -> std::result::Result<Vec<Block>, SpecError> {
    let (name, text) = (source.name(), source.text());
    let blocks = blocks(text, 1).map_err(|mistake| mistake.locate(name, text))?;
    if blocks.is_empty() {
        return Err(SpecError::new(format!("`{name}` has no cases"))
            .help("a case is a fenced `console` block that starts with `$ command`"));
    }
    Ok(blocks)
}

/// Reads clean text whose first line has this number.
pub fn blocks(text: &str, first_line: usize) -> Result<'_, Vec<Block>> {
    super::parse::within_size(text)?;
    let (mut lines, mut blocks) = (Lines::new(text, first_line), Vec::new());
    while !lines.is_done() {
        let (extent, line) = (lines.open(), lines.take());
        let (indent, opener) = containers(line);
        let info = opener.trim_start_matches(if opener.starts_with('~') { '~' } else { '`' });
        let fence = &opener[..opener.len() - info.len()];
        if fence.len() < 3 || info.contains('`') {
            continue;
        }
        let mut block =
            Block { extent, commands: Vec::new(), is_closed: true, indent, fence: fence.into() };
        let info = info.trim_ascii().to_ascii_lowercase();
        let words: Vec<&str> = info.split([',', ' ', '\t']).collect();
        let is_test = match words[0] {
            "console" | "trycmd" => !words.contains(&"ignore"),
            // trycmd takes a block with no language too.
            "" => line.starts_with('`') && lines.line.starts_with("$ "),
            _ => false,
        };
        while let Some(line) = block.peek(&lines) {
            if is_test && !line.trim_ascii().is_empty() {
                let command = block.take_command(&mut lines)?;
                block.is_closed &= !command.output.lines().any(|line| block.has_fence(line));
                block.commands.push(command);
            } else if !is_test && block.is_indented_closer(line) {
                break;
            } else {
                lines.take();
            }
        }
        block.is_closed &= !lines.is_done();
        lines.take();
        if !block.commands.is_empty() {
            block.extent = lines.close(block.extent);
            blocks.push(block);
        }
    }
    Ok(blocks)
}

/// Splits off the marks of the lists and quotations that a line is in, and gives them as the lines
/// below it have them.
fn containers(line: &str) -> (String, &str) {
    let (mut indent, mut rest) = (String::new(), line);
    loop {
        let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let length = match (digits, &rest.as_bytes()[digits..]) {
            (0, [mark @ (b' ' | b'\t' | b'>'), ..]) => {
                indent.push(char::from(*mark));
                rest = &rest[1..];
                continue;
            }
            (0, [b'-' | b'*' | b'+', b' ', ..]) | (1.., [b'.' | b')', b' ', ..]) => digits + 1,
            _ => return (indent, rest),
        };
        indent += &" ".repeat(length);
        rest = &rest[length..];
    }
}

impl Block {
    /// What names the block: its first command.
    pub fn title(&self) -> &str {
        &self.commands[0].text
    }

    /// Whether none of its commands is run.
    pub fn is_skipped(&self) -> bool {
        self.commands.iter().all(|command| command.status == Ends::Skipped)
    }

    /// The next line without the block's indentation, unless the block ends there.
    fn peek<'a>(&self, lines: &Lines<'a>) -> Option<&'a str> {
        let shared = common_bytes(self.indent.as_bytes(), lines.line.as_bytes());
        let line = &lines.line[shared..];
        let line = if shared < self.indent.len() { line.trim_ascii_start() } else { line };
        (!lines.is_done() && !self.is_closer(line)).then_some(line)
    }

    fn has_fence(&self, line: &str) -> bool {
        line.trim_start_matches(' ').starts_with(&self.fence)
    }

    /// A fence with a language opens a block, so one that was left open cannot hide the next.
    fn is_closer(&self, line: &str) -> bool {
        line.starts_with(&self.fence)
            && line.trim_start_matches(&self.fence[..1]).trim_ascii().is_empty()
    }

    /// Markdown lets a closing fence be indented by up to 3. In a test, trycmd reads it as output.
    fn is_indented_closer(&self, line: &str) -> bool {
        !line.starts_with("    ") && self.is_closer(line.trim_start_matches(' '))
    }

    fn take_after<'a>(&self, lines: &mut Lines<'a>, prefix: &str) -> Option<&'a str> {
        let rest = self.peek(lines)?.strip_prefix(prefix)?;
        lines.take();
        Some(rest.trim_ascii())
    }

    fn take_command<'a>(&self, lines: &mut Lines<'a>) -> Result<'a, Command> {
        let line = lines.number;
        let Some(first) = self.take_after(lines, "$ ") else {
            let help = "write `$ ` before the command, or mark the block `console,ignore`";
            return Err(Mistake::new(
                lines.line.trim_ascii_start(),
                "this block does not start with a command",
                help,
            ));
        };
        let mut text = first.to_owned();
        while let Some(more) = self.take_after(lines, "> ") {
            text = format!("{}\n{more}", text.strip_suffix(" \\").unwrap_or(&text));
        }
        let Some(mut args) = shlex::split(&text) else {
            let help = "close the quote; a further line of a command starts with `> `";
            return Err(Mistake::new(first, "this command ends inside a quote or an escape", help));
        };
        let mut env = Vec::new();
        let program = loop {
            if args.is_empty() {
                return Err(Mistake::new(first, "this command names no program", ""));
            }
            let word = args.remove(0);
            match word.split_once('=') {
                Some((name, value)) => env.push((name.to_owned(), value.to_owned())),
                None => break word,
            }
        };
        let status_start = lines.open().bytes.start;
        let status = self.take_after(lines, "? ").map_or(Ok(Ends::With(Exit::Code(0))), ends)?;
        let (output_start, mut output) = (lines.open().bytes.start, String::new());
        while let Some(line) = self.peek(lines).filter(|line| !line.starts_with("$ ")) {
            output.extend([line, "\n"]);
            lines.take();
        }
        // The last break is the block's own, so that output without one can be shown.
        output.pop();
        let (status_bytes, output_bytes) =
            (status_start..output_start, output_start..lines.open().bytes.start);
        let text = text.replace('\n', " ");
        Ok(Command { line, text, env, program, args, status, output, status_bytes, output_bytes })
    }

    /// The edit that has a command expect this status.
    pub fn with_status(&self, command: &Command, code: i32) -> Edit {
        let line = if code == 0 { String::new() } else { format!("{}? {code}\n", self.indent) };
        (command.status_bytes.clone(), line)
    }

    /// The edit that has a command expect this pattern.
    pub fn with_output(&self, command: &Command, pattern: &str) -> Edit {
        let mut lines = String::new();
        for (index, line) in pattern.split('\n').enumerate().filter(|_| !pattern.is_empty()) {
            // The syntax has no escape for a line that looks like its own, but a wildcard hides one.
            let looks_like_syntax = line.starts_with("$ ")
                || self.has_fence(line)
                || (index == 0 && (line.starts_with("> ") || line.starts_with("? ")));
            let indent = if line.is_empty() { self.indent.trim_ascii_end() } else { &self.indent };
            // A last CR would become part of the line's end.
            let end = if line.ends_with('\r') { "[..]\n" } else { "\n" };
            lines.extend([indent, if looks_like_syntax { "[..]" } else { "" }, line, end]);
        }
        (command.output_bytes.clone(), lines)
    }
}

impl Command {
    /// Whether it has a `?` line.
    pub fn names_status(&self) -> bool {
        !self.status_bytes.is_empty()
    }
}

fn ends(text: &str) -> Result<'_, Ends> {
    let help = "write a number, `success`, `failed`, `interrupted` or `skipped`";
    Ok(match text {
        "success" => Ends::With(Exit::Code(0)),
        "failed" => Ends::With(Exit::Failure),
        "interrupted" => Ends::Interrupted,
        "skipped" => Ends::Skipped,
        _ => Ends::With(Exit::Code(
            text.parse().map_err(|_| Mistake::new(text, "expected a status", help))?,
        )),
    })
}

/// Where in a clean file the block at `index` is, if it has exactly this text. Blocks that look
/// alike can print differently, and blessing moves their lines, so only their order tells them apart.
pub fn find_block(file: &str, text: &str, index: usize) -> Option<Range<usize>> {
    let range = blocks(file, 1).ok()?.get(index)?.extent.bytes.clone();
    (file[range.clone()] == *text).then_some(range)
}

#[cfg(test)]
mod tests {
    use super::super::revise;
    use super::*;

    fn parsed(text: &str) -> Vec<Block> {
        blocks(text, 1).map_err(|mistake| mistake.locate("t.md", text)).unwrap()
    }

    #[test]
    fn a_command_has_its_variables_words_status_and_output() {
        let block =
            &parsed("text\n```console\n$ A=1 app 'a b' \\\n> --c\n? 2\nout\n\n$ app\nend\n```\n")
                [0];
        let [first, second] = &block.commands[..] else { panic!("two commands") };
        assert_eq!(
            (first.line, first.program.as_str(), first.output.as_str()),
            (3, "app", "out\n")
        );
        assert_eq!(
            (&first.env[..], &first.args[..]),
            (&[("A".into(), "1".into())][..], &["a b".into(), "--c".into()][..])
        );
        assert!(first.status == Ends::With(Exit::Code(2)) && second.output == "end");
    }

    #[test]
    fn only_blocks_of_commands_are_tests() {
        let text = "```sh\n$ a\n```\n```console,ignore\n$ b\n```\n```\nprose\n```\n````md\n```console\n$ c\n```\n````\n\
                    ```\n$ d\n```\n1. Run\n   ```trycmd\n   $ e\n   ```\n";
        let programs: Vec<String> =
            parsed(text).iter().map(|block| block.commands[0].program.clone()).collect();
        assert_eq!(programs, ["d", "e"]);
    }

    #[test]
    fn no_layout_of_other_blocks_hides_a_test() {
        for above in [
            "- ```sh\n  x\n  ```\n",
            "12. ```sh\n    x\n    ```\n",
            "> ```sh\n> x\n> ```\n",
            "```sh\nx\n  ```\n",
            "```text\n```sh\n```\n",
            "~~~ sh\n```\n~~~~  \n",
        ] {
            let blocks = parsed(&format!("{above}\n```Console\n$ a\n```\n"));
            assert_eq!(blocks.iter().map(Block::title).collect::<Vec<_>>(), ["a"], "{above}");
        }
    }

    #[test]
    fn a_block_can_be_in_a_list_or_a_quotation() {
        let text = "> 1. ```console\n>    $ a\n>     b\n>\n>    ```";
        let block = &parsed(text)[0];
        assert_eq!(block.commands[0].output, " b\n");
        let new = revise::apply(text, vec![block.with_output(&block.commands[0], "c\n")]);
        assert_eq!(new, text.replace(" b", "c"));
    }

    #[test]
    fn output_that_looks_like_syntax_is_written_as_output() {
        let text = "```console\n$ a\n```";
        let block = &parsed(text)[0];
        let command = &block.commands[0];
        let new = revise::apply(
            text,
            vec![block.with_status(command, 3), block.with_output(command, "? x\n$ y\n\r")],
        );
        assert_eq!(new, "```console\n$ a\n? 3\n[..]? x\n[..]$ y\n\r[..]\n```");
    }
}
