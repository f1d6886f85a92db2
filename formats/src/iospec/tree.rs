//! The tree of a spec: cases, and the atoms of their exchanges.

use std::fmt;
use std::ops::Range;

use super::settings::Setting;
use crate::source::SpecError;

/// A parsed `.io` file. Build one in code with `IoSpec::from(vec![case])`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IoSpec {
    /// The cases, in order.
    pub cases: Vec<Case>,
    /// The `@command`, `@import` and `@from` blocks, as they were written. They are never run.
    pub definitions: Vec<String>,
}

/// One run of the program, or several `steps` in one folder. Cases are equal whatever their lines.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Case {
    /// Which block it is.
    pub kind: Kind,
    /// Its outputs and inputs.
    pub atoms: Vec<Atom>,
    /// The text of `@error` or `@build-error`, in which `...` is a wildcard.
    pub message: String,
    /// The comment above it, without the `#`.
    pub comment: String,
    /// The `@` lines at its head.
    pub settings: Vec<Setting>,
    /// Its steps. A case with steps has no atoms, and a step has no steps.
    pub steps: Vec<Case>,
    /// The line on which it starts, below its comment; 0 if it was built in code.
    pub lineno: usize,
    #[doc(hidden)]
    pub layout: Layout,
}

/// The block that a [`Case`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// An exchange, and then the status that the case names, or 0.
    #[default]
    Standard,
    /// `@input` or `@plain`: inputs, whose outputs a reference program supplies.
    Input,
    /// `@timeout-error`: an exchange, after which the program still runs at the deadline.
    TimeoutError,
    /// `@runtime-error`: an exchange, and then a status other than 0 or a signal.
    RuntimeError,
    /// `@build-error`: the program fails to build.
    BuildError,
}

/// One part of an exchange.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Atom {
    /// Output.
    Out(String),
    /// Output with wildcards: the texts before, between and after its `...`.
    OutEllipsis(Vec<String>),
    /// Input, which is sent with a line break.
    In(String),
    /// Input that is computed, such as `$int(1, 9)`.
    Command {
        /// What follows the `$`.
        name: String,
        /// What is between the parentheses, if there are any.
        args: Option<String>,
    },
    /// The end of input.
    Eof,
}

/// Where the parts of a case lie in the text that it was parsed from.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The case with its comment.
    pub whole: Extent,
    /// Each setting.
    pub settings: Vec<Extent>,
    /// The exchange, or the inputs, with the `@` line above them. Empty, after the settings, if there
    /// are none.
    pub body: Extent,
    /// The `@error` or `@build-error` block.
    pub message: Extent,
    /// The line on which each atom starts.
    pub atoms: Vec<usize>,
    /// How many earlier cases would otherwise draw the same values.
    pub repeat: usize,
}

/// Whole lines of a text, without the last line break.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    /// The first line, from 1.
    pub line: usize,
    /// The byte offsets.
    pub bytes: Range<usize>,
}

impl IoSpec {
    /// The names of the commands that the definitions define.
    pub fn commands(&self) -> Vec<&str> {
        self.definitions.iter().filter_map(|definition| defined_name(definition)).collect()
    }

    /// The cases of the file of this name, which must have some.
    #[doc(hidden)]
    pub fn into_cases(self, name: &str) -> Result<Vec<Case>, SpecError> {
        if self.cases.is_empty() {
            return Err(SpecError::new(format!("`{name}` has no cases"))
                .help("a case is lines of output and `<input>`, with a blank line after it"));
        }
        Ok(self.cases)
    }

    /// Whether some case is an error case.
    pub fn has_errors(&self) -> bool {
        self.cases.iter().any(Case::is_error)
    }

    /// Whether all cases are standard.
    pub fn is_simple(&self) -> bool {
        self.cases.iter().all(Case::is_simple)
    }

    /// Whether all cases are standard and hold no commands.
    pub fn is_expanded(&self) -> bool {
        self.cases.iter().all(Case::is_expanded)
    }
}

pub(super) fn defined_name(definition: &str) -> Option<&str> {
    for line in definition.split('\n') {
        if let Some(rest) = line.strip_prefix("def ").or_else(|| line.strip_prefix("class ")) {
            return rest.split(['(', ':']).next().map(str::trim);
        }
    }
    None
}

impl From<Vec<Case>> for IoSpec {
    fn from(cases: Vec<Case>) -> Self {
        Self { cases, definitions: Vec::new() }
    }
}

impl Case {
    /// A case of these atoms, in the form that parsing gives: outputs in a row are joined, and in
    /// an exchange every input follows an output, which may be empty.
    pub fn new(kind: Kind, atoms: Vec<Atom>) -> Self {
        let mut case = Self { kind, ..Self::default() };
        for atom in atoms {
            let mut pieces = case.atoms.last().and_then(Atom::pieces).unwrap_or_default().to_vec();
            match (atom.pieces(), pieces.last_mut()) {
                (Some([first, rest @ ..]), Some(last)) => {
                    last.push_str(first);
                    pieces.extend_from_slice(rest);
                    case.atoms.pop();
                    case.atoms.push(Atom::output(pieces));
                }
                (Some([]), _) => {}
                (Some(own), None) => case.atoms.push(Atom::output(own.to_vec())),
                (None, None) if kind != Kind::Input && atom != Atom::Eof => {
                    case.atoms.extend([Atom::Out(String::new()), atom]);
                }
                (None, _) => case.atoms.push(atom),
            }
        }
        case
    }

    /// The runs of this case: its steps, or else itself.
    pub fn runs(&self) -> &[Self] {
        if self.steps.is_empty() { std::slice::from_ref(self) } else { &self.steps }
    }

    /// Whether it expects a timeout, a runtime error or a failed build.
    pub fn is_error(&self) -> bool {
        self.runs().iter().any(|run| !matches!(run.kind, Kind::Standard | Kind::Input))
    }

    /// Whether it is standard.
    pub fn is_simple(&self) -> bool {
        self.runs().iter().all(|run| run.kind == Kind::Standard)
    }

    /// Whether it is standard and holds no commands.
    pub fn is_expanded(&self) -> bool {
        self.is_simple() && self.priority() == 0
    }

    /// Its share of the copies when a spec is expanded: 1 if it holds a command, or else 0.
    pub fn priority(&self) -> usize {
        for run in self.runs() {
            for atom in &run.atoms {
                if let Atom::Command { .. } = atom {
                    return 1;
                }
            }
        }
        0
    }

    /// What names it: the first line of its comment, or else its arguments and inputs. Blessing
    /// changes neither.
    pub fn title(&self) -> String {
        for line in self.comment.split('\n') {
            if line.contains(char::is_alphanumeric) {
                return line.trim().to_owned();
            }
        }
        let mut title = String::new();
        for run in [self].into_iter().chain(&self.steps) {
            for setting in &run.settings {
                if let Setting::Args(args) = setting {
                    title = title + " " + &args.join(" ");
                }
            }
            for atom in &run.atoms {
                match atom {
                    Atom::In(text) => title = title + " " + text,
                    Atom::Command { name, .. } => title = title + " $" + name,
                    _ => {}
                }
            }
        }
        match title[..title.floor_char_boundary(60)].trim() {
            "" => "case".to_owned(),
            title => title.to_owned(),
        }
    }

    /// The line on which an atom starts.
    #[doc(hidden)]
    pub fn line_of_atom(&self, index: usize) -> usize {
        if index < self.layout.atoms.len() { self.layout.atoms[index] } else { self.lineno }
    }

    /// The line of a setting.
    #[doc(hidden)]
    pub fn line_of_setting(&self, index: usize) -> usize {
        self.layout.settings.get(index).map_or(self.lineno, |extent| extent.line)
    }
}

impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.atoms == other.atoms
            && self.message == other.message
            && self.comment == other.comment
            && self.settings == other.settings
            && self.steps == other.steps
    }
}

impl Kind {
    /// The word after `@` that opens such a block, or `standard`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Input => "input",
            Self::TimeoutError => "timeout-error",
            Self::RuntimeError => "runtime-error",
            Self::BuildError => "build-error",
        }
    }
}

impl Atom {
    /// The output that has a wildcard between each two of these texts.
    pub fn output(mut pieces: Vec<String>) -> Self {
        if pieces.len() > 1 {
            Self::OutEllipsis(pieces)
        } else {
            Self::Out(pieces.pop().unwrap_or_default())
        }
    }

    /// For an output, the texts before, between and after its wildcards.
    pub fn pieces(&self) -> Option<&[String]> {
        match self {
            Self::Out(text) => Some(std::slice::from_ref(text)),
            Self::OutEllipsis(pieces) => Some(pieces),
            Self::In(_) | Self::Command { .. } | Self::Eof => None,
        }
    }
}

/// The atom for people to read, with nothing escaped.
impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Out(text) => f.write_str(text),
            Self::OutEllipsis(pieces) => f.write_str(&pieces.join("...")),
            Self::In(text) => write!(f, "<{text}>"),
            Self::Command { name, args: None } => write!(f, "${name}"),
            Self::Command { name, args: Some(args) } => write!(f, "${name}({args})"),
            Self::Eof => f.write_str("@eof"),
        }
    }
}
