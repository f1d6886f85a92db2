//! Patterns in which one marker stands for any text, and nothing else is special.

/// Whether `name` matches `glob`, in which `*` is any text.
pub fn matches_glob(glob: &str, name: &str) -> bool {
    fillings(glob, "*", name).is_some()
}

/// The text that stands in place of each `marker` of `pattern`, if `text` matches.
pub(super) fn fillings<'a>(pattern: &str, marker: &str, text: &'a str) -> Option<Vec<&'a str>> {
    let Some((first, pattern)) = pattern.split_once(marker) else {
        return (pattern == text).then(Vec::new);
    };
    let mut parts: Vec<&str> = pattern.split(marker).collect();
    let mut rest = text.strip_prefix(first)?.strip_suffix(parts.pop()?)?;
    let mut fillings = Vec::new();
    for part in parts {
        let (filling, after) = rest.split_once(part)?;
        fillings.push(filling);
        rest = after;
    }
    fillings.push(rest);
    Some(fillings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_star_is_special() {
        assert!(matches_glob("http.*", "http.") && matches_glob("*.g*t", "a.b.get"));
        assert!(matches_glob("a?[b]", "a?[b]") && !matches_glob("a?", "ab"));
        assert!(!matches_glob("ab*ba", "aba") && !matches_glob("http", "http.get"));
    }

    #[test]
    fn each_marker_gives_its_text() {
        assert_eq!(fillings("/a/_/b/_", "_", "/a/1/b/22"), Some(vec!["1", "22"]));
    }
}
