//! A method of a boundary, checked for whether its calls can be stored and replayed.

use syn::ext::IdentExt;
use syn::{
    Attribute, FnArg, Pat, ReceiverKind, ReturnType, Safety, Signature, TraitItemFn, Type,
    TypeParamBound,
};

use super::{mistake, types};
use crate::error::Result;

pub(super) struct Method {
    pub(super) signature: Signature,
    pub(super) cfgs: Vec<Attribute>,
    pub(super) effect: String,
    pub(super) receiver: Receiver,
    /// The name of each argument in the input, and its type.
    pub(super) arguments: Vec<(String, Type)>,
    /// What the caller gets in the end: the output, if the method gives a future.
    pub(super) result: Type,
    pub(super) form: Form,
}

#[derive(Clone, Copy)]
pub(super) enum Receiver {
    Shared,
    Exclusive,
    Owned,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Sync,
    Async,
    /// It returns a future. One that may not borrow all the arguments begins its call at once.
    Future {
        boxed: bool,
        borrows: bool,
    },
}

impl Method {
    pub(super) fn parse(method: &TraitItemFn, effect: String) -> Result<Self> {
        let signature = method.sig.clone();
        if !matches!(signature.safety, Safety::Default) {
            return Err(mistake(
                &signature.ident,
                "an `unsafe` method cannot be an effect; wrap it in a safe one",
            ));
        }
        let (result, form) = result_of(&signature);
        if types::mentions(&result, "&") || types::mentions(&result, "impl") {
            return Err(mistake(
                &result,
                "a replay has nothing to lend or hide; return an owned type by its name, such as `String` or `Vec<T>`",
            ));
        }
        let cfgs = method
            .attrs
            .iter()
            .filter(|attribute| attribute.path().is_ident("cfg"))
            .cloned()
            .collect();
        let (receiver, arguments) = (receiver_of(&signature)?, arguments_of(&signature)?);
        Ok(Self { signature, cfgs, effect, receiver, arguments, result, form })
    }

    /// Whether its future promises to be `Send` while it holds the real implementation.
    pub(super) fn lends_to_other_threads(&self) -> bool {
        matches!(self.form, Form::Future { borrows: true, .. })
            && types::mentions(&self.signature.output, "Send")
    }
}

fn receiver_of(signature: &Signature) -> Result<Receiver> {
    match signature.receiver().map(|receiver| &receiver.kind) {
        Some(ReceiverKind::Reference(_, _, None)) => Ok(Receiver::Shared),
        Some(ReceiverKind::Reference(..)) => Ok(Receiver::Exclusive),
        Some(ReceiverKind::Value) => Ok(Receiver::Owned),
        _ => Err(mistake(
            &signature.ident,
            "an effect needs `&self`, `&mut self` or `self`, to find its run; add one, or give the method a body",
        )),
    }
}

fn arguments_of(signature: &Signature) -> Result<Vec<(String, Type)>> {
    let mut arguments: Vec<(String, Type)> = Vec::new();
    for input in &signature.inputs {
        let FnArg::Typed(argument) = input else { continue };
        if types::mentions(&argument.ty, "mut") {
            return Err(mistake(
                &argument.ty,
                "a replay cannot write through `&mut`; return the new value",
            ));
        }
        let name = match &*argument.pat {
            Pat::Ident(pattern) => {
                pattern.ident.unraw().to_string().trim_start_matches('_').to_owned()
            }
            _ => format!("arg{}", arguments.len()),
        };
        if arguments.iter().any(|(earlier, _)| *earlier == name) {
            return Err(mistake(
                &argument.pat,
                format!("two arguments would be `{name}` in the input; rename one"),
            ));
        }
        arguments.push((name, (*argument.ty).clone()));
    }
    Ok(arguments)
}

fn result_of(signature: &Signature) -> (Type, Form) {
    let returned = match &signature.output {
        ReturnType::Default => syn::parse_quote!(()),
        ReturnType::Type(_, returned) => (**returned).clone(),
    };
    if signature.asyncness.is_some() {
        return (returned, Form::Async);
    }
    if let Type::ImplTrait(anonymous) = types::bare(&returned)
        && let Some(output) =
            types::bound(&anonymous.bounds, "Future").and_then(types::last_argument)
    {
        let borrows =
            anonymous.bounds.iter().all(|bound| matches!(bound, TypeParamBound::Trait(_)));
        return (output.clone(), Form::Future { boxed: false, borrows });
    }
    match types::boxed_output(&returned) {
        Some(output) => {
            let borrows = types::mentions(&signature.generics, "async_trait");
            (output.clone(), Form::Future { boxed: true, borrows })
        }
        None => (returned, Form::Sync),
    }
}
