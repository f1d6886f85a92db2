//! Matches by following every path through the pattern at once, so that nothing backtracks.
//!
//! Each look-around is decided for all positions in one pass before the pattern that holds it: a
//! look-behind forwards, and a look-ahead backwards from wherever it could end.

use super::class::{self, Class};
use super::syntax::{Anchor, Node, Tree};

/// The most nodes that a pattern may have once its counts are written out.
const MOST_NODES: usize = 100_000;
const MOST_STEPS: usize = 20_000_000;

#[derive(Clone, Copy)]
enum Step {
    One(usize),
    Anchor(Anchor),
    /// Holds where the pass with this index does, or if negated where it does not.
    Look(usize, bool),
    /// Goes on both with the next step and with this one.
    Fork(usize),
    Jump(usize),
}

struct Pass {
    steps: Vec<Step>,
    backwards: bool,
}

/// The look-arounds, inner ones first, and last the pattern itself.
pub(super) struct Machine {
    passes: Vec<Pass>,
    nodes: usize,
}

impl Machine {
    pub(super) fn compile(tree: &Tree) -> Result<Self, String> {
        let mut machine = Self { passes: Vec::new(), nodes: 0 };
        machine.add_pass(&tree.root, false)?;
        Ok(machine)
    }

    fn add_pass(&mut self, node: &Node, backwards: bool) -> Result<usize, String> {
        let mut pass = Pass { steps: Vec::new(), backwards };
        self.emit(node, &mut pass)?;
        self.passes.push(pass);
        Ok(self.passes.len() - 1)
    }

    fn emit(&mut self, node: &Node, pass: &mut Pass) -> Result<(), String> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return Err(format!(
                "with its counts written out it is past the limit of {MOST_NODES} parts; \
                 limit the length with `max-length`"
            ));
        }
        // The forks and jumps that lead past this node.
        let mut exits = Vec::new();
        match node {
            Node::One(class) => pass.steps.push(Step::One(*class)),
            Node::Anchor(anchor) => pass.steps.push(Step::Anchor(*anchor)),
            Node::Look { inner, behind, negated } => {
                pass.steps.push(Step::Look(self.add_pass(inner, !behind)?, *negated));
            }
            Node::Sequence(nodes) => {
                for index in 0..nodes.len() {
                    let index = if pass.backwards { nodes.len() - 1 - index } else { index };
                    self.emit(&nodes[index], pass)?;
                }
            }
            Node::Either(branches) => {
                for branch in &branches[1..] {
                    let fork = pass.reserve(Step::Fork(0));
                    self.emit(branch, pass)?;
                    exits.push(pass.reserve(Step::Jump(0)));
                    pass.land(fork);
                }
                self.emit(&branches[0], pass)?;
            }
            Node::Repeat(inner, least, most) => {
                for _ in 0..*least {
                    self.emit(inner, pass)?;
                }
                for _ in 0..most.map_or(1, |most| most - least) {
                    exits.push(pass.reserve(Step::Fork(0)));
                    self.emit(inner, pass)?;
                }
                if most.is_none() {
                    pass.steps.push(Step::Jump(exits[0]));
                }
            }
        }
        for exit in exits {
            pass.land(exit);
        }
        Ok(())
    }

    pub(super) fn matches(&self, classes: &[Class], text: &str) -> Option<bool> {
        let text: Vec<char> = text.chars().collect();
        let mut run = Run { classes, text: &text, ends: Vec::new(), budget: MOST_STEPS };
        for (index, pass) in self.passes.iter().enumerate() {
            let ends = run.ends_of(pass, index + 1 < self.passes.len())?;
            run.ends.push(ends);
        }
        Some(run.ends[self.passes.len() - 1][text.len()])
    }
}

impl Pass {
    fn reserve(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// Points a reserved step at the one that comes next.
    fn land(&mut self, reserved: usize) {
        let here = self.steps.len();
        if let Step::Fork(target) | Step::Jump(target) = &mut self.steps[reserved] {
            *target = here;
        }
    }
}

struct Run<'a> {
    classes: &'a [Class],
    text: &'a [char],
    /// For each finished pass, the positions at which it can end.
    ends: Vec<Vec<bool>>,
    budget: usize,
}

impl Run<'_> {
    fn ends_of(&mut self, pass: &Pass, starts_anywhere: bool) -> Option<Vec<bool>> {
        let length = self.text.len();
        let mut ends = vec![false; length + 1];
        let mut visited_at = vec![usize::MAX; pass.steps.len() + 1];
        let (mut pending, mut advanced) = (Vec::new(), Vec::new());
        for count in 0..=length {
            let at = if pass.backwards { length - count } else { count };
            let next = self.text.get(if pass.backwards { at.wrapping_sub(1) } else { at });
            if count == 0 || starts_anywhere {
                pending.push(0);
            }
            while let Some(index) = pending.pop() {
                self.budget = self.budget.checked_sub(1)?;
                if std::mem::replace(&mut visited_at[index], at) == at {
                    continue;
                }
                match pass.steps.get(index) {
                    None => ends[at] = true,
                    Some(&Step::One(class)) => {
                        if next.is_some_and(|&next| self.classes[class].contains(next)) {
                            advanced.push(index + 1);
                        }
                    }
                    Some(&Step::Anchor(anchor)) if !self.holds(anchor, at) => {}
                    Some(&Step::Look(look, negated)) if self.ends[look][at] == negated => {}
                    Some(Step::Anchor(_) | Step::Look(..)) => pending.push(index + 1),
                    Some(&Step::Fork(target)) => {
                        pending.push(target);
                        pending.push(index + 1);
                    }
                    Some(&Step::Jump(target)) => pending.push(target),
                }
            }
            std::mem::swap(&mut pending, &mut advanced);
        }
        Some(ends)
    }

    fn holds(&self, anchor: Anchor, at: usize) -> bool {
        let (before, after) = self.text.split_at(at);
        match anchor {
            Anchor::Start => before.is_empty(),
            Anchor::End => after.is_empty(),
            Anchor::NearEnd => matches!(after, [] | ['\n']),
            Anchor::LineStart => matches!(before, [] | [.., '\n']),
            Anchor::LineEnd => matches!(after, [] | ['\n', ..]),
            Anchor::Boundary { ascii, negated } => {
                let is_word = |side: Option<&char>| {
                    side.is_some_and(|&character| class::in_category('w', character, ascii))
                };
                !self.text.is_empty()
                    && (is_word(before.last()) != is_word(after.first())) != negated
            }
        }
    }
}
