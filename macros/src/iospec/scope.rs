//! Keeps generated names from hiding those in the user's expressions.
//!
//! `file = "tests/greet.io"` makes a module `greet` right beside `Program::function(greet::run)`.

use proc_macro::{TokenStream, TokenTree};

use crate::options::Options;
use crate::value::is_punct;

/// The names that the user's expressions look up beside the macro call.
#[derive(Default)]
pub(super) struct Scope {
    modules: Vec<String>,
    values: Vec<String>,
}

impl Scope {
    pub(super) fn of(options: &Options) -> Self {
        let mut scope = Self::default();
        for key in ["program", "programs", "reference", "commands", "placeholders", "crate"] {
            options.get(key).inspect(|value| scope.add(value.tokens()));
        }
        scope
    }

    fn add(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            let is_separator = |first, second| is_punct(first, ':') && is_punct(second, ':');
            match (token, before, after) {
                (TokenTree::Group(group), ..) => self.add(group.stream()),
                (_, [.., dot], _) if is_punct(dot, '.') => {}
                (_, [.., first, second], _) if is_separator(first, second) => {}
                (TokenTree::Ident(name), _, [first, second, ..]) if is_separator(first, second) => {
                    self.modules.push(name.to_string());
                }
                (TokenTree::Ident(name), ..) => self.values.push(name.to_string()),
                _ => {}
            }
        }
    }

    /// The name for a module of tests.
    pub(super) fn module(&self, name: String) -> String {
        if self.modules.contains(&name) { name + "_cases" } else { name }
    }

    /// The name for a test.
    pub(super) fn test(&self, name: String) -> String {
        if self.values.contains(&name) { name + "_case" } else { name }
    }
}
