//! Draws where two texts part. Only a screenful is drawn, so only a window past the first
//! difference is aligned, and the cost is linear whatever the texts are.

use std::fmt::Write;

use crate::visible;

const CONTEXT_LINES: usize = 2;
const SHOWN_LINES: usize = 14;
/// How far to look for the texts to agree again.
const LOOK_AHEAD: usize = 60;

pub(super) fn write(out: &mut String, expected: &str, actual: &str) {
    let (left, right) = (expected.trim_end_matches('\n'), actual.trim_end_matches('\n'));
    if left.contains('\n') || right.contains('\n') {
        write_lines(out, expected, actual);
    } else if expected.len() - left.len() == actual.len() - right.len() || left != right {
        write_pair(out, left, right);
    } else {
        write_pair(out, expected, actual);
    }
}

fn write_pair(out: &mut String, expected: &str, actual: &str) {
    let focus = common_characters(expected, actual);
    let or_nothing =
        |(shown, _): (String, usize)| if shown.is_empty() { "(nothing)".to_owned() } else { shown };
    let (shown, column) = visible::around(actual, focus);
    let _ = write!(out, "\nexpected: {}", or_nothing(visible::around(expected, focus)));
    let _ = write!(out, "\n  actual: {}", or_nothing((shown, column)));
    if focus > 0 {
        let _ = write!(out, "\n{:1$}^", "", 10 + column);
    }
}

fn common_characters(left: &str, right: &str) -> usize {
    left[..common_prefix(left, right)].chars().count()
}

fn common_prefix(left: &str, right: &str) -> usize {
    left.floor_char_boundary(common_bytes(left.as_bytes(), right.as_bytes()))
}

/// How many bytes at the start are the same.
pub(crate) fn common_bytes(a: &[u8], b: &[u8]) -> usize {
    let mut at = 0;
    // Whole blocks compare at full speed in a debug build too.
    for step in [4096, 1] {
        while at + step <= a.len().min(b.len()) && a[at..at + step] == b[at..at + step] {
            at += step;
        }
    }
    at
}

fn write_lines(out: &mut String, expected: &str, actual: &str) {
    let mut start = common_prefix(expected, actual);
    for _ in 0..=CONTEXT_LINES {
        start = expected[..start].rfind('\n').unwrap_or(0);
    }
    start += usize::from(start > 0);
    let skipped = expected[..start].matches('\n').count();
    let mut left: &[&str] = &window(&expected[start..]);
    let mut right: &[&str] = &window(&actual[start..]);

    out.push_str("\ndifference (- expected, + actual)");
    let _ =
        if skipped > 0 { write!(out, ", from line {}:", skipped + 1) } else { write!(out, ":") };
    let mut room = SHOWN_LINES;
    let mut agreeing = 0;
    while !(left.is_empty() && right.is_empty()) {
        if room == 0 {
            out.push_str("\n   …");
            return;
        }
        let (removed, added) = distance_to_agreement(left, right);
        if removed + added == 0 {
            agreeing += 1;
            if agreeing <= CONTEXT_LINES + 1 {
                write_line(out, ' ', if agreeing > CONTEXT_LINES { "…\n" } else { left[0] }, 0);
                room -= 1;
            }
            (left, right) = (&left[1..], &right[1..]);
            continue;
        }
        agreeing = 0;
        let focus = common_characters(left.first().unwrap_or(&""), right.first().unwrap_or(&""));
        // Each side gets half of the room, so that a long one cannot hide the other.
        let share = room.div_ceil(2);
        for (sign, lines) in [('-', &left[..removed]), ('+', &right[..added])] {
            for (index, line) in lines.iter().take(share).enumerate() {
                write_line(out, sign, line, if index == 0 { focus } else { 0 });
                room = room.saturating_sub(1);
            }
            if lines.len() > share {
                write_line(out, sign, "…\n", 0);
            }
        }
        (left, right) = (&left[removed..], &right[added..]);
    }
}

fn window(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').take(LOOK_AHEAD).collect()
}

/// The fewest lines to drop from each side for the next two to be equal.
fn distance_to_agreement(left: &[&str], right: &[&str]) -> (usize, usize) {
    for total in 0..left.len() + right.len() {
        for removed in 0..=total {
            if left.get(removed).is_some_and(|line| right.get(total - removed) == Some(line)) {
                return (removed, total - removed);
            }
        }
    }
    (left.len(), right.len())
}

fn write_line(out: &mut String, sign: char, line: &str, focus: usize) {
    let (text, ending) = match line.strip_suffix('\n') {
        Some(text) => (text, ""),
        None if sign == ' ' => (line, ""),
        None => (line, "  (no line break)"),
    };
    let _ = write!(out, "\n {sign} | {}{ending}", visible::around(text, focus).0);
}

#[cfg(test)]
mod tests {
    fn drawn(expected: &str, actual: &str) -> String {
        let mut out = String::new();
        super::write(&mut out, expected, actual);
        out
    }

    #[test]
    fn a_change_deep_in_a_text_is_shown_with_its_line_number() {
        let text = |word: &str| format!("{}a\nb\n{word}\nc\nd\ne\nf\n", "same\n".repeat(500));
        assert_eq!(
            drawn(&text("old"), &text("new")),
            "\ndifference (- expected, + actual), from line 501:\n   | a\n   | b\n - | old\n + | new\n   | c\n   | d\n   | …"
        );
    }

    #[test]
    fn a_missing_final_line_break_is_visible() {
        assert_eq!(drawn("a\n", "a"), "\nexpected: a\\n\n  actual: a\n           ^");
        assert!(drawn("a\nb\n", "a\nb").ends_with(" - | b\n + | b  (no line break)"));
    }

    #[test]
    fn an_empty_side_is_named() {
        assert_eq!(drawn("", "x\n"), "\nexpected: (nothing)\n  actual: x");
    }
}
