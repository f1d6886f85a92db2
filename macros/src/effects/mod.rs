//! The attributes of the feature `effects`. They read signatures, so they alone use syn.

mod boundary;
mod expand;
mod golden;
mod method;
mod types;

use proc_macro::TokenStream;

use crate::error::Error;

/// A trait that is only restated is not kept after a mistake either.
pub(crate) fn boundary(options: TokenStream, item: TokenStream) -> TokenStream {
    let is_restated = options.clone().into_iter().any(|token| token.to_string() == "for");
    let mut code = if is_restated { TokenStream::new() } else { item.clone() };
    match boundary::Boundary::parse(options, item) {
        Ok(boundary) => code.extend(TokenStream::from(expand::boundary(&boundary))),
        Err(error) => code.extend(error.into_tokens()),
    }
    code
}

pub(crate) fn golden(options: TokenStream, item: TokenStream) -> TokenStream {
    golden::expand(options, item).unwrap_or_else(Error::into_tokens)
}

fn mistake(at: &impl syn::spanned::Spanned, message: impl Into<String>) -> Error {
    Error::new(at.span().unwrap(), message.into())
}

/// Parses the user's tokens. `expected` says what they should have been.
fn parse<T: syn::parse::Parse>(tokens: TokenStream, expected: &str) -> Result<T, Error> {
    syn::parse(tokens)
        .map_err(|error| Error::new(error.span().unwrap(), format!("expected {expected}")))
}
