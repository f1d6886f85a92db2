//! Advice for a misspelt name.

use crate::visible;

const MOST_LISTED: usize = 20;

/// The known name that `given` most likely meant.
pub fn nearest<'a>(given: &str, known: &[&'a str]) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    if given.len() > 200 {
        return None;
    }
    let given = given.to_lowercase();
    let mut best = None;
    let mut limit = given.len().max(3) / 3 + 1;
    for &name in known {
        if name.len().abs_diff(given.len()) < limit {
            let distance = strsim::osa_distance(&given, &name.to_lowercase());
            if distance < limit {
                (best, limit) = (Some(name), distance);
            }
        }
    }
    // A unit is easily left out: `timeout` for `timeout_ms`.
    let is_longer =
        |name: &&str| name.strip_prefix(&given).is_some_and(|rest| rest.starts_with('_'));
    best.or_else(|| known.iter().copied().find(is_longer))
}

/// "did you mean …?" if a known name is near `given`, or else the known names.
pub fn advice(given: &str, known: &[&str]) -> String {
    match nearest(given, known) {
        Some(name) => format!("did you mean `{}`?", visible::inline(name)),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => format!("choose from {}", list(known)),
    }
}

/// Names in backticks, with commas between; a long list is cut.
pub fn list(names: &[&str]) -> String {
    let shown = &names[..names.len().min(MOST_LISTED)];
    let list = format!("`{}`", visible::inline(&shown.join("`, `")));
    match names.len() - shown.len() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_finds_its_name() {
        assert_eq!(advice("tiemout_ms", &["bin", "timeout_ms"]), "did you mean `timeout_ms`?");
    }

    #[test]
    fn an_unrelated_word_gets_the_list() {
        assert_eq!(advice("zebra", &["bin", "file"]), "choose from `bin`, `file`");
    }
}
