//! Cases that are written in Rust source, inside `iospec!`: their literals, and how to revise them.

mod literal;
mod tokens;

use std::ops::Range;

pub use literal::{bytes_of, text_of, value_of};
use literal::{indentation, literal_for};
use tokens::Token;

use super::revise::{self, Change, Edit, Revision};
use super::settings::{Contents, Setting};
use crate::exact::Form;
use crate::hash;

/// What finds an inline case again, whatever has moved in its file since it was compiled.
pub struct Identity<'a> {
    /// The case's name.
    pub name: &'a str,
    /// The [`fingerprint`] of its tokens.
    pub fingerprint: u64,
    /// The path of its module.
    pub module: &'a str,
    /// The line that it was on.
    pub line: usize,
}

/// Stands for a case's tokens from its name on, given with no spacing or comments between them.
pub fn fingerprint(bare_tokens: &str) -> u64 {
    hash::stable(bare_tokens.as_bytes())
}

/// A place where the case may be, and the modules around it in its file.
struct Candidate<'t, 'a> {
    tokens: &'t [Token<'a>],
    module: String,
}

/// The edits to clean Rust source that revise a case. `None` if the case is not there as it was
/// compiled, or cannot be told from another.
pub fn edits(source: &str, identity: &Identity, revisions: &[Revision]) -> Option<Vec<Edit>> {
    let (tokens, mut candidates) = (tokens::tokens(source), Vec::new());
    gather(&tokens, "", identity.name, &mut candidates);
    let module = format!("::{}", identity.module);
    let depth = |candidate: &Candidate| {
        module.ends_with(&candidate.module).then_some(candidate.module.len())
    };
    let deepest = candidates.iter().map(depth).max()?;
    let is_alone = candidates.len() == 1;
    candidates.retain(|candidate| {
        let mut bare = String::new();
        candidate.tokens.iter().for_each(|token| token.write_bare(&mut bare));
        (is_alone || depth(candidate) == deepest) && fingerprint(&bare) == identity.fingerprint
    });
    if candidates.len() > 1 {
        candidates.retain(|other| {
            source[..other.tokens[0].start].matches('\n').count() + 1 == identity.line
        });
    }
    let [Candidate { tokens: case, .. }] = candidates[..] else { return None };
    let mut edits = Vec::new();
    for revision in revisions {
        let run = match revision.step {
            None => &case[1..],
            Some(step) => entries(&option(&case[1].inside, "steps")?[0].inside).nth(step)?,
        };
        edits.push(edit(source, run, &revision.change)?);
    }
    Some(edits)
}

fn gather<'t, 'a>(
    tokens: &'t [Token<'a>],
    module: &str,
    name: &str,
    found: &mut Vec<Candidate<'t, 'a>>,
) {
    for (index, token) in tokens.iter().enumerate() {
        let before = |back: usize| index.checked_sub(back).map_or("", |at| tokens[at].text);
        if token.inside.is_empty() {
            continue;
        }
        if before(2) == "mod" {
            gather(&token.inside, &format!("{module}::{}", before(1)), name, found);
            continue;
        }
        gather(&token.inside, module, name, found);
        if before(1) != "!" {
            continue;
        }
        for mut entry in entries(&token.inside) {
            while let [mark, _, rest @ ..] = entry
                && mark.text == "#"
            {
                entry = rest;
            }
            if let [first, next, ..] = entry
                && first.text == name
                && (next.text == ":" || next.is_group('{'))
            {
                let own = option(&token.inside, "name").map(|own| format!("::{}", own[0].text));
                found.push(Candidate {
                    tokens: entry,
                    module: format!("{module}{}", own.unwrap_or_default()),
                });
            }
        }
    }
}

fn entries<'t, 'a>(
    tokens: &'t [Token<'a>],
) -> std::slice::Split<'t, Token<'a>, fn(&Token) -> bool> {
    tokens.split(|token| token.text == ",")
}

/// The value of `key = value`, which has at least one token.
fn option<'t, 'a>(tokens: &'t [Token<'a>], key: &str) -> Option<&'t [Token<'a>]> {
    for entry in entries(tokens) {
        if entry.len() > 2 && entry[0].text == key && entry[1].text == "=" {
            return Some(&entry[2..]);
        }
    }
    None
}

/// The value of `"name": value` in a map, or in a list that holds maps.
fn map_value<'t, 'a>(value: &'t Token<'a>, name: &str) -> Option<&'t [Token<'a>]> {
    for entry in entries(&value.inside) {
        let found = match entry {
            [key, _, value @ ..] if text_of(key.text).as_deref() == Some(name) => Some(value),
            [map] => map_value(map, name),
            _ => None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

/// One change to a run, whose tokens are its settings in braces, or its transcript, or both.
fn edit(source: &str, run: &[Token], change: &Change) -> Option<Edit> {
    let new = match change {
        Change::Setting(_, new) => new,
        Change::Block(block) => {
            let literal = run.last()?;
            let old = text_of(literal.text)?;
            let revision = [Revision { step: None, change: Change::Block(block.clone()) }];
            let kept = old.strip_suffix('\n').unwrap_or(&old);
            let mut new =
                revise::revised(if kept.trim().is_empty() { "|" } else { kept }, &revision)?;
            if kept.len() < old.len() || (new.contains('\n') && !literal.text.contains('\n')) {
                new.push('\n');
            }
            return Some((
                literal.range(),
                literal_for(&new, literal.text, margin(source, literal.start)),
            ));
        }
    };
    let settings = run.first()?;
    let old = match new {
        Setting::FileAfter(name, _) => {
            Some(map_value(&option(&settings.inside, "files_after")?[0], name)?)
        }
        _ => option(&settings.inside, new.name()),
    };
    if let Some(old) = old {
        let range: Range<usize> = old.first()?.start..old.last()?.range().end;
        let literal = old.last()?.inside.first().unwrap_or(&old[0]).text;
        return Some((range.clone(), value(new, literal, margin(source, range.start))?));
    }
    let (at, lead) = match settings.inside.last() {
        None => (settings.start + 1, ""),
        Some(last) => (last.range().end, if last.text == "," { "" } else { "," }),
    };
    let (name, last) = (new.name(), entries(&settings.inside).rfind(|entry| !entry.is_empty()));
    let margin = margin(source, last.map_or(at, |entry| entry[0].start));
    let value = value(new, "", margin)?;
    // A comment after the last setting stays on its line. One in `/* */` may go on past it.
    let line_end = source[at..settings.range().end].find('\n').map(|end| at + end);
    Some(match line_end.filter(|&end| !source[at..end].contains("/*")) {
        Some(end) => (at..end, format!("{lead}{}\n{margin}{name} = {value},", &source[at..end])),
        None => {
            (at..at, format!("{lead} {name} = {value}{}", if last.is_none() { " " } else { "" }))
        }
    })
}

fn value(setting: &Setting, old_literal: &str, margin: &str) -> Option<String> {
    let expected = match (setting, setting.contents()) {
        (Setting::Status(exit), _) => return Some(exit.to_string()),
        (_, Some(Contents::Inline(expected))) => expected,
        _ => return None,
    };
    let old_literal = if text_of(old_literal).is_some() { old_literal } else { "\"\"" };
    let literal = || literal_for(&String::from_utf8_lossy(&expected.contents), old_literal, margin);
    Some(match expected.form {
        Form::Text => literal(),
        Form::Json => format!("json({})", literal()),
        Form::Bytes => format!("b\"{}\"", expected.contents.escape_ascii()),
    })
}

/// The indentation of the line that an offset is on.
fn margin(source: &str, at: usize) -> &str {
    indentation(&source[source[..at].rfind('\n').map_or(0, |found| found + 1)..at])
}

#[cfg(test)]
mod tests {
    use super::super::syntax;
    use super::*;

    fn revised(
        source: &str,
        bare: &str,
        module: &str,
        step: Option<usize>,
        change: Change,
    ) -> Option<String> {
        let identity = Identity { name: "a", fingerprint: fingerprint(bare), module, line: 0 };
        Some(revise::apply(source, edits(source, &identity, &[Revision { step, change }])?))
    }

    fn block(text: &str) -> Change {
        Change::Block(Box::new(syntax(text, 1).ok().unwrap().cases.remove(0)))
    }

    fn stdout(text: &str) -> Change {
        Change::Setting(None, Setting::Stdout(Contents::Inline(text.into())))
    }

    #[test]
    fn twins_are_told_apart_by_their_modules() {
        let source = r#"m!{a: "x"} mod b { m!{#[c] a: "x"} m!{name = d, a: "x"} } // m!{a: "x"}"#;
        for (module, nth) in [("t", 0), ("t::b", 1), ("t::b::d", 2)] {
            let new = revised(source, "a:\"x\"", module, None, block("y")).unwrap();
            assert_eq!(
                new.find("\"y\""),
                source.match_indices("\"x\"").nth(nth).map(|found| found.0)
            );
        }
    }

    #[test]
    fn a_case_that_was_edited_is_left_alone_and_so_is_its_twin() {
        let source = r#"m!{a: "x"} mod b { m!{a: "edited"} }"#;
        assert_eq!(revised(source, "a:\"x\"", "t::b", None, block("y")), None);
    }

    #[test]
    fn a_setting_is_added_in_the_layout_of_the_others() {
        let new = revised("m!{a { b = 1 }}", "a{b=1}", "t", None, stdout("x\n"));
        assert_eq!(new.unwrap(), "m!{a { b = 1, stdout = \"x\\n\" }}");
        let new = revised("m!{a {\n  b = 1 // why\n}}", "a{b=1}", "t", None, stdout("x"));
        assert_eq!(new.unwrap(), "m!{a {\n  b = 1, // why\n  stdout = \"x\",\n}}");
        let new = revised("m!{a { b = 1, /* x\n*/ }}", "a{b=1,}", "t", None, stdout("x"));
        assert_eq!(new.unwrap(), "m!{a { b = 1, stdout = \"x\" /* x\n*/ }}");
    }

    #[test]
    fn a_step_is_found_by_its_place() {
        let source = "m!{a{steps=[\"x\",{stdout=\"x\"}]}}";
        let new = revised(source, &source[3..source.len() - 1], "t", Some(1), stdout("y"));
        assert_eq!(new.unwrap(), "m!{a{steps=[\"x\",{stdout=\"y\"}]}}");
    }
}
