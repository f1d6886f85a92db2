//! What a run may call, and what its trace leaves out.

use serde_json::Value;
use specmill_formats::effects::Redactor;

use super::Effects;
use crate::Failure;
use crate::support::conclude::fail;

impl Effects {
    /// Grants only the effects that match one of `globs`, or one that was allowed before. Any other
    /// gives the error `capability_denied`, which the program may catch, and runs no handler.
    pub fn allow(&self, globs: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let globs: Vec<String> = globs.into_iter().map(|glob| glob.as_ref().to_owned()).collect();
        self.set(|state| state.run.allowed.get_or_insert_default().extend(globs))
    }

    /// Marks the effects that match `glob` as changing the world. Those whose last word is a verb
    /// such as `post`, `write` or `delete` are marked already. It is only a label in the trace.
    pub fn mutating(&self, glob: &str) -> Self {
        self.set(|state| state.run.mutating.push(glob.to_owned()))
    }

    /// Redacts the members, headers and URL parameters whose names match `glob`, in any case.
    #[track_caller]
    pub fn redact(&self, glob: &str) -> Self {
        self.rule_of_keys("redact", |redactor| redactor.redact(glob))
    }

    /// Keeps the values whose names match `glob`, though they are named like secrets.
    #[track_caller]
    pub fn reveal(&self, glob: &str) -> Self {
        self.rule_of_keys("reveal", |redactor| redactor.reveal(glob))
    }

    /// Leaves the members and URL parameters whose names match `glob` out of inputs, and so out of
    /// keys: a request id, a timestamp, a nonce. Outputs keep them, but a change in them alone does
    /// not rewrite a trace.
    #[track_caller]
    pub fn volatile(&self, glob: &str) -> Self {
        self.rule_of_keys("volatile", |redactor| redactor.volatile(glob))
    }

    /// Has `rewrite` edit each input and output before it is keyed, stored or shown. It gets the
    /// name of the effect. Handlers and a live program still see the value as it was.
    #[track_caller]
    pub fn rewrite(&self, rewrite: impl Fn(&str, &mut Value) + Send + Sync + 'static) -> Self {
        self.rule_of_keys("rewrite", |redactor| redactor.rewrite(Box::new(rewrite)))
    }

    /// Redacts this value wherever it turns up. A replay need not know it.
    pub fn secret(&self, value: &str) -> Self {
        self.set(|state| state.run.redactor.lock().secret(value))
    }

    /// A recording keys all its calls at its end, and a replay each as it comes, so a late rule
    /// would give them different keys.
    #[track_caller]
    fn rule_of_keys(&self, method: &str, add: impl FnOnce(&mut Redactor)) -> Self {
        if !self.lock().run.is_empty() {
            fail(
                &Failure::new(format!("`{method}` comes after the run's first call"))
                    .help("give the rules of a trace before the program runs"),
            );
        }
        self.set(|state| add(&mut state.run.redactor.lock()))
    }
}
