//! Reads the blocks of a spec.

use super::exchange::{self, Exchange};
use super::lines::{INDENT, Lines, Mistake, QUOTED, Result, directive, nothing_after};
use super::tree::{Atom, Case, Extent, IoSpec, Kind, defined_name};
use super::{rules, settings, words};
use crate::suggest;

/// The `@` words that end an exchange by starting something else.
const BLOCKS: &[&str] = &[
    "input",
    "plain",
    "timeout-error",
    "runtime-error",
    "build-error",
    "error",
    "step",
    "command",
    "import",
    "from",
];

/// The most cases of a spec, and the most steps of a case.
pub(super) const MAX_CASES: usize = 100_000;
/// A tree can be fifty times the size of its text.
const MAX_MIB: usize = 16;

/// Reads clean text whose first line has this number. Commands are not looked up.
pub fn syntax(text: &str, first_line: usize) -> Result<'_, IoSpec> {
    within_size(text)?;
    let mut spec = IoSpec::default();
    let mut lines = Lines::new(text, first_line);
    let mut follows_case = false;
    while !lines.is_done() {
        if lines.is_blank() {
            lines.take();
            follows_case = false;
            continue;
        }
        let whole = lines.open();
        let comment = take_comment(&mut lines);
        match lines.directive() {
            _ if lines.is_blank() => {}
            Some(("command" | "import" | "from", _)) => {
                spec.definitions.push(definition(&mut lines)?)
            }
            Some(("step", _)) if follows_case => {
                let help = "to describe a step, write `@step description`; \
                            to start a new case, leave a blank line";
                return Err(Mistake::new(lines.line, "a comment has ended the case above", help));
            }
            _ => {
                room_for_one_more(&spec.cases, "cases", &lines)?;
                let mut case = case(&mut lines)?;
                (case.comment, case.layout.whole) = (comment, lines.close(whole));
                spec.cases.push(case);
                follows_case = true;
            }
        }
    }
    Ok(spec)
}

pub(super) fn within_size(text: &str) -> Result<'_, ()> {
    if text.len() <= MAX_MIB << 20 {
        return Ok(());
    }
    let message = format!("this spec is larger than the limit of {MAX_MIB} MiB");
    Err(Mistake::new(
        text,
        &message,
        "split it, or move long contents to files: `@stdout file PATH`",
    ))
}

fn room_for_one_more<'a>(so_far: &[Case], what: &str, lines: &Lines<'a>) -> Result<'a, ()> {
    if so_far.len() < MAX_CASES {
        return Ok(());
    }
    let message = format!("there are more than the limit of {MAX_CASES} {what}");
    Err(Mistake::new(lines.line, &message, "split them"))
}

fn take_comment(lines: &mut Lines) -> String {
    let mut comment = String::new();
    while let [b'#', ..] = lines.line.as_bytes() {
        let line = lines.take()[1..].trim_ascii_end();
        comment = comment + line.strip_prefix(' ').unwrap_or(line) + "\n";
    }
    comment.truncate(comment.trim_ascii_end().len());
    comment
}

fn definition<'a>(lines: &mut Lines<'a>) -> Result<'a, String> {
    let (extent, first) = (lines.open(), lines.take());
    if !first.starts_with("@command") {
        return Ok(first.trim_ascii_end().to_owned());
    }
    loop {
        let mut ahead = lines.clone();
        ahead.skip_blanks();
        // Python goes on past a blank line for as long as it is indented.
        if lines.is_blank() && !ahead.line.starts_with([' ', '\t']) || ahead.is_done() {
            break;
        }
        *lines = ahead;
        lines.take();
    }
    let text = lines.text[lines.close(extent).bytes].trim_ascii_end();
    match defined_name(text) {
        Some(_) => Ok(text.to_owned()),
        None => Err(Mistake::new(first, "`@command` must stand above a `def` or a `class`", "")),
    }
}

fn case<'a>(lines: &mut Lines<'a>) -> Result<'a, Case> {
    let mut case = run(lines)?;
    while let Some(("step", description)) = lines.directive() {
        if case.kind != Kind::Standard || !case.atoms.is_empty() {
            let help = "write `@step` above the exchange too";
            return Err(Mistake::new(
                lines.line,
                "this step follows an exchange that is in no step",
                help,
            ));
        }
        room_for_one_more(&case.steps, "steps", lines)?;
        let whole = lines.open();
        lines.take();
        let mut step = run(lines)?;
        (step.comment, step.lineno) = (description.to_owned(), whole.line);
        step.layout.whole = lines.close(whole);
        case.steps.push(step);
    }
    if let Some((word, _)) = lines.directive()
        && (word == "error" || !BLOCKS.contains(&word))
    {
        return Err(misplaced(lines.line));
    }
    if !(case.settings.is_empty() && case.steps.is_empty()) {
        rules::check(&case, lines.text)?;
    }
    Ok(case)
}

/// Reads settings, and then one block.
fn run<'a>(lines: &mut Lines<'a>) -> Result<'a, Case> {
    let mut case = Case { lineno: lines.number, ..Case::default() };
    let mut extent = lines.open();
    while let Some(setting) = settings::take(lines)? {
        case.settings.push(setting);
        case.layout.settings.push(lines.close(extent));
        extent = lines.open();
    }
    match lines.directive() {
        Some((word @ ("input" | "plain"), items)) => {
            inputs(&mut case, lines, items, word == "plain")?
        }
        Some((word @ ("timeout-error" | "runtime-error"), rest)) => {
            nothing_after(word, rest)?;
            case.kind =
                if word == "timeout-error" { Kind::TimeoutError } else { Kind::RuntimeError };
            lines.take();
            exchange(&mut case, lines, INDENT)?;
        }
        Some(("build-error", _)) => {
            case.kind = Kind::BuildError;
            (case.message, case.layout.message) = message(lines, "")?;
        }
        _ => exchange(&mut case, lines, "")?,
    }
    case.layout.body = lines.close(extent);
    if let Kind::RuntimeError = case.kind {
        error_block(&mut case, lines)?;
    }
    Ok(case)
}

fn exchange<'a>(case: &mut Case, lines: &mut Lines<'a>, indent: &str) -> Result<'a, ()> {
    let mut exchange = Exchange::new(case);
    loop {
        let (before, number) = (lines.clone(), lines.number);
        let line = match lines.line.as_bytes() {
            _ if lines.is_blank() => break,
            [b'#', ..] => break,
            _ if indent.is_empty() => lines.take(),
            _ => match lines.take_indented(indent)? {
                Some(line) => line,
                None => break,
            },
        };
        match directive(line) {
            None | Some(("quoted", _)) => exchange.line(line, number)?,
            Some(("eof", rest)) => {
                nothing_after("eof", rest)?;
                exchange.input(Atom::Eof, line, number)?;
            }
            Some((word, _)) if indent.is_empty() || word == "error" => {
                *lines = before;
                break;
            }
            Some(_) => return Err(misplaced(line)),
        }
    }
    exchange.finish_output();
    if lines.line.starts_with("    @error") && !matches!(case.kind, Kind::RuntimeError) {
        return Err(misplaced(&lines.line[INDENT.len()..]));
    }
    Ok(())
}

fn inputs<'a>(
    case: &mut Case,
    lines: &mut Lines<'a>,
    items: &'a str,
    plain: bool,
) -> Result<'a, ()> {
    case.kind = Kind::Input;
    let mut exchange = Exchange::new(case);
    exchange.items(items, plain, lines.number)?;
    lines.take();
    while let Some(line) = lines.take_indented(INDENT)? {
        let atom = match line.strip_prefix(QUOTED) {
            Some(quoted) => Atom::In(words::whole_string(quoted)?),
            None if line.trim_ascii_end() == "@eof" => Atom::Eof,
            None => exchange::item(line.trim_ascii_end(), plain)?,
        };
        exchange.input(atom, line, lines.number - 1)?;
    }
    if let Some(("eof", "")) = lines.directive() {
        let number = lines.number;
        exchange.input(Atom::Eof, lines.take(), number)?;
    }
    Ok(())
}

/// Reads the `@error` that may follow a `@runtime-error`, beside it or indented under it.
fn error_block<'a>(case: &mut Case, lines: &mut Lines<'a>) -> Result<'a, ()> {
    let mut ahead = lines.clone();
    while !ahead.is_done() && (ahead.is_blank() || ahead.line.starts_with('#')) {
        ahead.take();
    }
    let indent = if ahead.line.starts_with(INDENT) { INDENT } else { "" };
    if let Some(("error", _)) = directive(&ahead.line[indent.len()..]) {
        *lines = ahead;
        (case.message, case.layout.message) = message(lines, indent)?;
    }
    Ok(())
}

fn message<'a>(lines: &mut Lines<'a>, indent: &str) -> Result<'a, (String, Extent)> {
    let extent = lines.open();
    let (word, rest) = directive(&lines.take()[indent.len()..]).unwrap_or_default();
    nothing_after(word, rest)?;
    let mut text = lines.take_text(&format!("{indent}{INDENT}"), true)?;
    if text.ends_with('\n') {
        text.pop();
    }
    Ok((text, lines.close(extent)))
}

/// Explains an `@` line that cannot stand where it does.
fn misplaced(line: &str) -> Mistake<'_> {
    let word = directive(line).unwrap_or_default().0;
    if word == "error" {
        let help =
            "put it after `@runtime-error`; to check the stderr of another case, use `@stderr`";
        return Mistake::new(line, "`@error` does not follow a `@runtime-error`", help);
    }
    if settings::NAMES.contains(&word) {
        let help = "move it to the head of its case, or leave a blank line to start a new case";
        return Mistake::new(line, &format!("`@{word}` follows an exchange"), help);
    }
    let known = [BLOCKS, settings::NAMES, &["eof", "quoted"]].concat();
    let as_output = "if this line is output, start it with `|`";
    match suggest::nearest(word, &known) {
        Some(near) if near == word => {
            Mistake::new(line, &format!("`@{word}` cannot stand here"), as_output)
        }
        Some(near) => Mistake::new(
            line,
            &format!("unknown block `@{word}`"),
            &format!("did you mean `@{near}`?"),
        ),
        None => Mistake::new(line, &format!("unknown block `@{word}`"), as_output),
    }
}
