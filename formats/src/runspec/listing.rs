//! Whether a program's help, in whatever layout, lists what its spec declares.

use super::marks;
use super::model::{Arg, Command, Kind};

/// A line that is indented further continues a description, even if it starts with a dash.
const DEEPEST_ENTRY: usize = 8;

/// What `command` itself declares and `help` does not list.
pub fn unlisted(command: &Command, help: &str) -> Vec<String> {
    let help = &without_styles(help);
    let mut missing = Vec::new();
    for child in &command.commands {
        if !marks::has(&child.marks, marks::HIDDEN) && !lists(help, child.name(), is_entry) {
            missing.push(format!("the command `{}`", child.name()));
        }
    }
    for arg in &command.args {
        let marked = |mark| marks::has(&arg.marks, mark);
        // Neither a password nor the rest is typed by name.
        if !command.declares(arg)
            || marked(marks::HIDDEN)
            || marked(marks::ABSENT)
            || matches!(arg.kind, Kind::Password | Kind::Rest)
        {
            continue;
        }
        let mut lacks = |what: String| missing.push(what);
        if arg.position.is_some() {
            if !marked(marks::SHOWN_AS) && !lists_positional(help, &arg.name) {
                lacks(format!("the positional `{}`", arg.name));
            }
        } else if !(marked(marks::SHORT_ONLY)
            || lists(help, &arg.long, is_entry)
            || lists(help, &arg.snake_long, is_entry))
        {
            lacks(format!("`{}`", arg.long));
            continue;
        }
        if let Some(short) = &arg.short
            && !lists(help, short, is_entry)
        {
            lacks(format!("`{short}`, the short of `{}`", arg.long));
        }
        if arg.options.is_empty() || marked(marks::HIDDEN_OPTIONS) {
            continue;
        }
        let about_it = about(help, arg);
        for option in &arg.options {
            if !lists(&about_it, option, |_| true) {
                lacks(format!("the option `{option}` of `{}`", arg.long));
            }
        }
    }
    missing
}

/// Whether the command declares anything that help must list.
pub fn expects_entries(command: &Command) -> bool {
    !unlisted(command, "").is_empty()
}

/// Whether a text has a name as a word, in any case and with `-` or `_`.
pub fn mentions(text: &str, name: &str) -> bool {
    lists_loosely(&without_styles(text), name, |_| true)
}

fn lists_loosely(text: &str, name: &str, accepts: fn(&str) -> bool) -> bool {
    let words = plain(text).replace("__", " ").replace(" _", " ");
    lists(&words, plain(name).trim_start_matches('_'), accepts)
}

fn lists_positional(help: &str, name: &str) -> bool {
    lists_loosely(help, name, is_entry)
        || lines(help).any(|(line, in_usage)| in_usage && mentions(line, name))
}

/// The part of the help that may list an arg's options: all but the entries of other args, and but
/// the usage if the arg has an entry.
fn about(help: &str, arg: &Arg) -> String {
    let spellings = [Some(&arg.long), Some(&arg.snake_long), arg.short.as_ref()];
    let (mut text, mut usage, mut has_entry) = (String::new(), String::new(), false);
    // The indent of the entry that a line belongs to, and whether that entry is this arg's.
    let mut entry: Option<(usize, bool)> = None;
    for (line, in_usage) in lines(help).filter(|(line, _)| !line.trim().is_empty()) {
        let body = line.trim_start();
        let indent = line.len() - body.len();
        if (1..=DEEPEST_ENTRY).contains(&indent) && is_dashed(body) {
            let is_own = spellings.iter().flatten().any(|it| lists(line, it, is_entry));
            (entry, has_entry) = (Some((indent, is_own)), has_entry || is_own);
        } else {
            entry = entry.filter(|entry| indent > entry.0);
        }
        match entry {
            Some((_, false)) => {}
            None if in_usage => usage.extend([line, "\n"]),
            _ => text.extend([line, "\n"]),
        }
    }
    if has_entry { text } else { text + &usage }
}

/// Whether a line starts with a long or a short, and not with the bullet of a list.
fn is_dashed(line: &str) -> bool {
    line.strip_prefix('-').is_some_and(|rest| !rest.starts_with(' '))
}

/// Each line, and whether it is a part of the usage.
fn lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.lines().scan(false, |in_usage, line| {
        *in_usage = is_usage(line) || (*in_usage && line.starts_with(' '));
        Some((line, *in_usage))
    })
}

/// Whether an error message names something outside its usage lines, which name everything.
pub(super) fn complains_of(output: &str, name: &str) -> bool {
    lines(&without_styles(output)).any(|(line, in_usage)| !in_usage && mentions(line, name))
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace('-', "_")
}

fn is_usage(line: &str) -> bool {
    line.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("usage"))
}

/// Whether `word` stands whole in the help, on a line whose start up to it is accepted.
fn lists(help: &str, word: &str, accepts: fn(&str) -> bool) -> bool {
    let is_part = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    word.is_empty()
        || help.match_indices(word).any(|(at, _)| {
            let (before, after) = (&help[..at], &help[at + word.len()..]);
            !before.ends_with(is_part)
                && !after.starts_with(is_part)
                && accepts(&before[before.rfind('\n').map_or(0, |at| at + 1)..])
        })
}

/// Whether what follows this start of a line is listed there, and not just mentioned in the
/// description of something else.
fn is_entry(before: &str) -> bool {
    let before = before.trim_start();
    if is_usage(before) {
        return true;
    }
    // A description is set off from its entry by a gap; an entry's own spellings are not.
    let in_description = match before.rfind("  ").or(before.rfind('\t')) {
        Some(gap) => {
            let entry = before[..gap].trim_end();
            !(entry.ends_with([',', ':']) || (entry.len() == 2 && before.trim_end() == entry))
        }
        None => false,
    };
    // One word before it is the program's name or the short; more are a sentence.
    let is_word = |word: &str| word.chars().all(char::is_alphabetic);
    let mut words = before.split_whitespace().rev();
    let in_sentence = before.ends_with(' ')
        && words.next().is_some_and(is_word)
        && words.next().is_some_and(is_word);
    !in_description && !in_sentence
}

/// Drops the colour codes of a program that writes them even to a pipe.
fn without_styles(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece.find(|last: char| last.is_ascii_alphabetic());
        plain.push_str(&piece[end.map_or(0, |at| at + 1)..]);
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_entries_in_the_usual_layouts() {
        for (help, word) in [
            ("Options:\n  -r, --region <REGION>  Where", "--region"),
            ("  -r REGION, --region REGION\n", "--region"),
            ("  -r  --region   Where", "--region"),
            ("usage: app [-h]\n           [--region R] [--zone Z]", "--zone"),
            ("Usage: app get --region R", "--region"),
            ("  {create,delete}\n", "delete"),
            ("Commands: create, delete", "delete"),
            ("  app delete NAME", "delete"),
            ("  \x1b[1m--region\x1b[0m=R", "--region"),
        ] {
            assert!(lists(&without_styles(help), word, is_entry), "{help}");
        }
    }

    #[test]
    fn a_longer_name_or_a_mention_is_no_entry() {
        for (help, word) in [
            ("  --region-id <ID>", "--region"),
            ("  --raw", "-r"),
            ("  --fields <F>  Restrict fields; implies --raw", "--raw"),
            ("  purge   delete everything", "delete"),
            ("Lets you create and delete items", "delete"),
        ] {
            assert!(!lists(help, word, is_entry), "{help}");
        }
    }
}
