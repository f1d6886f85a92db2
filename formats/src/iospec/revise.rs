//! Rewrites the parts of a case that blessing changes, and leaves the rest as it was written.

use std::collections::HashMap;
use std::ops::Range;

use super::lines::INDENT;
use super::parse::syntax;
use super::settings::Setting;
use super::tree::{Case, Extent, Kind};
use crate::source;

/// One change to a case.
pub struct Revision {
    /// The step that it is in, if it is not at the head of the case.
    pub step: Option<usize>,
    /// What changes.
    pub change: Change,
}

/// What a [`Revision`] changes.
pub enum Change {
    /// The block becomes the kind, atoms and message of this case.
    Block(Box<Case>),
    /// The setting at this index is replaced, or with no index, one is added.
    Setting(Option<usize>, Setting),
}

/// Text to put in place of a range of bytes.
pub type Edit = (Range<usize>, String);

/// Makes edits that do not overlap. Those that insert at one place keep their order.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    // They come nearly in order, and the sort of `std` would cost more to compile than this file.
    for mut at in 1..edits.len() {
        while at > 0 && edits[at - 1].0.start > edits[at].0.start {
            edits.swap(at - 1, at);
            at -= 1;
        }
    }
    for (range, new) in &edits {
        edited.extend([&text[copied..range.start], new]);
        copied = range.end;
    }
    edited + &text[copied..]
}

/// The text of one case, revised. `None` if the text is not a case with those steps and settings.
pub fn revised(text: &str, revisions: &[Revision]) -> Option<String> {
    let whole_lines = format!("{text}\n");
    let case = syntax(&whole_lines, 1).ok()?.cases.pop()?;
    let lines = |extent: &Extent| {
        extent.bytes.start..extent.bytes.end + usize::from(!extent.bytes.is_empty())
    };
    let mut edits = Vec::new();
    for Revision { step, change } in revisions {
        let run = step.map_or(Some(&case), |step| case.steps.get(step))?;
        let body = lines(&run.layout.body);
        match change {
            Change::Setting(Some(index), new) => {
                edits.push((lines(run.layout.settings.get(*index)?), format!("{new:#}\n")));
            }
            Change::Setting(None, new) => {
                edits.push((body.start..body.start, format!("{new:#}\n")))
            }
            Change::Block(new)
                if run.kind == Kind::RuntimeError && !run.layout.message.bytes.is_empty() =>
            {
                let mut exchange = new.clone();
                exchange.message.clear();
                let exchange = exchange.block_source();
                edits.push((body.clone(), keep_spelling(&whole_lines[body], &exchange)));
                if new.message != run.message {
                    edits.push((
                        lines(&run.layout.message),
                        new.block_source().split_off(exchange.len()),
                    ));
                }
            }
            Change::Block(new) => {
                edits.push((body.clone(), keep_spelling(&whole_lines[body], &new.block_source())));
            }
        }
    }
    let mut text = apply(&whole_lines, edits);
    text.pop();
    Some(text)
}

/// `new`, with each line that means the same as one of `old` spelt as that is.
fn keep_spelling(old: &str, new: &str) -> String {
    if new.is_empty() {
        return "|\n".to_owned();
    }
    let is_block =
        |text: &str| text.starts_with("@runtime-error") || text.starts_with("@timeout-error");
    if old.starts_with('@') && !is_block(old)
        || is_block(old) != is_block(new)
        || new.contains("\n@error\n")
    {
        return new.to_owned();
    }
    let indent = if is_block(old) { INDENT } else { "" };
    let meaning =
        |line: &str| Some(syntax(line.strip_prefix(indent)?, 1).ok()?.cases.pop()?.block_source());
    let lines: Vec<&str> = old.split('\n').collect();
    let mut spellings: HashMap<String, usize> = HashMap::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some(meaning) = meaning(line) {
            spellings.insert(meaning, index);
        }
    }
    let mut kept = String::new();
    for line in new.split_terminator('\n') {
        // The `|` of an indented first line is what keeps its indentation.
        let is_fixed = kept.is_empty() && line.starts_with('|');
        let spelling =
            meaning(line).and_then(|meaning| spellings.get(&meaning)).filter(|_| !is_fixed);
        kept.extend([spelling.map_or(line, |&index| lines[index]), "\n"]);
    }
    kept
}

/// Pads edits that each replace a whole case of `file`, in order, so that no new text runs into a
/// neighbour. `@input` blocks need no blank line between them, but the transcripts that they become do.
pub fn kept_apart(file: &str, mut edits: Vec<Edit>) -> Vec<Edit> {
    let mut padded_up_to = None;
    for (range, new) in &mut edits {
        let above = file[..range.start].rsplit('\n').nth(1).unwrap_or_default();
        let mut below = file[range.end..].split('\n').skip(1).peekable();
        let ends_indented = new.rsplit('\n').next().is_some_and(|line| line.starts_with(INDENT));
        let is_text = |line: &&str| !line.trim_ascii().is_empty();
        if is_text(&above) && !new.starts_with('#') && padded_up_to != Some(range.start) {
            new.insert(0, '\n');
        }
        if below.peek().is_some_and(|line| is_text(line) && !line.starts_with('#')) {
            new.push('\n');
            padded_up_to = Some(range.end + 1);
        } else if ends_indented && below.find(is_text).is_some_and(|line| line.starts_with(INDENT))
        {
            // A block of text goes on past blank lines, but not past a comment.
            new.push_str("\n#");
        }
    }
    edits
}

/// Where in a clean file a case has exactly this text: of several, the nearest to `line`.
pub fn find_case(file: &str, text: &str, line: usize) -> Option<Range<usize>> {
    let is_case = |range: &Range<usize>| {
        // Only the neighbourhood is parsed, so that blessing every case of a file stays quick.
        let is_boundary = |at: &usize| {
            let next =
                file[at + 2..].split('\n').find(|line| !line.starts_with('#')).unwrap_or_default();
            !(next.is_empty() || next.starts_with([' ', '\t']) || next.starts_with("@error"))
        };
        let start = file[..range.start]
            .rmatch_indices("\n\n")
            .map(|found| found.0)
            .find(is_boundary)
            .map_or(0, |at| at + 2);
        let end = file[range.end..]
            .match_indices("\n\n")
            .map(|found| range.end + found.0)
            .find(is_boundary);
        let parsed = syntax(&file[start..end.unwrap_or(file.len())], 1);
        let wanted = range.start - start..range.end - start;
        parsed.is_ok_and(|spec| spec.cases.iter().any(|case| case.layout.whole.bytes == wanted))
    };
    let mut found = Vec::new();
    for (start, _) in file.match_indices(text) {
        let range = start..start + text.len();
        if (start == 0 || file[..start].ends_with('\n')) && is_case(&range) {
            found.push(range);
        }
    }
    if found.len() < 2 {
        return found.pop();
    }
    let wanted = source::Source::new("", file).offset_of_line(line);
    found.into_iter().min_by_key(|range| range.start.abs_diff(wanted))
}

/// Makes edits, which are to the clean text of a file, in the file as it was saved: its byte-order
/// mark and line ends stay, and new lines end as its first does.
pub fn apply_to_saved(saved: &str, edits: Vec<Edit>) -> String {
    let mark = saved.len() - saved.strip_prefix('\u{feff}').unwrap_or(saved).len();
    // The clean offset of each line break that has lost its CR.
    let mut shortened = Vec::new();
    if saved.contains('\r') {
        for (at, _) in saved.match_indices("\r\n") {
            shortened.push(at - mark - shortened.len());
        }
    }
    let offset = |clean: usize| mark + clean + shortened.partition_point(|&at| at < clean);
    let crlf = source::has_crlf(saved.as_bytes());
    let mut saved_edits = Vec::new();
    for (range, new) in edits {
        saved_edits
            .push((offset(range.start)..offset(range.end), source::with_line_ends(&new, crlf)));
    }
    apply(saved, saved_edits)
}

#[cfg(test)]
mod tests {
    use super::super::Contents;
    use super::*;

    fn block(text: &str) -> Change {
        Change::Block(Box::new(syntax(text, 1).ok().unwrap().cases.remove(0)))
    }

    fn with(text: &str, step: Option<usize>, change: Change) -> String {
        revised(text, &[Revision { step, change }]).unwrap()
    }

    #[test]
    fn lines_that_did_not_change_keep_their_spelling() {
        let old = "#comment\n@args  'a'\n|Name: <x>  \nold";
        assert_eq!(
            with(old, None, block("Name: <x>\nnew")),
            "#comment\n@args  'a'\n|Name: <x>  \nnew"
        );
    }

    #[test]
    fn an_error_block_keeps_what_lies_between_its_parts() {
        let old = "@runtime-error\n    |a\n\n# why\n@error\n    old";
        let new = block("@runtime-error\n    a\n@error\n    new");
        assert_eq!(with(old, None, new), "@runtime-error\n    |a\n\n# why\n@error\n    new");
    }

    #[test]
    fn a_setting_is_added_to_its_step() {
        let stdout = Change::Setting(None, Setting::Stdout(Contents::Inline("a\n".into())));
        assert_eq!(
            with("@step\n@args a\n@step\nb", Some(0), stdout),
            "@step\n@args a\n@stdout\n    a\n@step\nb"
        );
    }

    #[test]
    fn a_revised_case_stays_apart_from_its_neighbours() {
        let with = |file, edits: &[(Range<usize>, &str)]| {
            let edits = edits.iter().map(|(range, new)| (range.clone(), (*new).into())).collect();
            apply(file, kept_apart(file, edits))
        };
        let file = "x\n@input a\n@input b\n# y\ny";
        assert_eq!(with(file, &[(2..10, "<a>"), (11..19, "<b>")]), "x\n\n<a>\n\n<b>\n# y\ny");
        let blessed = with("@args\n\n    y\n", &[(0..5, "@stdout\n    x")]);
        assert_eq!(syntax(&blessed, 1).ok().unwrap().cases.len(), 2, "{blessed}");
    }

    #[test]
    fn only_a_whole_case_is_found() {
        let file = "# other\nhi\n\nhi\nthere\n\nhi\n";
        assert_eq!(find_case(file, "hi", 1), Some(22..24));
        assert_eq!(find_case(file, "there", 1), None);
        assert_eq!(find_case("hi\n\nhi\n", "hi", 3), Some(4..6));
    }

    #[test]
    fn a_saved_file_keeps_its_mark_and_line_ends() {
        let edits = vec![(4..5, "z".into()), (2..3, "x\ny".into())];
        assert_eq!(apply_to_saved("\u{feff}a\r\nb\r\nc\nd", edits), "\u{feff}a\r\nx\r\ny\r\nz\nd");
    }
}
