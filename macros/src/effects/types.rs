//! What the spelling of a type says.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{GenericArgument, Generics, Path, PathArguments, Type, TypeParamBound, WherePredicate};

/// A type without the parentheses, or the invisible group of `macro_rules!`, around it.
pub(super) fn bare(of_type: &Type) -> &Type {
    match of_type {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => of_type,
    }
}

pub(super) fn ends_with(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

/// The last type between the angle brackets of a path: `T` of `Box<T>` or of `Future<Output = T>`.
pub(super) fn last_argument(path: &Path) -> Option<&Type> {
    let PathArguments::AngleBracketed(arguments) = &path.segments.last()?.arguments else {
        return None;
    };
    match arguments.args.last()? {
        GenericArgument::Type(argument) => Some(argument),
        GenericArgument::AssocType(binding) => Some(&binding.ty),
        _ => None,
    }
}

/// The bound that names this trait.
pub(super) fn bound<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
    name: &str,
) -> Option<&'a Path> {
    bounds.into_iter().find_map(|bound| match bound {
        TypeParamBound::Trait(bound) if ends_with(&bound.path, name) => Some(&bound.path),
        _ => None,
    })
}

/// The bounds of an `impl Trait`, or of one of the method's type parameters.
pub(super) fn bounds_of<'a>(of_type: &'a Type, generics: &'a Generics) -> Vec<&'a TypeParamBound> {
    if let Type::ImplTrait(anonymous) = bare(of_type) {
        return anonymous.bounds.iter().collect();
    }
    let Some(parameter) = generics.type_params().find(|it| is_named(of_type, &it.ident)) else {
        return Vec::new();
    };
    let mut bounds: Vec<_> = parameter.bounds.iter().collect();
    for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        if let WherePredicate::Type(predicate) = predicate
            && is_named(&predicate.bounded_ty, &parameter.ident)
        {
            bounds.extend(&predicate.bounds);
        }
    }
    bounds
}

pub(super) fn is_named(of_type: &Type, name: &syn::Ident) -> bool {
    matches!(bare(of_type), Type::Path(path) if path.path.is_ident(name))
}

/// The output of `Pin<Box<dyn Future<Output = T>>>`, or of the aliases that `futures` has for it.
pub(super) fn boxed_output(of_type: &Type) -> Option<&Type> {
    match bare(of_type) {
        Type::TraitObject(object) => last_argument(bound(&object.bounds, "Future")?),
        Type::Path(path) => match &*path.path.segments.last()?.ident.to_string() {
            "BoxFuture" | "LocalBoxFuture" => last_argument(&path.path),
            "Pin" | "Box" => boxed_output(last_argument(&path.path)?),
            _ => None,
        },
        _ => None,
    }
}

/// Whether this word or mark is anywhere in some syntax.
pub(super) fn mentions(syntax: &impl ToTokens, word: &str) -> bool {
    fn search(tokens: TokenStream, word: &str) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => search(group.stream(), word),
            token => token.to_string() == word,
        })
    }
    search(syntax.to_token_stream(), word)
}
