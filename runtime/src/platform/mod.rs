//! What differs between systems. All `unsafe` code is here.
#![allow(unsafe_code)]

#[cfg(feature = "testing")]
pub(crate) mod exit;
#[cfg(feature = "testing")]
pub(crate) mod links;
