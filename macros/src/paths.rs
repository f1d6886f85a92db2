//! Finds the names in a user's tokens that a generated module or test could hide.

use proc_macro::{Delimiter, Group, Ident, TokenStream, TokenTree};

use crate::code;
use crate::options::Options;
use crate::value::{Value, is_punct};

/// The names that the user's options refer to, which tests beside the macro call must leave free.
#[derive(Default)]
pub(crate) struct Taken {
    pub(crate) modules: Vec<String>,
    pub(crate) functions: Vec<String>,
}

impl Taken {
    /// The names in `crate`, and in the options that have these keys.
    pub(crate) fn by(options: &Options, keys: &[&str]) -> Self {
        let (mut taken, mut tokens) = (Self::default(), TokenStream::new());
        for key in keys {
            tokens.extend(options.get(key).map(Value::tokens));
            tokens.extend(code::parse(";"));
        }
        redirect(tokens.clone(), &mut |root| {
            taken.modules.push(root.to_string());
            None
        });
        taken.modules.extend(options.get("crate").map(|path| path.trees()[0].to_string()));
        add_lone_names(tokens, &mut taken.functions);
        taken
    }
}

/// Tests are often named for the crate that they test, which their module then hides.
pub(crate) fn past_module(tokens: TokenStream, module: Option<&Ident>) -> TokenStream {
    let Some(module) = module.map(ToString::to_string) else { return tokens };
    redirect(tokens, &mut |root| {
        let whole = || code::fill("::$0", &[TokenTree::from(root.clone()).into()]);
        (root.to_string() == module).then(whole)
    })
}

/// Adds each name that is neither a method nor part of a longer path.
fn add_lone_names(tokens: TokenStream, names: &mut Vec<String>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        match (&tokens[..index], token, &tokens[index + 1..]) {
            (_, TokenTree::Group(group), _) => add_lone_names(group.stream(), names),
            ([.., dot], ..) if is_punct(dot, '.') => {}
            ([.., a, b], ..) if is_separator(a, b) => {}
            (.., [a, b, c, ..]) if is_separator(a, b) && !is_punct(c, '<') => {}
            (_, TokenTree::Ident(name), _) => names.push(name.to_string()),
            _ => {}
        }
    }
}

/// Replaces the first segment of each path that `replacement` has tokens for.
pub(crate) fn redirect(
    tokens: TokenStream,
    replacement: &mut dyn FnMut(&Ident) -> Option<TokenStream>,
) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut redirected = Vec::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        let continues_path = matches!(before, [.., a, b] if is_separator(a, b));
        match token {
            TokenTree::Group(group) if !continues_path && !is_module(before, group) => {
                let mut inner =
                    Group::new(group.delimiter(), redirect(group.stream(), replacement));
                inner.set_span(group.span());
                redirected.push(inner.into());
            }
            TokenTree::Ident(name)
                if !continues_path
                    && !before.last().is_some_and(|last| is_punct(last, '$'))
                    && matches!(after, [a, b, c, ..] if is_separator(a, b) && !is_punct(c, '<'))
                    && let Some(path) = replacement(name) =>
            {
                for mut segment in path {
                    segment.set_span(segment.span().located_at(name.span()));
                    redirected.push(segment);
                }
            }
            _ => redirected.push(token.clone()),
        }
    }
    redirected.into_iter().collect()
}

fn is_separator(first: &TokenTree, second: &TokenTree) -> bool {
    is_punct(first, ':') && is_punct(second, ':')
}

/// A nested module does not see the generated ones.
fn is_module(before: &[TokenTree], group: &Group) -> bool {
    group.delimiter() == Delimiter::Brace
        && matches!(before, [.., keyword, _] if keyword.to_string() == "mod")
}
