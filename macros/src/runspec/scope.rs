//! Keeps the user's paths meaning what they do beside the annotated module.
//!
//! A runnable is usually named as its crate, and its tests go in a module of that name, which
//! hides the crate. So whatever the user wrote is resolved by an item outside, under a name of ours.

use proc_macro::{TokenStream, TokenTree};

use crate::code;
use crate::paths::redirect;

/// The items that go beside the annotated module.
pub(super) struct Beside {
    module: String,
    pub(super) items: TokenStream,
}

impl Beside {
    pub(super) fn new(module: &TokenTree) -> Self {
        Self { module: module.to_string().replace("r#", ""), items: TokenStream::new() }
    }

    /// Adds the item `template`, whose name is `$0`, and gives its path from inside the module.
    pub(super) fn add(&mut self, role: &str, template: &str, holes: &[TokenStream]) -> TokenStream {
        let name = format!("specmill_{role}_for_{}", self.module);
        let holes = [&[code::parse(&name)], holes].concat();
        let item = format!("#[allow(dead_code, non_snake_case, unused_imports)] {template}");
        self.items.extend(code::fill(&item, &holes));
        code::parse(&format!("super::{name}"))
    }

    /// The module's own items, with each path that starts at a `generated` module led past it.
    pub(super) fn unhide(&mut self, body: TokenStream, generated: &[String]) -> TokenStream {
        let mut hidden: Vec<(String, TokenStream)> = Vec::new();
        redirect(body, &mut |start| {
            let name = start.to_string();
            if !generated.contains(&name) {
                return None;
            }
            if let Some((_, path)) = hidden.iter().find(|known| known.0 == name) {
                return Some(path.clone());
            }
            let outer = TokenTree::from(start.clone()).into();
            let path = self.add(&format!("path_{name}"), "use $1 as $0;", &[outer]);
            hidden.push((name, path.clone()));
            Some(path)
        })
    }
}
