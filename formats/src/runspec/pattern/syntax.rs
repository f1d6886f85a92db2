//! Parses the syntax of Python's `re`.

use super::class::Class;

const DEEPEST_GROUP: usize = 50;

pub(super) struct Tree {
    pub(super) root: Node,
    pub(super) classes: Vec<Class>,
}

pub(super) enum Node {
    /// One character of the class with this index.
    One(usize),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Either(Vec<Node>),
    /// Greedy and lazy repeats match the same whole texts.
    Repeat(Box<Node>, usize, Option<usize>),
    Look {
        inner: Box<Node>,
        behind: bool,
        negated: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    End,
    /// `$`: the end, or before a last line break.
    NearEnd,
    LineStart,
    LineEnd,
    Boundary {
        ascii: bool,
        negated: bool,
    },
}

impl Node {
    /// The fewest and the most characters that it matches.
    pub(super) fn width(&self) -> (usize, usize) {
        match self {
            Self::One(_) => (1, 1),
            Self::Anchor(_) | Self::Look { .. } => (0, 0),
            Self::Sequence(nodes) => nodes.iter().map(Self::width).fold((0, 0), |sum, width| {
                (sum.0.saturating_add(width.0), sum.1.saturating_add(width.1))
            }),
            Self::Either(nodes) => nodes
                .iter()
                .map(Self::width)
                .fold((usize::MAX, 0), |all, width| (all.0.min(width.0), all.1.max(width.1))),
            Self::Repeat(inner, least, most) => {
                let (low, high) = inner.width();
                (low.saturating_mul(*least), high.saturating_mul(most.unwrap_or(usize::MAX)))
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ascii: bool,
    ignore_case: bool,
    multiline: bool,
    dot_all: bool,
    verbose: bool,
}

enum Escape {
    Character(u32),
    Category(char),
}

pub(super) fn parse(text: &str) -> Result<Tree, String> {
    let mut parser =
        Parser { rest: text, flags: Flags::default(), classes: Vec::new(), names: Vec::new() };
    let root = parser.alternatives(0)?;
    match parser.rest {
        "" => Ok(Tree { root, classes: parser.classes }),
        _ => Err("a `)` has no `(`".to_owned()),
    }
}

fn unsupported<T>(what: &str) -> Result<T, String> {
    Err(format!("specmill cannot match {what} as Python would; write the pattern another way"))
}

struct Parser<'a> {
    rest: &'a str,
    flags: Flags,
    classes: Vec<Class>,
    names: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Up to `most` digits.
    fn digits(&mut self, radix: u32, most: usize) -> &'a str {
        let count = self.rest.chars().take(most).take_while(|it| it.is_digit(radix)).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(count);
        digits
    }

    /// Skips past `end`, and says whether there was one. A backslash hides the next character.
    fn skip_past(&mut self, end: char) -> bool {
        loop {
            match self.next() {
                None => return false,
                Some(character) if character == end => return true,
                Some('\\') if !self.rest.is_empty() => drop(self.next()),
                Some('\\') => {
                    self.rest = "\\";
                    return false;
                }
                Some(_) => {}
            }
        }
    }

    fn alternatives(&mut self, depth: usize) -> Result<Node, String> {
        if depth > DEEPEST_GROUP {
            return Err(format!("groups nest deeper than the limit of {DEEPEST_GROUP}"));
        }
        let mut branches = vec![self.sequence(depth, depth == 0)?];
        while self.eat("|") {
            branches.push(self.sequence(depth, false)?);
        }
        Ok(Node::Either(branches))
    }

    fn sequence(&mut self, depth: usize, is_first: bool) -> Result<Node, String> {
        let mut nodes = Vec::new();
        while !self.rest.starts_with(['|', ')'])
            && let Some(character) = self.next()
        {
            let node = match character {
                ' ' | '\t'..='\r' if self.flags.verbose => continue,
                '#' if self.flags.verbose => {
                    self.skip_past('\n');
                    continue;
                }
                '*' => self.repeat(nodes.pop(), 0, None)?,
                '+' => self.repeat(nodes.pop(), 1, None)?,
                '?' => self.repeat(nodes.pop(), 0, Some(1))?,
                '{' => match self.counts()? {
                    Some((least, most)) => self.repeat(nodes.pop(), least, most)?,
                    None => self.single(Escape::Character(u32::from('{')))?,
                },
                '(' => match self.group(depth, is_first && nodes.is_empty())? {
                    Some(group) => group,
                    None => continue,
                },
                '[' => self.set()?,
                '.' => {
                    let ranges = if self.flags.dot_all { Vec::new() } else { vec![(10, 10)] };
                    self.add(Class { ranges, negated: true, ..Class::default() })?
                }
                '^' if self.flags.multiline => Node::Anchor(Anchor::LineStart),
                '$' if self.flags.multiline => Node::Anchor(Anchor::LineEnd),
                '^' => Node::Anchor(Anchor::Start),
                '$' => Node::Anchor(Anchor::NearEnd),
                '\\' if self.eat("A") => Node::Anchor(Anchor::Start),
                '\\' if self.eat("Z") => Node::Anchor(Anchor::End),
                '\\' if self.rest.starts_with(['b', 'B']) => {
                    let negated = self.next() == Some('B');
                    Node::Anchor(Anchor::Boundary { ascii: self.flags.ascii, negated })
                }
                '\\' => {
                    let escape = self.escape(false)?;
                    self.single(escape)?
                }
                _ => self.single(Escape::Character(character.into()))?,
            };
            nodes.push(node);
        }
        Ok(Node::Sequence(nodes))
    }

    /// What follows `{`, unless it is no count and the brace stands for itself.
    fn counts(&mut self) -> Result<Option<(usize, Option<usize>)>, String> {
        let start = self.rest;
        let least = self.digits(10, usize::MAX);
        let most = if self.eat(",") { self.digits(10, usize::MAX) } else { least };
        if start.starts_with('}') || !self.eat("}") {
            self.rest = start;
            return Ok(None);
        }
        let number =
            |digits: &str| (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX));
        match (number(least).unwrap_or(0), number(most)) {
            (least, Some(most)) if least > most => {
                Err("a count has its larger end first".to_owned())
            }
            counts => Ok(Some(counts)),
        }
    }

    fn repeat(
        &mut self,
        last: Option<Node>,
        least: usize,
        most: Option<usize>,
    ) -> Result<Node, String> {
        match last {
            None | Some(Node::Anchor(_) | Node::Repeat(..)) => {
                Err("a `*`, `+`, `?` or count has nothing to repeat".to_owned())
            }
            Some(_) if !self.eat("?") && self.eat("+") => unsupported("a possessive repeat"),
            Some(node) => Ok(Node::Repeat(Box::new(node), least, most)),
        }
    }

    /// What follows `(`; nothing for a comment or the flags of the whole pattern.
    fn group(&mut self, depth: usize, at_start: bool) -> Result<Option<Node>, String> {
        let outer = self.flags;
        let mut look = None;
        for (opening, behind) in [("?=", false), ("?!", false), ("?<=", true), ("?<!", true)] {
            if look.is_none() && self.eat(opening) {
                look = Some((behind, opening.ends_with('!')));
            }
        }
        if look.is_some() {
        } else if self.eat("?#") {
            return self.skip_past(')').then_some(None).ok_or("a comment is not closed".to_owned());
        } else if self.eat("?P<") {
            self.name()?;
        } else if self.eat("?P=") || self.eat("?(") {
            return unsupported("a back-reference");
        } else if self.eat("?>") {
            return unsupported("an atomic group");
        } else if self.eat("?") && self.set_flags(at_start)? {
            return Ok(None);
        }
        let inner = self.alternatives(depth + 1)?;
        self.flags = outer;
        if !self.eat(")") {
            return Err("a `(` is not closed".to_owned());
        }
        Ok(Some(match look {
            None => inner,
            Some((true, _)) if inner.width().0 != inner.width().1 => {
                return Err("a look-behind must have a fixed width".to_owned());
            }
            Some((behind, negated)) => Node::Look { inner: Box::new(inner), behind, negated },
        }))
    }

    fn name(&mut self) -> Result<(), String> {
        let (name, rest) = self.rest.split_once('>').unwrap_or_default();
        if !name.starts_with(|first: char| !first.is_ascii_digit())
            || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            || self.names.contains(&name)
        {
            return Err("a group's name must be an ASCII identifier, used once".to_owned());
        }
        self.names.push(name);
        self.rest = rest;
        Ok(())
    }

    /// Reads flags up to `:` or `)`, and says whether they are those of the whole pattern.
    fn set_flags(&mut self, at_start: bool) -> Result<bool, String> {
        let (mut seen, mut on) = (String::new(), true);
        loop {
            let letter = self.next().unwrap_or('\0');
            match letter {
                _ if !on && seen.split('-').next().is_some_and(|set| set.contains(letter)) => break,
                'i' => self.flags.ignore_case = on,
                'm' => self.flags.multiline = on,
                's' => self.flags.dot_all = on,
                'x' => self.flags.verbose = on,
                'a' if on && !seen.contains('u') => self.flags.ascii = true,
                'u' if on && !self.flags.ascii => {}
                '-' if on => on = false,
                ':' if !seen.ends_with('-') => return Ok(false),
                ')' if on && !seen.is_empty() && at_start => return Ok(true),
                ')' if on && !seen.is_empty() => {
                    return Err("flags for the whole pattern must be at the start".to_owned());
                }
                _ => break,
            }
            seen.push(letter);
        }
        Err("`(?` is followed by no group or flags that Python has".to_owned())
    }

    /// What follows `[`.
    fn set(&mut self) -> Result<Node, String> {
        let mut class = Class { negated: self.eat("^"), ..Class::default() };
        while (class.ranges.is_empty() && class.categories.is_empty()) || !self.eat("]") {
            let first = self.member()?;
            let is_range = !self.rest.starts_with("-]") && self.eat("-");
            match (first, if is_range { Some(self.member()?) } else { None }) {
                (Escape::Category(letter), None) => class.categories.push(letter),
                (Escape::Character(code), None) => class.ranges.push((code, code)),
                (Escape::Character(low), Some(Escape::Character(high))) if low <= high => {
                    class.ranges.push((low, high));
                }
                _ => return Err("a range in `[…]` must go from a character to a later one".into()),
            }
        }
        self.add(class)
    }

    fn member(&mut self) -> Result<Escape, String> {
        match self.next() {
            None => Err("a `[` is not closed".to_owned()),
            Some('\\') => self.escape(true),
            Some(character) => Ok(Escape::Character(character.into())),
        }
    }

    /// What follows a backslash.
    fn escape(&mut self, in_set: bool) -> Result<Escape, String> {
        let start = self.rest;
        let octal = self.digits(8, 3);
        if octal.starts_with('0') || octal.len() == 3 || (in_set && !octal.is_empty()) {
            let code =
                u8::from_str_radix(octal, 8).or(Err(format!("`\\{octal}` is above `\\377`")))?;
            return Ok(Escape::Character(code.into()));
        }
        self.rest = start;
        let letter = self.next().ok_or("it ends in a backslash")?;
        Ok(Escape::Character(match letter {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Ok(Escape::Category(letter)),
            'a' => 7,
            'b' => 8,
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            'x' => self.hexadecimal(2)?,
            'u' => self.hexadecimal(4)?,
            'U' => self.hexadecimal(8)?,
            'N' => return unsupported("a character by its name"),
            '1'..='9' if !in_set => return unsupported("a back-reference"),
            _ if letter.is_ascii_alphanumeric() => {
                return Err(format!("Python has no escape `\\{letter}`"));
            }
            _ => letter.into(),
        }))
    }

    fn hexadecimal(&mut self, count: usize) -> Result<u32, String> {
        let digits = self.digits(16, count);
        match u32::from_str_radix(digits, 16) {
            Ok(code) if digits.len() == count && code <= u32::from(char::MAX) => Ok(code),
            _ => Err(format!("an escape needs {count} hexadecimal digits that name a character")),
        }
    }

    fn single(&mut self, escape: Escape) -> Result<Node, String> {
        self.add(match escape {
            Escape::Character(code) => Class { ranges: vec![(code, code)], ..Class::default() },
            Escape::Category(letter) => Class { categories: vec![letter], ..Class::default() },
        })
    }

    fn add(&mut self, mut class: Class) -> Result<Node, String> {
        (class.ascii, class.ignore_case) = (self.flags.ascii, self.flags.ignore_case);
        if class.needs_unicode_folding() {
            return unsupported("letters outside ASCII under `(?i)`");
        }
        self.classes.push(class);
        Ok(Node::One(self.classes.len() - 1))
    }
}
