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
            let distance = self::distance(&given, &name.to_lowercase());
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

/// The fewest characters to add, drop, change or swap with a neighbour, to make one name the other.
/// (strsim would add a fiftieth to a cold build.)
pub(crate) fn distance(left: &str, right: &str) -> usize {
    let [left, right] = [left, right].map(|name| name.chars().collect::<Vec<char>>());
    let width = right.len() + 1;
    let mut table = vec![0; (left.len() + 1) * width];
    for at in 0..table.len() {
        let (i, j) = (at / width, at % width);
        table[at] = i + j;
        if i > 0 && j > 0 {
            let changed = table[at - width - 1] + usize::from(left[i - 1] != right[j - 1]);
            table[at] = changed.min(table[at - 1] + 1).min(table[at - width] + 1);
        }
        if i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1] {
            table[at] = table[at].min(table[at - 2 * width - 2] + 1);
        }
    }
    table[table.len() - 1]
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
    fn each_kind_of_slip_counts_once() {
        let distances =
            ["path", "pat", "paths", "päth", "paht", "apht", ""].map(|it| distance(it, "path"));
        assert_eq!(distances, [0, 1, 1, 1, 1, 2, 4]);
    }

    #[test]
    fn an_unrelated_word_gets_the_list() {
        assert_eq!(advice("zebra", &["bin", "file"]), "choose from `bin`, `file`");
    }
}
