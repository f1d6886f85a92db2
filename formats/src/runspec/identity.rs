//! `run_as`: the account that a runnable must run under.

use super::pattern::Pattern;

/// A runnable's `run_as` and `enforce_run_as`, or those of `[config]`.
pub struct Identity {
    pub(super) rule: Rule,
    /// What a mismatch does.
    pub enforcement: Enforcement,
}

pub(super) enum Rule {
    Text(String),
    ByHost { hosts: Vec<(String, String)>, patterns: Vec<(Pattern, String)>, default: String },
}

/// What happens when the user is not the target.
#[derive(Clone, Copy)]
pub enum Enforcement {
    /// Nothing.
    Off,
    /// A warning.
    Warn,
    /// The run is refused.
    Error,
}

/// Who must be running the program.
pub enum Target {
    /// There is no check.
    Anyone,
    /// Whoever owns the folder that the program is installed in, unless that is root.
    Owner,
    /// An account's name or number.
    Account(String),
}

impl Identity {
    /// The target on this host.
    pub fn target(
        &self,
        variable: &dyn Fn(&str) -> Option<String>,
        hostname: &dyn Fn() -> String,
    ) -> Target {
        let account = match &self.rule {
            Rule::Text(text) => match text.strip_prefix('$') {
                Some(name) => variable(name).unwrap_or_default(),
                None => text.clone(),
            },
            Rule::ByHost { hosts, patterns, default } => {
                let host = hostname();
                if let Some((_, account)) = hosts.iter().find(|entry| entry.0 == host) {
                    account.clone()
                } else {
                    let matching = patterns.iter().find(|it| it.0.matches(&host) == Some(true));
                    matching.map_or(default, |entry| &entry.1).clone()
                }
            }
        };
        match account.as_str() {
            "" => Target::Anyone,
            "@owner" => Target::Owner,
            _ => Target::Account(account),
        }
    }
}
