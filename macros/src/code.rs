//! Writes Rust code: text for what is ours, with holes for the user's own tokens.

use proc_macro::{Group, Span, TokenStream, TokenTree};

/// A string literal that holds `text`, whatever is in it.
pub(crate) fn string(text: &str) -> String {
    format!("{text:?}")
}

/// Parses code that has no holes. One call for a whole suite is far quicker than one a case.
pub(crate) fn parse(code: &str) -> TokenStream {
    code.parse().expect("generated code is well formed")
}

/// Parses `template`, and puts `holes[n]` where it says `$n`.
pub(crate) fn fill(template: &str, holes: &[TokenStream]) -> TokenStream {
    substitute(parse(template), None, holes)
}

/// As [`fill`], with the template's own tokens placed at `span`, where errors and panics point.
pub(crate) fn spanned(template: &str, span: Span, holes: &[TokenStream]) -> TokenStream {
    substitute(parse(template), Some(span), holes)
}

fn substitute(template: TokenStream, span: Option<Span>, holes: &[TokenStream]) -> TokenStream {
    let mut filled = Vec::new();
    let mut tokens = template.into_iter();
    while let Some(mut token) = tokens.next() {
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == '$' => {
                let index = tokens.next().and_then(|index| index.to_string().parse::<usize>().ok());
                filled.extend(holes[index.expect("a hole has a number")].clone());
                continue;
            }
            TokenTree::Group(group) => {
                token =
                    Group::new(group.delimiter(), substitute(group.stream(), span, holes)).into();
            }
            _ => {}
        }
        if let Some(span) = span {
            token.set_span(span);
        }
        filled.push(token);
    }
    filled.into_iter().collect()
}
