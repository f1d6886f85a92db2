//! Mistakes in a macro's input, as compile errors.

use proc_macro::{Span, TokenStream};
use specmill_formats::source::SpecError;

use crate::code;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// One or more mistakes, each with the syntax to underline.
pub(crate) struct Error(Vec<(Span, String)>);

impl Error {
    pub(crate) fn new(span: Span, message: String) -> Self {
        Self(vec![(span, message)])
    }

    /// A fault inside a spec. `span` is the literal that holds or names the spec.
    pub(crate) fn in_spec(span: Span, error: &SpecError) -> Self {
        Self::new(span, error.to_string())
    }

    /// Adds advice to each mistake.
    pub(crate) fn and(mut self, help: &str) -> Self {
        for (_, message) in &mut self.0 {
            message.extend(["\nhelp: ", help]);
        }
        self
    }

    /// Adds this to the mistakes found so far, so that one compile reports them all.
    pub(crate) fn add_to(self, found: &mut Option<Self>) {
        match found {
            Some(found) => found.0.extend(self.0),
            None => *found = Some(self),
        }
    }

    pub(crate) fn into_tokens(self) -> TokenStream {
        let mut tokens = TokenStream::new();
        for (span, message) in self.0 {
            let error = format!("::core::compile_error! {{ {} }}", code::string(&message));
            tokens.extend(code::spanned(&error, span, &[]));
        }
        tokens
    }
}
