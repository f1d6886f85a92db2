//! Makes up a text that a pattern matches.

use fastrand::Rng;

use super::Pattern;
use super::class::Class;
use super::syntax::Node;

const ATTEMPTS: usize = 2000;
/// The characters that all attempts together may write.
const MOST_CHARACTERS: usize = 300_000;

impl Pattern {
    /// A matching text of `shortest` to `longest` characters. It is neither empty nor starts with
    /// a dash if that can be helped, since such a text is awkward on a command line.
    pub(in crate::runspec) fn sample(
        &self,
        shortest: usize,
        longest: usize,
        seed: u64,
    ) -> Option<String> {
        let fewest = self.tree.root.width().0;
        let mut writer = Writer {
            classes: &self.tree.classes,
            rng: Rng::with_seed(seed),
            text: String::new(),
            spare: 0,
            variety: 0,
            budget: MOST_CHARACTERS,
        };
        let mut awkward = None;
        for attempt in 0..ATTEMPTS {
            // Look-arounds are met by chance, so later attempts are longer and more varied.
            let wanted =
                (shortest.max(fewest).max(1) + writer.rng.usize(..=attempt.min(40))).min(longest);
            writer.text.clear();
            writer.spare = wanted.saturating_sub(fewest);
            writer.variety = attempt % 4;
            writer.write(&self.tree.root);
            if writer.budget == 0 {
                break;
            }
            let text = &writer.text;
            if (shortest..=longest).contains(&text.chars().count()) && self.matches(text)? {
                if !text.is_empty() && !text.starts_with('-') {
                    return Some(writer.text);
                }
                awkward.get_or_insert_with(|| text.clone());
            }
        }
        awkward
    }
}

struct Writer<'a> {
    classes: &'a [Class],
    rng: Rng,
    text: String,
    /// The characters still wanted beyond the fewest that the pattern needs.
    spare: usize,
    /// From 0, for the plainest text, to 3.
    variety: usize,
    budget: usize,
}

impl Writer<'_> {
    fn write(&mut self, node: &Node) {
        match node {
            _ if self.budget == 0 => {}
            Node::One(class) => {
                self.budget -= 1;
                if let Some(character) = self.pick(&self.classes[*class]) {
                    self.text.push(character);
                }
            }
            Node::Anchor(_) | Node::Look { .. } => {}
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.write(node)),
            Node::Either(branches) => {
                let branch = &branches[self.rng.usize(..branches.len())];
                if branches.len() > 1 {
                    self.spare = self.spare.saturating_sub(branch.width().0 - node.width().0);
                }
                self.write(branch);
            }
            Node::Repeat(inner, least, most) => {
                let each = inner.width().0.max(1);
                let mut extra =
                    (self.spare / each).min(most.map_or(usize::MAX, |most| most - least));
                if self.variety > 0 && self.rng.bool() {
                    extra = self.rng.usize(..=extra);
                }
                extra = extra.min(self.budget);
                self.spare -= extra * inner.width().0;
                for _ in 0..least + extra {
                    self.budget = self.budget.saturating_sub(1);
                    self.write(inner);
                }
            }
        }
    }

    fn pick(&mut self, class: &Class) -> Option<char> {
        const ALPHABETS: [&[u8]; 4] = [
            b"abcdefghijklmnopqrstuvwxyz",
            b"123456789",
            b"ABCDEFGHIJKLMNOPQRSTUVWXYZ",
            b"_.-@!#$%&*+/:=?^~,;0",
        ];
        let first = if self.variety < 2 { 0 } else { self.rng.usize(..ALPHABETS.len()) };
        for offset in 0..ALPHABETS.len() {
            let alphabet = ALPHABETS[(first + offset) % ALPHABETS.len()];
            let start = self.rng.usize(..alphabet.len());
            let mut letters =
                alphabet[start..].iter().chain(&alphabet[..start]).map(|&it| char::from(it));
            // The last attempt of four also draws on what only the class itself names.
            if (self.variety < 3 || self.rng.u8(..4) > 0)
                && let Some(letter) = letters.find(|&letter| class.contains(letter))
            {
                return Some(letter);
            }
        }
        let named = class.ranges.iter().filter_map(|range| char::from_u32(range.0.max(1)));
        named.chain(' '..='~').chain("\té中٤\n".chars()).find(|&other| class.contains(other))
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn finds_a_text_for_patterns_that_people_write() {
        for (pattern, shortest, longest) in [
            (r"[A-Z]+-\d+", 0, 99),
            (r"[A-Z]+-\d+", 12, 12),
            (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", 0, 99),
            (r"[^@\s]+@[^@\s]+\.[a-z]{2,}", 20, 30),
            (r"^v?\d+\.\d+\.\d+(-[\w.]+)?$", 0, 99),
            (r"(?=.*\d)(?=.*[A-Z])(?=.*[a-z])(?=.*[!@#]).{8,}", 0, 99),
            (r"(?!-)[a-z-]{1,63}(?<!-)", 63, 63),
            (r"(ab)+|c{7}", 7, 7),
            ("[а-я]+[^ -~]", 0, 99),
            ("a*", 5000, 5000),
        ] {
            let compiled = Pattern::new(pattern).unwrap();
            for seed in 0..5 {
                let text = compiled.sample(shortest, longest, seed).expect(pattern);
                assert_eq!(compiled.matches(&text), Some(true), "{pattern}: {text}");
                assert!((shortest..=longest).contains(&text.chars().count()), "{pattern}: {text}");
            }
        }
    }

    #[test]
    fn gives_up_where_there_is_none() {
        assert_eq!(Pattern::new("(?=a)b").unwrap().sample(0, 9, 0), None);
        assert_eq!(Pattern::new("(ab)+").unwrap().sample(3, 3, 0), None);
    }
}
