//! The four levels of conformance.

use std::collections::HashMap;

use super::{Entry, is_under};
use crate::outcome::Outcome;
use crate::report::{CaseResult, Level};

const NAMES: [&str; 4] = ["Parse", "Validate", "Query", "Full"];

/// The lowest level that a directory belongs to.
pub(super) fn lowest(suite: &str) -> usize {
    for (directory, level) in
        [("syntax/valid", 1), ("syntax/invalid", 1), ("validation", 2), ("bql", 3)]
    {
        if is_under(suite, directory) {
            return level;
        }
    }
    4
}

/// Each directory of a manifest, with the number of its cases that the suite does not skip. Levels
/// are measured against this, so cases that are filtered out or declined cannot earn one.
#[derive(Clone, Default)]
pub struct Census(pub Vec<(String, usize)>);

impl Census {
    pub(super) fn of(entries: &[Entry]) -> Self {
        let mut sizes: Vec<(String, usize)> = Vec::new();
        for entry in entries {
            match sizes.last_mut() {
                _ if entry.skip.is_some() => {}
                Some((suite, size)) if *suite == entry.suite => *size += 1,
                _ => sizes.push((entry.suite.clone(), 1)),
            }
        }
        Self(sizes)
    }

    /// Level 1 needs all of its cases, and each further directory 95% of its own. A level that
    /// this suite has nothing for is left out, and without level 1 there are none.
    pub fn levels(&self, results: &[CaseResult]) -> Vec<Level> {
        let mut passes: HashMap<&str, usize> = HashMap::new();
        for result in results {
            if matches!(result.outcome, Outcome::Pass) {
                let so_far = passes.get(result.suite.as_str()).copied().unwrap_or(0);
                passes.insert(&result.suite, so_far + 1);
            }
        }
        let mut levels = Vec::new();
        let (mut passed, mut total, mut reached) = (0, 0, true);
        for number in 1..=NAMES.len() {
            let before = total;
            for (suite, size) in &self.0 {
                if lowest(suite) == number {
                    let here = passes.get(suite.as_str()).copied().unwrap_or(0);
                    reached &= here * 100 >= size * if number == 1 { 100 } else { 95 };
                    (passed, total) = (passed + here, total + size);
                }
            }
            if total == 0 {
                break;
            }
            if total > before || number == NAMES.len() {
                levels.push(Level { number, name: NAMES[number - 1], passed, total, reached });
            }
        }
        levels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each directory has 20 cases, of which the given number passed.
    fn reached(directories: &[(&str, usize)]) -> Vec<(usize, bool)> {
        let census = Census(directories.iter().map(|each| (each.0.to_owned(), 20)).collect());
        let passes = |&(suite, count)| vec![CaseResult::new(suite, "id", Outcome::Pass); count];
        let results: Vec<_> = directories.iter().flat_map(passes).collect();
        census.levels(&results).iter().map(|level| (level.number, level.reached)).collect()
    }

    #[test]
    fn the_first_level_needs_every_case_and_the_others_need_the_first() {
        assert_eq!(
            reached(&[("syntax/valid", 19), ("bql", 20)]),
            [(1, false), (3, false), (4, false)]
        );
    }

    #[test]
    fn each_further_directory_needs_95_percent_of_its_own() {
        let directories = [("syntax/valid", 20), ("validation", 19), ("a", 20), ("b", 18)];
        assert_eq!(reached(&directories), [(1, true), (2, true), (4, false)]);
    }

    #[test]
    fn a_suite_without_syntax_cases_has_no_levels() {
        assert_eq!(reached(&[("a-to-b", 20)]), []);
    }
}
