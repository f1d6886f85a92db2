//! `#[golden]`: a function of `Effects` becomes a test that replays its trace.

use proc_macro::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{FnArg, ItemFn, Type};

use super::{mistake, parse, types};
use crate::error::Result;
use crate::options::Options;
use crate::value::Value;

pub(super) fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let function: ItemFn = parse(item, "a function: `golden` makes a test of one")?;
    let mut entries = Value::split(options)?;
    let is_path =
        entries.first().is_some_and(|first| matches!(first.trees(), [TokenTree::Literal(_)]));
    let leading_path = is_path.then(|| entries.remove(0));
    let options = Options::parse(&entries, &["trace", "unordered", "name", "crate"])?;
    let path = match (&leading_path, options.get("trace")) {
        (Some(_), Some(second)) => {
            return Err(second.expected("one path, and this is the second; remove one"));
        }
        (first, second) => first.as_ref().or(second).map(Value::string).transpose()?,
    };
    let test = test(&function, path, !options.flag("unordered")?, &options.crate_path().into())?;
    Ok(match options.module_name()? {
        None => test.into(),
        Some(module) => {
            let module = proc_macro2::TokenStream::from(TokenStream::from(TokenTree::from(module)));
            quote!(#[cfg(test)] mod #module { #[allow(unused_imports, clippy::wildcard_imports)] use super::*; #test }).into()
        }
    })
}

fn test(
    function: &ItemFn,
    path: Option<String>,
    ordered: bool,
    specmill: &proc_macro2::TokenStream,
) -> Result<proc_macro2::TokenStream> {
    let ItemFn { attrs, sig: signature, block, .. } = function;
    let name = &signature.ident;
    let parameter = match Vec::from_iter(&signature.inputs)[..] {
        [FnArg::Typed(parameter)] if signature.generics.params.is_empty() => parameter,
        _ => {
            return Err(mistake(
                name,
                "a golden test takes its handle and nothing else: write `(effects: &Effects)`",
            ));
        }
    };
    if let Some(attribute) = attrs.iter().find(|it| it.path().is_ident("should_panic")) {
        return Err(mistake(
            attribute.path(),
            "a golden test that should panic would pass with no trace at all; return the error as its result",
        ));
    }
    let lend = matches!(types::bare(&parameter.ty), Type::Reference(_)).then(|| quote!(&));
    let handle = quote_spanned!(name.span()=> __effects);
    let private = quote!(#specmill::__private::effects);
    // An attribute such as `tokio::test` brings its own runtime.
    let has_test = attrs.iter().any(|attribute| types::ends_with(attribute.path(), "test"));
    let test = (!has_test).then(|| quote!(#[::core::prelude::v1::test]));
    let asyncness = signature.asyncness.filter(|_| has_test);
    let body = match (signature.asyncness, has_test) {
        (None, _) => quote!(#name(#lend #handle)),
        (Some(_), true) => quote!(#name(#lend #handle).await),
        (Some(_), false) => quote!(#private::block_on(#name(#lend #handle))),
    };
    let (label, path) = (name.unraw().to_string(), path.into_iter());
    let path = quote!(::core::option::Option::None #(.or(::core::option::Option::Some(#path)))*);
    let returned = quote_spanned!(signature.output.span()=> .returned());
    let run = quote_spanned! {name.span()=>
        let mut __golden = #private::Golden::new(::core::module_path!(), #label, #path, #ordered);
        while let ::core::option::Option::Some(#handle) = __golden.next_run() {
            __golden.returned(#private::Returning(&#body)#returned);
        }
    };
    Ok(quote! {
        #test
        #(#attrs)*
        #asyncness fn #name() {
            #[allow(clippy::needless_pass_by_value, clippy::unnecessary_wraps, clippy::unused_async)]
            #signature #block

            #[allow(unused_imports, clippy::all, clippy::pedantic, clippy::nursery)]
            {
                use #private::ReturnsValue as _;
                #run
            }
        }
    })
}
