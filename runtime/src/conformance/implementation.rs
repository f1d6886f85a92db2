//! The three kinds of implementation behind one call, and the kind that is a Rust function.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use serde_core::Serialize;
use specmill_formats::conformance::judge::Answer;
use specmill_formats::exchange::Ending;
use specmill_formats::json::Json;

use super::{Adapter, Case, Commands};
use crate::Failure;
use crate::support::exit_guard::ExitGuard;
use crate::support::panics;
use crate::support::threads::{self, Slot};

type Function = dyn for<'a> Answers<'a> + Send + Sync;

/// What a suite is run against. It is made `from` a function of a [`Case`] that returns any
/// `Serialize` type, an [`Adapter`], or [`Commands`].
pub struct Implementation(Kind);

enum Kind {
    Function(Arc<Function>),
    Adapter(Adapter),
    Commands(Commands),
}

/// The form that an answer should have, which tells how to read what a command prints.
#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    /// An object with the keys of this one.
    Keys(&'a Json),
    Text,
    Json,
}

/// An answer, with what a failure should show beside it.
pub(super) struct Reply {
    pub(super) answer: Answer,
    pub(super) stderr: String,
    pub(super) help: Option<String>,
    /// A command failed where its output was wanted, which is also how a script crashes.
    pub(super) is_refusal: bool,
}

impl Reply {
    pub(super) fn new(value: Json) -> Self {
        Self {
            answer: Answer { value, errors_are_lines: false },
            stderr: String::new(),
            help: None,
            is_refusal: false,
        }
    }
}

/// Why there is no answer.
pub(super) enum Silence {
    /// The implementation crashed, hung or broke the protocol.
    Broke(Failure),
    /// The case was not checked, through a fault that is not its own: an adapter that died while
    /// loading, or an expected file that cannot be read. No list of known failures accepts that.
    Unchecked(Failure),
    /// The case could not be put to it, which tells nothing about the implementation.
    NotAsked(Failure),
}

impl Implementation {
    /// A function or closure. Unlike `from`, this infers the type of a closure's parameter.
    pub fn function<R: Serialize>(function: impl Fn(&Case) -> R + Send + Sync + 'static) -> Self {
        Self::from(function)
    }

    /// `from` for generated code, where that trait may be out of scope.
    #[doc(hidden)]
    pub fn of(implementation: impl Into<Self>) -> Self {
        implementation.into()
    }

    pub(super) fn ask(
        &self,
        case: Case,
        form: Form<'_>,
        timeout: Duration,
    ) -> Result<Reply, Silence> {
        match &self.0 {
            Kind::Function(function) => call(function.clone(), case, timeout).map(Reply::new),
            Kind::Adapter(adapter) => adapter.ask(&case, timeout),
            Kind::Commands(commands) => commands.ask(&case, form, timeout),
        }
    }

    /// Finds out, where that costs nothing, whether the implementation can be started at all.
    pub(super) fn prepare(&self) -> Result<(), Failure> {
        if let Kind::Adapter(adapter) = &self.0 { adapter.prepare() } else { Ok(()) }
    }

    /// Ends the processes that are waiting for another case.
    pub(super) fn retire(&self) {
        if let Kind::Adapter(adapter) = &self.0 {
            adapter.retire();
        }
    }
}

/// A function of a [`Case`]. Unlike a bound on `Fn`, this lets its answer borrow from the case.
pub trait Answers<'a> {
    /// The answer, as JSON.
    fn answer(&self, case: &'a Case) -> serde_json::Result<String>;
}

impl<'a, F: Fn(&'a Case) -> R, R: Serialize> Answers<'a> for F {
    fn answer(&self, case: &'a Case) -> serde_json::Result<String> {
        serde_json::to_string(&self(case))
    }
}

impl<F: for<'a> Answers<'a> + Send + Sync + 'static> From<F> for Implementation {
    fn from(function: F) -> Self {
        Self(Kind::Function(Arc::new(function)))
    }
}

impl From<Adapter> for Implementation {
    fn from(adapter: Adapter) -> Self {
        Self(Kind::Adapter(adapter))
    }
}

impl From<Commands> for Implementation {
    fn from(commands: Commands) -> Self {
        Self(Kind::Commands(commands))
    }
}

/// Calls the function on a thread of its own, which is left behind if it misses the deadline.
fn call(function: Arc<Function>, case: Case, timeout: Duration) -> Result<Json, Silence> {
    let _guard = ExitGuard::hold();
    let (sender, receiver) = Slot::shared();
    let name = case.id().replace('\0', "");
    let work = move || {
        // Past its deadline the thread has no other guard, and an exit would hide the failure.
        let _guard = ExitGuard::hold_this_thread();
        let returned = panic::catch_unwind(AssertUnwindSafe(|| function.answer(&case)));
        drop(case);
        sender.put(returned);
    };
    threads::detach(Some(name), Box::new(work)).map_err(Silence::NotAsked)?;
    let cause = match receiver.take(timeout) {
        None => format!("the implementation {}", Ending::TimedOut(timeout)),
        Some(Err(payload)) => {
            format!("the implementation panicked: {}", panics::message(&*payload))
        }
        Some(Ok(Err(error))) => format!("the answer cannot be written as JSON: {error}"),
        Some(Ok(Ok(text))) => match Json::parse_text(&text) {
            Ok(answer) => return Ok(answer),
            Err((_, cause)) => format!("the answer cannot be read: {cause}"),
        },
    };
    Err(Silence::Broke(Failure::new(cause)))
}
