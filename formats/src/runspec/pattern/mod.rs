//! Python's regular expressions, matched as `re.fullmatch` would or else refused.
//!
//! The regex crates read several constructs otherwise than Python does (`$`, `\w`, `{,n}`, `[[]`),
//! have no look-around, and would double the time of a cold build.

mod class;
mod machine;
#[cfg(feature = "testing")]
mod sample;
mod syntax;
pub(super) mod unicode;

use std::fmt;

/// The `pattern` of an arg. It displays as it was written.
pub struct Pattern {
    text: String,
    tree: syntax::Tree,
    machine: machine::Machine,
}

impl Pattern {
    pub(super) fn new(text: &str) -> Result<Self, String> {
        let tree = syntax::parse(text)?;
        Ok(Self { text: text.to_owned(), machine: machine::Machine::compile(&tree)?, tree })
    }

    /// Whether the whole text matches, in time linear in its length; or `None` if that would take
    /// more than the limit of steps.
    pub fn matches(&self, text: &str) -> Option<bool> {
        self.machine.matches(&self.tree.classes, text)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn matches_as_python_does() {
        for (pattern, matching, other) in [
            ("a|ab", "ab", "abc"),
            ("a$", "a", "a\n"),
            (r"a$\n", "a\n", "a"),
            (r"\d+", "٤2", "²"),
            (r"(?a)\d", "4", "٤"),
            (r"\w+", "é²_", "कि"),
            (r"\s", "\x1c", "\u{200b}"),
            ("a{,2}b{x}", "b{x}", "aaab{x}"),
            ("[]a[-]+", "][-a", "b"),
            ("(?i)k[r-t]", "\u{212a}ſ", "kx"),
            ("(?i:a)b", "Ab", "AB"),
            ("(?x) a \\  [ ] # note", "a  ", "a"),
            (r"(?=.*\d)(?!.*x).{3}", "a1b", "a1x"),
            (r".+(?<!\.)", "a.b", "ab."),
            (r"\101\x42\u0043\0", "ABC\0", "ABC0"),
            (r"a\b.\B.", "a--", "a-b"),
            ("(a*)*(?:)+", "aa", "b"),
        ] {
            let compiled = Pattern::new(pattern).unwrap();
            assert_eq!(compiled.matches(matching), Some(true), "{pattern} on {matching:?}");
            assert_eq!(compiled.matches(other), Some(false), "{pattern} on {other:?}");
        }
    }

    #[test]
    fn refuses_what_python_refuses_and_what_it_cannot_run_alike() {
        let deep = "(".repeat(100_000);
        for (pattern, cause) in [
            ("(", "not closed"),
            ("a)", "no `(`"),
            ("a**", "nothing to repeat"),
            ("[z-a]", "range"),
            (r"\p{L}", "no escape"),
            ("a(?i)", "at the start"),
            ("(?<=a+)b", "fixed"),
            ("(?P<a>x)(?P<a>y)", "name"),
            (r"(a)\1", "back-reference"),
            ("a++", "possessive"),
            ("(?>a)", "atomic"),
            ("(?i)é", "outside ASCII"),
            ("((a{999}){999}){999}", "limit"),
            ("(((){9999}){9999}){9999}", "limit"),
            (&deep, "limit"),
        ] {
            let error = Pattern::new(pattern).err().unwrap();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_pattern_that_makes_python_backtrack_for_ever_is_decided() {
        assert_eq!(Pattern::new("(a+)+b").unwrap().matches(&"a".repeat(10_000)), Some(false));
    }
}
