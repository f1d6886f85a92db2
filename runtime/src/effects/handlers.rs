//! The test's handlers, and which of them gets a call.

use std::pin::Pin;
use std::sync::Arc;

use serde_core::Serialize;
use serde_json::Value;
use specmill_formats::effects::{EffectError, Reply, canonical, matches_glob};

use super::Effects;
use crate::Failure;
use crate::support::conclude::or_fail;

type Answer = dyn Fn(&str, &Value) -> Reply + Send + Sync;
type AnswerLater =
    dyn Fn(String, Value) -> Pin<Box<dyn Future<Output = Reply> + Send>> + Send + Sync;

#[derive(Clone)]
pub(super) enum Handler {
    Sync(Arc<Answer>),
    Async(Arc<AnswerLater>),
}

/// In the order in which they are tried: names, then globs from the longest, then `*`.
#[derive(Default)]
pub(super) struct Handlers {
    pub(super) globs: Vec<String>,
    handlers: Vec<Handler>,
}

const ANY: &str = "*";

impl Handlers {
    /// Among equals, the latest comes first, so a test can override a shared set-up.
    fn add(&mut self, glob: &str, handler: Handler) {
        let rank = |glob: &str| (!glob.contains('*'), glob.replace('*', "").len());
        let index = self.globs.partition_point(|other| rank(other) > rank(glob));
        self.globs.insert(index, glob.to_owned());
        self.handlers.insert(index, handler);
    }

    pub(super) fn add_for_all(
        &mut self,
        handler: impl Fn(&str, &Value) -> Reply + Send + Sync + 'static,
    ) {
        self.add(ANY, Handler::Sync(Arc::new(handler)));
    }

    /// The handler for `name`. That for all effects yields to a real implementation.
    pub(super) fn find(&self, name: &str, has_real: bool) -> Option<Handler> {
        let index = self.globs.iter().position(|glob| matches_glob(glob, name))?;
        (!has_real || self.globs[index] != ANY).then(|| self.handlers[index].clone())
    }
}

impl Effects {
    /// Has `handler` answer the effects that match `glob`, in which `*` is any text.
    ///
    /// A plain name comes before a glob, a longer glob before a shorter, and a later handler before
    /// an earlier. A panic in a handler fails the test even if the program catches it.
    pub fn on(
        &self,
        glob: &str,
        handler: impl Fn(&str, &Value) -> Reply + Send + Sync + 'static,
    ) -> Self {
        self.set(|state| state.handlers.add(glob, Handler::Sync(Arc::new(handler))))
    }

    /// Has `handler` answer the effects that no other handler does.
    pub fn on_any(&self, handler: impl Fn(&str, &Value) -> Reply + Send + Sync + 'static) -> Self {
        self.set(|state| state.handlers.add_for_all(handler))
    }

    /// As [`on`](Self::on), for effects that are called with [`call_async`](Self::call_async) or
    /// through an async method of a boundary.
    pub fn on_async<F>(
        &self,
        glob: &str,
        handler: impl Fn(String, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Reply> + Send + 'static,
    {
        let handler = Handler::Async(Arc::new(move |name, input| Box::pin(handler(name, input))));
        self.set(|state| state.handlers.add(glob, handler))
    }

    /// Has every call that matches `glob` give this output. For a method that returns a `Result`,
    /// it is the value inside `Ok`.
    #[track_caller]
    pub fn returns(&self, glob: &str, output: impl Serialize) -> Self {
        let output = or_fail(to_json("the output", &output));
        self.on(glob, move |_, _| Ok(output.clone()))
    }

    /// Has every call that matches `glob` give this error. [`EffectError::typed`] makes one of the
    /// application's own errors.
    pub fn fails(&self, glob: &str, error: impl Into<EffectError>) -> Self {
        let error = error.into();
        self.on(glob, move |_, _| Err(error.clone()))
    }
}

pub(super) fn to_json<T: Serialize + ?Sized>(what: &str, value: &T) -> Result<Value, Failure> {
    canonical::to_value(value)
        .map_err(|cause| Failure::new(format!("{what} cannot be written as JSON: {cause}")))
}
