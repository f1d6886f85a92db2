//! Tests a program that reaches the world through one boundary, by replacing only that boundary.
//!
//! An [`Effects`] handle takes a name and a JSON input, and gives an output or an [`EffectError`].
//! What answers is the test's choice:
//!
//! | Made by | Answers come from |
//! |---|---|
//! | [`Effects::new`] | Handlers that the test registers |
//! | [`Effects::record`] | The live world, while a trace is written |
//! | [`Effects::replay`] | A trace, strictly in its order |
//! | [`Effects::replay_unordered`] | A trace, in any order |
//! | [`Effects::mock`] | A loose [`Mock`] of inline answers and traces |
//!
//! ```
//! use serde_json::json;
//! use specmill::effects::Effects;
//!
//! let effects = Effects::new().returns("time.now", 1_700_000_000);
//! assert_eq!(effects.call("time.now", json!({})), Ok(json!(1_700_000_000)));
//! effects.finish();
//! ```
//!
//! The attribute `boundary` puts the application's own trait on a handle, and `golden` makes a
//! test that replays its trace, or records it under `SPECMILL=record`.

pub(crate) mod block_on;
mod call;
pub(crate) mod codec;
pub(crate) mod crossing;
mod finish;
pub(crate) mod golden;
mod handle;
mod handlers;
mod mock;
mod one_shot;
mod resolver;
mod rules;
mod scope;
mod secrets;
mod store;
mod ticket;
mod unreported;

pub use handle::Effects;
pub use mock::{Answer, Mock};
pub use one_shot::{OneShot, RunResult, RunStatus};
pub use resolver::{Module, Resolver};
pub use scope::Span;
pub use secrets::Secrets;
pub use specmill_formats::effects::{Blobs, Call, EffectError, Reply};
#[cfg(feature = "macros")]
#[doc = include_str!("boundary.md")]
pub use specmill_macros::boundary;
#[cfg(feature = "macros")]
#[doc = include_str!("golden.md")]
pub use specmill_macros::golden;

/// The key that a trace gives to a call, once its input has been redacted.
pub fn key(name: &str, input: &serde_json::Value) -> String {
    specmill_formats::effects::canonical::key(name, input)
}
