//! How the return type of a boundary's method becomes a reply, and comes back.
//!
//! A macro cannot tell a `Result` by its spelling, nor what its error implements, so method lookup
//! decides. Generated code calls `codec` through seven references to a [`Shape`], and of the traits
//! below, the first whose bounds hold is found first.

use std::fmt::Display;
use std::io;
use std::marker::PhantomData;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::Value;
use specmill_formats::effects::{EffectError, Reply, canonical};

/// The boundary's `error` option, which makes an `H` of any error.
type Convert<H> = fn(EffectError) -> H;

/// The return type `R`, and the `error` option.
pub struct Shape<R, H>(Convert<H>, PhantomData<fn() -> R>);

/// What the `error` option makes when there is none. No method returns it.
pub struct NoError;

impl<R> Shape<R, NoError> {
    /// With no `error` option.
    pub fn plain() -> Self {
        Self(|_| NoError, PhantomData)
    }

    /// With an `error` option.
    pub fn converting<H>(convert: Convert<H>) -> Shape<R, H> {
        Shape(convert, PhantomData)
    }
}

/// Why a reply cannot be returned.
pub(super) enum Misfit {
    /// serde's message.
    Output(String),
    Error(EffectError),
}

/// Takes an `R` across the boundary.
pub struct Codec<R, H> {
    pub(super) encode: fn(R) -> Result<Reply, String>,
    pub(super) decode: fn(Reply, Convert<H>) -> Result<R, Misfit>,
    pub(super) convert: Convert<H>,
}

/// A value that can be stored in a trace and read back.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot cross an effects boundary",
    label = "this cannot be stored in a trace and read back",
    note = "derive `Serialize` and `Deserialize` for the value, and for the error of a `Result`",
    note = "for an error that cannot have them, say how to make one: `#[boundary(error = |error| …)]`"
)]
pub trait Crosses: Sized {
    /// As JSON.
    fn to_json(&self) -> Result<Value, String>;
    /// From JSON.
    fn from_json(value: Value) -> Result<Self, String>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> Crosses for T {
    fn to_json(&self) -> Result<Value, String> {
        canonical::to_value(self)
    }

    fn from_json(value: Value) -> Result<Self, String> {
        T::deserialize(value).map_err(|error| error.to_string())
    }
}

/// One way to carry the error of a `Result`: `$store` makes an [`EffectError`] of it, and `$restore`
/// gives it back, if it can.
macro_rules! carrier {
    ($(#[$doc:meta])* $name:ident for [$($references:tt)*] <$($parameter:ident),*> $error:ty, $converted:ty,
     where [$($bounds:tt)*] $store:expr, $restore:expr) => {
        $(#[$doc])*
        pub trait $name<R, H> {
            /// The codec for `R`.
            fn codec(&self) -> Codec<R, H>;
        }

        impl<T: Crosses, $($parameter),*> $name<Result<T, $error>, $converted>
            for $($references)* Shape<Result<T, $error>, $converted>
        where $($bounds)*
        {
            fn codec(&self) -> Codec<Result<T, $error>, $converted> {
                Codec {
                    encode: |result| match result {
                        Ok(value) => value.to_json().map(Ok),
                        Err(error) => Ok(Err($store(error))),
                    },
                    decode: |reply, convert| match reply {
                        Ok(output) => T::from_json(output).map(Ok).map_err(Misfit::Output),
                        Err(error) => {
                            let restore: fn(EffectError, Convert<$converted>) -> Option<$error> = $restore;
                            restore(error.clone(), convert).map(Err).ok_or(Misfit::Error(error))
                        }
                    },
                    convert: self.0,
                }
            }
        }
    };
}

carrier! {
    /// The error is ours.
    Ours for [&&&&&&] <H> EffectError, H, where []
    |error| error, |error, _| Some(error)
}
carrier! {
    /// An `io::Error` keeps its kind and message.
    Io for [&&&&&&] <H> io::Error, H, where []
    EffectError::from, |error, _| Some(error.into())
}
carrier! {
    /// A serde error, which the `error` option makes of the boundary's own errors.
    TypedOrConverted for [&&&&&] <E> E, E, where [E: Serialize + DeserializeOwned]
    |error| EffectError::typed(&error), |error, convert| error.decode().or_else(|| Some(convert(error)))
}
carrier! {
    /// A serde error that can be made of the boundary's own errors.
    TypedOrFrom for [&&&&] <E, H> E, H, where [E: Serialize + DeserializeOwned + From<EffectError>]
    |error| EffectError::typed(&error), |error, _| error.decode().or_else(|| Some(error.into()))
}
carrier! {
    /// A serde error.
    Typed for [&&&] <E, H> E, H, where [E: Serialize + DeserializeOwned]
    |error| EffectError::typed(&error), |error, _| error.decode()
}
carrier! {
    /// Any error that the `error` option makes keeps its message.
    Converted for [&&] <E> E, E, where [E: Display]
    EffectError::other, |error, convert| Some(convert(error))
}
carrier! {
    /// An error that holds any other, as `Box<dyn Error>` and `anyhow::Error` do, keeps its message.
    Erased for [&] <E, H> E, H, where [E: Display + From<EffectError>]
    EffectError::other, |error, _| Some(error.into())
}

/// Any other type is a plain value, with no room for an error.
pub trait Plain<R, H> {
    /// The codec for `R`.
    fn codec(&self) -> Codec<R, H>
    where
        R: Crosses;
}

impl<R, H> Plain<R, H> for Shape<R, H> {
    fn codec(&self) -> Codec<R, H>
    where
        R: Crosses,
    {
        Codec {
            encode: |value| value.to_json().map(Ok),
            decode: |reply, _| R::from_json(reply.map_err(Misfit::Error)?).map_err(Misfit::Output),
            convert: self.0,
        }
    }
}
