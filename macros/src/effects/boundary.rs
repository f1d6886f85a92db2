//! Reads and checks `#[boundary]` and its trait.

use proc_macro::{Delimiter, TokenStream};
use quote::{format_ident, quote};
use specmill_formats::suggest;
use syn::ext::IdentExt;
use syn::{Ident, ItemTrait, Path, TraitItem, Type};

use super::method::Method;
use super::{mistake, parse};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::value::Value;

const OPTIONS: &[&str] =
    &["for", "name", "extend", "prefix", "rename", "provided", "types", "error", "crate"];

pub(super) struct Boundary {
    pub(super) declared: ItemTrait,
    /// The trait to implement, with its arguments.
    pub(super) implemented: Path,
    /// The struct to implement it for.
    pub(super) name: Path,
    /// Whether another boundary has defined that struct.
    pub(super) extends: bool,
    pub(super) types: Vec<(Ident, Type)>,
    pub(super) constants: Vec<proc_macro2::TokenStream>,
    pub(super) methods: Vec<Method>,
    pub(super) error: Option<proc_macro2::TokenStream>,
    pub(super) specmill: proc_macro2::TokenStream,
}

impl Boundary {
    pub(super) fn parse(options: TokenStream, item: TokenStream) -> Result<Self> {
        let declared: ItemTrait =
            parse(item, "a trait: `boundary` goes on one, or on its restated signatures")?;
        let options = Options::parse(&Value::split(options)?, OPTIONS)?;
        options.at_most_one(&["name", "extend"])?;
        if let Some(unsafety) = &declared.unsafety {
            return Err(mistake(unsafety, "an `unsafe` trait cannot be a boundary"));
        }
        let (own_name, arguments) = (&declared.ident, declared.generics.split_for_impl().1);
        let implemented = match options.get("for") {
            Some(path) => parse(path.tokens(), "the path of a trait")?,
            None => syn::parse_quote!(#own_name #arguments),
        };
        let name = match (options.get("extend"), options.get("name")) {
            (Some(path), _) => parse(path.tokens(), "the path of another boundary's struct")?,
            (_, Some(name)) => {
                parse::<Ident>(name.tokens(), "a name for the struct, without quotes")?.into()
            }
            _ => format_ident!("{}Effects", own_name).into(),
        };
        let mut boundary = Self {
            implemented,
            name,
            extends: options.get("extend").is_some(),
            types: Vec::new(),
            constants: Vec::new(),
            methods: Vec::new(),
            error: options.get("error").map(|error| error.tokens().into()),
            specmill: options.crate_path().into(),
            declared: declared.clone(),
        };
        let choices = Choices::parse(&options, &declared)?;
        let mut mistakes = None;
        for item in &declared.items {
            if let Err(error) = boundary.add(item, &choices) {
                error.add_to(&mut mistakes);
            }
        }
        match mistakes {
            None if boundary.methods.is_empty() => Err(mistake(
                own_name,
                "this trait has no effects: a method is one if it has no body, or is listed in `provided(…)`",
            )),
            None => Ok(boundary),
            Some(mistakes) => Err(mistakes),
        }
    }

    fn add(&mut self, item: &TraitItem, choices: &Choices) -> Result<()> {
        match item {
            TraitItem::Fn(method) => {
                let name = method.sig.ident.unraw().to_string();
                if method.default.is_none()
                    || choices.provided.contains(&method.sig.ident.to_string())
                {
                    let renamed = choices.renamed.string(&method.sig.ident.to_string())?;
                    let effect = renamed.unwrap_or_else(|| format!("{}{name}", choices.prefix));
                    self.methods.push(Method::parse(method, effect)?);
                } else if choices.is_restated {
                    return Err(mistake(
                        &method.sig.ident,
                        "a restated method takes no body; end it with `;`, or leave it out to keep the trait's own",
                    ));
                }
            }
            TraitItem::Type(associated) => {
                let name = &associated.ident;
                let chosen = match (choices.types.get(&name.to_string()), &associated.default) {
                    _ if !associated.generics.params.is_empty() => {
                        return Err(mistake(
                            name,
                            "a generic associated type cannot cross a boundary",
                        ));
                    }
                    (Some(chosen), _) => parse(chosen.tokens(), "a type")?,
                    (None, Some((_, default))) => default.clone(),
                    (None, None) => {
                        return Err(mistake(
                            name,
                            format!(
                                "a replay must know this type; add the option `types({name} = …)`"
                            ),
                        ));
                    }
                };
                self.types.push((name.clone(), chosen));
            }
            TraitItem::Const(constant) => {
                let (name, of_type) = (&constant.ident, &constant.ty);
                let Some((_, value)) = &constant.default else {
                    return Err(mistake(name, "a replay must know this constant; give it a value"));
                };
                self.constants.push(quote!(const #name: #of_type = #value;));
            }
            other => {
                return Err(mistake(
                    other,
                    "`boundary` cannot see through this; write the methods out",
                ));
            }
        }
        Ok(())
    }
}

/// The options that speak of the trait's items.
struct Choices {
    is_restated: bool,
    /// With its dot, unless it is empty.
    prefix: String,
    renamed: Options,
    provided: Vec<String>,
    types: Options,
}

impl Choices {
    fn parse(options: &Options, declared: &ItemTrait) -> Result<Self> {
        let (mut methods, mut types) = (Vec::new(), Vec::new());
        for item in &declared.items {
            match item {
                TraitItem::Fn(method) => methods.push(method.sig.ident.to_string()),
                TraitItem::Type(associated) => types.push(associated.ident.to_string()),
                _ => {}
            }
        }
        let [methods, types] =
            [&methods, &types].map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
        let mut provided = Vec::new();
        for entry in list(options, "provided")? {
            let name = entry.word()?;
            if !methods.contains(&name.as_str()) {
                let advice = suggest::advice(&name, &methods);
                return Err(Error::new(
                    entry.span(),
                    format!("the trait has no method `{name}`; {advice}"),
                ));
            }
            provided.push(name);
        }
        let prefix = options
            .string("prefix")?
            .unwrap_or_else(|| snake_case(&declared.ident.unraw().to_string()));
        Ok(Self {
            is_restated: options.get("for").is_some(),
            prefix: if prefix.is_empty() { prefix } else { prefix + "." },
            renamed: Options::parse(&list(options, "rename")?, &methods)?,
            provided,
            types: Options::parse(&list(options, "types")?, &types)?,
        })
    }
}

/// The entries of `key(…)`.
fn list(options: &Options, key: &str) -> Result<Vec<Value>> {
    let Some(value) = options.get(key) else { return Ok(Vec::new()) };
    Value::split(
        value
            .group(Delimiter::Parenthesis)
            .ok_or_else(|| value.expected(&format!("a list: `{key}(…)`")))?,
    )
}

/// `HTTPClient` gives `http_client`.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let ends_acronym = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if index > 0
            && letter.is_uppercase()
            && letters[index - 1] != '_'
            && (ends_acronym || !letters[index - 1].is_uppercase())
        {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_prefix_is_the_trait_in_snake_case() {
        for (name, prefix) in [
            ("Clock", "clock"),
            ("HTTPClient", "http_client"),
            ("S3Store", "s3_store"),
            ("FileIO", "file_io"),
        ] {
            assert_eq!(super::snake_case(name), prefix);
        }
    }
}
