//! Matches the name of one file or folder with `*`, `?` and `[a-z]`. (The glob crate's walk passes
//! over names that are not UTF-8 and follows links in circles, and it is slow to build for this alone.)

/// Why one part of a glob is faulty, if it is.
pub(super) fn fault(mut pattern: &str) -> Option<&'static str> {
    if pattern != "**" && pattern.contains("**") {
        return Some("`**` must stand alone between slashes");
    }
    while let Some((_, rest)) = pattern.split_once('[') {
        let Some((_, _, rest)) = class(rest) else { return Some("a `[` is not closed") };
        pattern = rest;
    }
    None
}

/// As in a shell, a wildcard passes over hidden files, such as an editor's drafts.
pub(super) fn matches(mut pattern: &str, mut name: &str) -> bool {
    if name.starts_with('.') && !pattern.starts_with('.') {
        return false;
    }
    // What follows the last `*`, and the text that it is being tried on.
    let mut attempt = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            (pattern, attempt) = (rest, Some((rest, name)));
            continue;
        }
        let Some((character, others)) = first(name) else { return pattern.is_empty() };
        (pattern, name) = match (after(pattern, character), &mut attempt) {
            (Some(rest), _) => (rest, others),
            (None, Some((rest, text))) => {
                *text = &text[text.ceil_char_boundary(1)..];
                (*rest, *text)
            }
            (None, None) => return false,
        };
    }
}

fn first(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}

/// The rest of a pattern, if its start matches this character.
fn after(pattern: &str, character: char) -> Option<&str> {
    let (mark, rest) = first(pattern)?;
    if mark != '[' {
        return (mark == '?' || mark == character).then_some(rest);
    }
    let (is_negated, mut members, rest) = class(rest)?;
    while let Some((low, more)) = first(members) {
        let high;
        (high, members) = more.strip_prefix('-').and_then(first).unwrap_or((low, more));
        if low <= character && character <= high {
            return (!is_negated).then_some(rest);
        }
    }
    is_negated.then_some(rest)
}

/// After a `[`: whether the class starts with `!`, its members, and what follows it.
fn class(text: &str) -> Option<(bool, &str, &str)> {
    let members = text.strip_prefix('!').unwrap_or(text);
    let second = members.ceil_char_boundary(1);
    let end = second + members[second..].find(']')?;
    Some((members.len() < text.len(), &members[..end], &members[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_names_match_as_with_the_glob_crate() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut text = |parts: &[&'static str]| -> String {
            (0..random.usize(1..5)).map(|_| *random.choice(parts).unwrap()).collect()
        };
        let mut matched = 0;
        for _ in 0..20_000 {
            let pattern = text(&["a", "é", "*", "*", "?", "[a-c]", "[!a]", "[]-]", "[", "-"]);
            let name = text(&["a", "b", "é", "-", "]"]);
            if pattern.contains("**") {
                assert_eq!(fault(&pattern).is_none(), pattern == "**");
                continue;
            }
            let theirs = glob::Pattern::new(&pattern);
            assert_eq!(fault(&pattern).is_none(), theirs.is_ok(), "{pattern}");
            if let Ok(theirs) = theirs {
                assert_eq!(matches(&pattern, &name), theirs.matches(&name), "{pattern} {name}");
                matched += usize::from(theirs.matches(&name));
            }
        }
        assert!(matched > 1000, "{matched}");
    }
}
