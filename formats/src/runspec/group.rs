//! Rules on which args may be given together.

use super::document::At;

/// A table under `groups`. It may set several rules.
#[derive(Default)]
pub struct Group {
    /// Its key.
    pub name: String,
    /// The args that the next three rules are about.
    pub members: Vec<String>,
    /// No two members may be given: `exclusive` or `exactly-one`.
    pub at_most_one: bool,
    /// All members must be given, or none: `inclusive`.
    pub all_or_none: bool,
    /// A member must be given: `at-least-one` or `exactly-one`.
    pub at_least_one: bool,
    /// The arg of `if`.
    pub condition: Option<String>,
    /// What must be given when that one is.
    pub requires: Vec<String>,
    /// The length of the path of the command that declares it.
    pub depth: usize,
    /// Where it is declared.
    pub at: At,
}

/// How a group's rule is broken.
pub enum Breach<'a> {
    /// These two were given, and exclude each other.
    Conflict(&'a str, &'a str),
    /// The first was given without these, which it needs.
    Lacking(&'a str, Vec<&'a str>),
    /// No member was given.
    NoneGiven,
}

impl Group {
    /// Every arg that the group names.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.members.iter().chain(&self.condition).chain(&self.requires)
    }

    /// The first rule that is broken when just the args for which `is_given` holds are given.
    pub fn breach(&self, is_given: &dyn Fn(&str) -> bool) -> Option<Breach<'_>> {
        let (given, absent) = partition(&self.members, is_given);
        match given[..] {
            [first, second, ..] if self.at_most_one => {
                return Some(Breach::Conflict(first, second));
            }
            [first, ..] if self.all_or_none && !absent.is_empty() => {
                return Some(Breach::Lacking(first, absent));
            }
            [] if self.at_least_one => return Some(Breach::NoneGiven),
            _ => {}
        }
        let condition = self.condition.as_deref()?;
        let absent = partition(&self.requires, is_given).1;
        (is_given(condition) && !absent.is_empty()).then_some(Breach::Lacking(condition, absent))
    }

    /// The rules in words.
    pub(super) fn describe(&self) -> String {
        let mut rules = Vec::new();
        let members = flags(&self.members);
        match (self.at_most_one, self.at_least_one) {
            (true, true) => rules.push(format!("give exactly one of {members}")),
            (true, false) => rules.push(format!("give at most one of {members}")),
            (false, true) => rules.push(format!("give at least one of {members}")),
            (false, false) => {}
        }
        if self.all_or_none {
            rules.push(format!("give all or none of {members}"));
        }
        if let Some(condition) = &self.condition {
            rules.push(format!("--{condition} needs {}", flags(&self.requires)));
        }
        rules.join("; ")
    }
}

fn partition<'a>(
    names: &'a [String],
    is_given: &dyn Fn(&str) -> bool,
) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut given, mut absent) = (Vec::new(), Vec::new());
    for name in names {
        if is_given(name) { &mut given } else { &mut absent }.push(name.as_str());
    }
    (given, absent)
}

fn flags(names: &[String]) -> String {
    format!("--{}", names.join(", --"))
}
