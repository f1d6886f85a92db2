//! The predicate of `@cfg`. In a macro the compiler decides it; elsewhere, only what concerns the
//! system is known.

use std::env::consts;

const DEEPEST: usize = 16;

pub(super) fn is_well_formed(predicate: &str) -> bool {
    let mut rest = predicate;
    take(&mut rest, 0).is_some() && rest.is_empty()
}

/// Whether a predicate holds on this system, if that can be known without a compiler.
pub fn holds(mut predicate: &str) -> Option<bool> {
    take(&mut predicate, 0)?
}

/// Takes one predicate and gives its value; `None` if it is malformed.
fn take(text: &mut &str, depth: usize) -> Option<Option<bool>> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let name = &text[..end];
    *text = text[end..].trim_ascii_start();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || depth > DEEPEST {
        return None;
    }
    if skip(text, '=') {
        let (value, rest) = text.strip_prefix('"')?.split_once('"')?;
        *text = rest.trim_ascii_start();
        let known = match name {
            "target_os" => Some(consts::OS),
            "target_family" => Some(consts::FAMILY),
            "target_arch" => Some(consts::ARCH),
            _ => None,
        };
        return (!value.contains(['\\', '\r'])).then_some(known.map(|known| known == value));
    }
    if !skip(text, '(') {
        return Some(matches!(name, "unix" | "windows").then_some(name == consts::FAMILY));
    }
    let (mut count, mut true_count, mut unknown) = (0, 0, 0);
    while !skip(text, ')') {
        let value = take(text, depth + 1)?;
        count += 1;
        true_count += usize::from(value == Some(true));
        unknown += usize::from(value.is_none());
        if !skip(text, ',') && !text.starts_with(')') {
            return None;
        }
    }
    let (value, is_known) = match name {
        "not" if count == 1 => (true_count == 0, false),
        "any" => (true_count > 0, true_count > 0),
        "all" => (true_count == count, true_count + unknown < count),
        _ => return None,
    };
    Some((is_known || unknown == 0).then_some(value))
}

fn skip(text: &mut &str, character: char) -> bool {
    text.strip_prefix(character).map(|rest| *text = rest.trim_ascii_start()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_concerns_the_system_is_known() {
        assert_eq!(holds("any(unix, windows)"), Some(true));
        assert_eq!(holds("all(not(any(unix, windows)), feature = \"x\")"), Some(false));
        assert_eq!(holds("not(feature = \"x\")"), None);
    }

    #[test]
    fn only_a_predicate_is_well_formed() {
        for wrong in ["", "unix)] fn main() {} #[cfg(unix", "not(a, b)", "a b", "a = b", "f(a)"] {
            assert!(!is_well_formed(wrong), "{wrong}");
        }
    }
}
