//! Writes a boundary's struct, and the trait's two implementations for it.
//!
//! `Name<()>` runs on its handle alone, and `Name<Option<Real>>` can also call a real
//! implementation. One generic implementation would need a stand-in `Real`, which the orphan rule
//! forbids for a trait of another crate.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, GenericParam, Ident, Path, PathArguments, Type, parse_quote};

use super::boundary::Boundary;
use super::method::{Form, Method, Receiver};
use super::types;

pub(super) fn boundary(boundary: &Boundary) -> TokenStream {
    let definition = (!boundary.extends).then(|| definition(boundary));
    let [alone, wrapping] = [false, true].map(|wraps| implementation(boundary, wraps));
    quote!(#definition #alone #wrapping)
}

fn definition(boundary: &Boundary) -> TokenStream {
    let Boundary { name, specmill, declared, .. } = boundary;
    let (visibility, label) = (&declared.vis, name.to_token_stream().to_string());
    let about = format!("`{}`, run on `Effects`.", declared.ident);
    let effects = quote!(#specmill::effects::Effects);
    quote! {
        #[doc = #about]
        #[derive(::core::clone::Clone)]
        #[allow(dead_code, unreachable_pub, clippy::pedantic, clippy::nursery)]
        #visibility struct #name<Real = ()> {
            pub(crate) effects: #effects,
            pub(crate) real: Real,
        }

        #[allow(dead_code, unreachable_pub)]
        impl #name {
            /// Has `effects` answer each call: from a handler, a mock or a trace.
            #[must_use]
            pub fn new(effects: &#effects) -> Self {
                Self { effects: ::core::clone::Clone::clone(effects), real: () }
            }
        }

        #[allow(dead_code, unreachable_pub)]
        impl<Real> #name<::core::option::Option<Real>> {
            /// As `new`, but `real` takes the calls that run live and have no handler of their own.
            #[must_use]
            pub fn wrap(effects: &#effects, real: Real) -> Self {
                Self::wrap_with(effects, || real)
            }

            /// As `wrap`, but a replay never calls `make`.
            #[must_use]
            pub fn wrap_with(effects: &#effects, make: impl ::core::ops::FnOnce() -> Real) -> Self {
                Self { effects: ::core::clone::Clone::clone(effects), real: effects.is_live().then(make) }
            }
        }

        #[automatically_derived]
        impl<Real> ::core::fmt::Debug for #name<Real> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_tuple(#label).field(&self.effects).finish()
            }
        }
    }
}

fn implementation(boundary: &Boundary, wraps: bool) -> TokenStream {
    let Boundary { declared, implemented, name, specmill, constants, .. } = boundary;
    let async_trait =
        declared.attrs.iter().find(|attribute| types::ends_with(attribute.path(), "async_trait"));
    let mut generics = declared.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#specmill::__private::effects::Serialize));
        parameter.bounds.push(parse_quote!(#specmill::__private::effects::DeserializeOwned));
    }
    let mut real = None;
    if wraps {
        let bound = with_types(implemented, &boundary.types);
        let is_sent = async_trait.is_some_and(|attribute| !types::mentions(attribute, "?"))
            || boundary.methods.iter().any(Method::lends_to_other_threads);
        let threads = is_sent.then(|| quote!(+ ::core::marker::Send + ::core::marker::Sync));
        generics.params.push(parse_quote!(__Real: #bound #threads));
        real = Some(quote!(<::core::option::Option<__Real>>));
        let supertraits = &declared.supertraits;
        if !supertraits.is_empty() {
            generics.make_where_clause().predicates.push(parse_quote!(Self: #supertraits));
        }
    }
    let (parameters, _, conditions) = generics.split_for_impl();
    let types = boundary.types.iter().map(|(name, chosen)| quote!(type #name = #chosen;));
    let methods = boundary.methods.iter().map(|method| method_body(boundary, method, wraps));
    quote! {
        #[automatically_derived]
        #[allow(unused, deprecated, clippy::all, clippy::pedantic, clippy::nursery)]
        #async_trait
        impl #parameters #implemented for #name #real #conditions {
            #(#types)*
            #(#constants)*
            #(#methods)*
        }
    }
}

/// `Trait<Error = Chosen>`.
fn with_types(implemented: &Path, types: &[(Ident, Type)]) -> Path {
    let mut path = implemented.clone();
    let Some(last) = path.segments.last_mut() else { return path };
    for (name, chosen) in types {
        match &mut last.arguments {
            PathArguments::AngleBracketed(arguments) => {
                arguments.args.push(parse_quote!(#name = #chosen))
            }
            none => *none = PathArguments::AngleBracketed(parse_quote!(<#name = #chosen>)),
        }
    }
    path
}

/// A variable that the user's code can neither see nor shadow. Errors about it point to `at`.
fn local(name: &str, at: Span) -> Ident {
    format_ident!("__{name}", span = Span::mixed_site().located_at(at))
}

fn method_body(boundary: &Boundary, method: &Method, wraps: bool) -> TokenStream {
    let Method { cfgs, effect, result, .. } = method;
    let specmill = &boundary.specmill;
    let private = quote!(#specmill::__private::effects);
    let mut signature = method.signature.clone();
    let (mut this, mut variables) = (TokenStream::new(), Vec::new());
    for input in &mut signature.inputs {
        match input {
            FnArg::Receiver(receiver) => this = receiver.self_token.to_token_stream(),
            FnArg::Typed(argument) => {
                let variable = local(&format!("argument{}", variables.len()), argument.ty.span());
                *argument.pat = parse_quote!(#variable);
                variables.push(variable);
            }
        }
    }
    let (conversions, members): (Vec<_>, Vec<_>) = method
        .arguments
        .iter()
        .zip(&variables)
        .map(|(argument, variable)| member(method, argument, variable))
        .unzip();
    let shape = match &boundary.error {
        Some(convert) => quote!(#private::Shape::<#result, _>::converting(#convert)),
        None => quote!(#private::Shape::<#result, _>::plain()),
    };
    let codec = quote_spanned!(result.span()=> (&&&&&&&#shape).codec());
    let call = local("call", Span::call_site());
    let (has_real, real) = match (wraps, method.form) {
        (true, _) => {
            (quote!(#this.real.is_some()), real_call(boundary, method, &this, &call, &variables))
        }
        (false, Form::Sync) => (quote!(false), quote!(::core::option::Option::None)),
        (false, _) => {
            (quote!(false), quote!(::core::option::Option::None::<::core::future::Pending<_>>))
        }
    };
    let answer = local("answer", Span::call_site());
    let begin = quote! {
        use #private::codecs::*;
        #(#conversions)*
        let #call = #private::Crossing::begin(
            &#this.effects, #effect, #private::Arguments::default() #(#members)*, #codec, #has_real,
        );
        let #answer = #real;
    };
    let later = quote!(#call.result_later(#answer));
    let body = match method.form {
        Form::Sync => quote!(#begin #call.result(#answer)),
        Form::Async => quote!(#begin #later.await),
        Form::Future { borrows: true, .. } => quote!(async move { #begin #later.await }),
        Form::Future { borrows: false, .. } => quote!({ #begin #later }),
    };
    match method.form {
        Form::Future { boxed: true, .. } => {
            quote!(#(#cfgs)* #signature { ::std::boxed::Box::pin(#body) })
        }
        Form::Sync => quote!(#(#cfgs)* #[track_caller] #signature { #body }),
        _ => quote!(#(#cfgs)* #signature { #body }),
    }
}

/// A statement that converts an argument, if it needs one, and the call that adds it to the input.
fn member(
    method: &Method,
    (name, of_type): &(String, Type),
    variable: &Ident,
) -> (Option<TokenStream>, TokenStream) {
    let bounds = types::bounds_of(of_type, &method.signature.generics);
    let bound = |name| types::bound(bounds.iter().copied(), name);
    let (mut conversion, mut value) = (None, quote_spanned!(of_type.span()=> &#variable));
    if bound("Serialize").is_none() {
        if let Some(target) = bound("AsRef").and_then(types::last_argument) {
            value = quote!(::core::convert::AsRef::<#target>::as_ref(&#variable));
        } else if bound("Display").or(bound("ToString")).is_some() {
            value = quote!(&::std::string::ToString::to_string(&#variable));
        } else if let Some(target) = bound("Into").and_then(types::last_argument) {
            conversion =
                Some(quote!(let #variable: #target = ::core::convert::Into::into(#variable);));
        }
    }
    (conversion, quote_spanned!(of_type.span()=> .with(#name, #value)))
}

fn real_call(
    boundary: &Boundary,
    method: &Method,
    this: &TokenStream,
    call: &Ident,
    variables: &[Ident],
) -> TokenStream {
    let (implemented, name) = (&boundary.implemented, &method.signature.ident);
    let held = match method.receiver {
        Receiver::Shared => quote!(#this.real.as_ref()),
        Receiver::Exclusive => quote!(#this.real.as_mut()),
        Receiver::Owned => quote!(#this.real),
    };
    let mut parameters = Vec::new();
    for parameter in &method.signature.generics.params {
        match parameter {
            // An argument may have been converted, and so have another type by now.
            GenericParam::Type(it)
                if method.arguments.iter().any(|(_, of)| types::is_named(of, &it.ident)) =>
            {
                parameters.push(quote!(_));
            }
            GenericParam::Type(parameter) => parameters.push(parameter.ident.to_token_stream()),
            GenericParam::Const(parameter) => parameters.push(parameter.ident.to_token_stream()),
            GenericParam::Lifetime(_) => {}
        }
    }
    let real = local("real", Span::call_site());
    quote!(#call.real(#held, move |#real| <__Real as #implemented>::#name::<#(#parameters),*>(#real, #(#variables),*)))
}
