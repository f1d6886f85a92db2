//! What differs between systems. All `unsafe` code is here.
#![allow(unsafe_code)]

pub(crate) mod account;
pub(crate) mod echo;

#[cfg(feature = "testing")]
pub(crate) mod exit;
#[cfg(feature = "testing")]
pub(crate) mod links;
#[cfg(all(feature = "testing", unix))]
mod unix;
#[cfg(all(feature = "testing", windows))]
mod windows;

#[cfg(all(feature = "testing", unix))]
pub(crate) use unix::Process;
#[cfg(all(feature = "testing", windows))]
pub(crate) use windows::Process;
