//! An implementation that is ready-made commands, one for each key.

use std::time::Duration;

use specmill_formats::conformance::checks;
use specmill_formats::conformance::judge::{Answer, is_about_errors};
use specmill_formats::exchange::{Conversation, Dialogue, Status};
use specmill_formats::json::Json;
use specmill_formats::{source, visible};

use super::Case;
use super::implementation::{Form, Reply, Silence};
use crate::engine::{self, Settings};
use crate::{Failure, Program};

/// Each line of stderr becomes a value, which takes many times the memory of a short line.
const MOST_ERRORS: usize = 1_000_000;

/// Commands that stand in for an implementation, with no adapter. Each answers one key.
///
/// For a key that is `"success"` or `"error"`, status 0 is success and an ordinary other status an
/// error. Any other key, or a whole answer, is what the command prints. The lines of stderr are
/// the `errors`. A crash or a timeout is never an answer.
///
/// Arguments may hold `{path}`, `{query}`, `{source}` and `{target}`. A command without `{path}`
/// gets the input on stdin.
///
/// ```
/// use specmill::{Program, conformance::Commands};
///
/// let ledger = Commands::new().check("parse", Program::new("ledger").args(["-f", "{path}", "balance"]));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Commands(Vec<(String, Program)>);

impl Commands {
    /// No commands yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has `program` answer `key`, in place of any earlier one. The first command gives the answer
    /// of a case that compares it whole.
    pub fn check(mut self, key: &str, program: Program) -> Self {
        self.0.retain(|check| check.0 != key);
        self.0.push((key.to_owned(), program));
        self
    }

    pub(super) fn ask(
        &self,
        case: &Case,
        form: Form<'_>,
        timeout: Duration,
    ) -> Result<Reply, Silence> {
        let Some((key, first)) = self.0.first() else {
            return Err(Silence::NotAsked(Failure::new("there are no commands to check with")));
        };
        let mut trial = Trial { case, timeout, phrases: &[], errors: Vec::new() };
        if let Form::Keys(keys) = form {
            trial.phrases = keys.get("error_contains").and_then(Json::items).unwrap_or_default();
            return self.answer_keys(trial, keys);
        }
        let Some(run) = trial.run(key, first)? else {
            let cause = format!("the `{key}` command has a placeholder that this case cannot fill");
            return Err(Silence::NotAsked(Failure::new(cause)));
        };
        let stdout = visible::bytes(&run.stdout);
        let is_refusal = run.ending.code() != Some(0);
        let value = match form {
            _ if is_refusal => {
                Json::object().with(key, Json::string("error")).with("errors", trial.error_lines())
            }
            Form::Text => Json::string(&stdout),
            _ => Json::parse_text(&source::clean(&stdout)).map_err(|(_, cause)| {
                let cause = format!("the `{key}` command did not print JSON: {cause}");
                Silence::Broke(Failure::new(cause).head("stdout", &stdout))
            })?,
        };
        Ok(Reply { stderr: trial.errors.concat(), is_refusal, ..Reply::new(value) })
    }

    fn answer_keys(&self, mut trial: Trial<'_>, keys: &Json) -> Result<Reply, Silence> {
        let asks = trial.case.asks();
        let about_errors_alone = asks.iter().all(|key| is_about_errors(key));
        let (mut value, mut refused_by) = (Json::object(), None);
        for (key, program) in &self.0 {
            if (keys.get(key).is_some() || (about_errors_alone && key != "query"))
                && let Some(run) = trial.run(key, program)?
            {
                value = value.with(key, observed(keys.get(key), &run));
                refused_by = refused_by.or((run.ending.code() != Some(0)).then_some(key));
            }
        }
        let unanswered = asks.iter().find(|key| value.get(key).is_none() && !is_about_errors(key));
        let mut help = unanswered.map(|key| {
            format!("add a check `{key}=…` that can run on this case, or use an adapter")
        });

        // If nothing ran, or a command refused in silence, it is not known that there are no errors.
        let errors = trial.error_lines();
        let ran = value.members().is_some_and(|members| !members.is_empty());
        if let Some(key) = refused_by
            && errors.items().is_some_and(<[Json]>::is_empty)
        {
            help.get_or_insert_with(|| {
                format!("the `{key}` command failed with nothing on stderr, where errors are read")
            });
        } else if ran && value.get("errors").is_none() {
            value = value.with("errors", errors);
        }
        let answer = Answer { value, errors_are_lines: true };
        Ok(Reply { answer, stderr: String::new(), help, is_refusal: false })
    }
}

/// The value of a key, in the form of the one that is expected.
fn observed(expected: Option<&Json>, run: &Conversation) -> Json {
    let stdout = visible::bytes(&run.stdout);
    match expected.map(Json::as_str) {
        _ if run.ending.code() != Some(0) => Json::string("error"),
        None | Some(Some("success" | "error")) => Json::string("success"),
        Some(Some(text)) if text.ends_with('\n') => Json::string(&stdout),
        Some(Some(_)) => Json::string(stdout.trim_end_matches(['\r', '\n'])),
        Some(None) => Json::parse_text(&source::clean(&stdout)).unwrap_or(Json::string(&stdout)),
    }
}

/// The commands of one case.
struct Trial<'a> {
    case: &'a Case,
    timeout: Duration,
    /// What the errors must mention.
    phrases: &'a [Json],
    /// The stderr of each command, once if several say the same.
    errors: Vec<String>,
}

impl Trial<'_> {
    /// Runs a command, unless it needs what the case does not have.
    fn run(&mut self, key: &str, template: &Program) -> Result<Option<Conversation>, Silence> {
        let Some((program, has_path)) = fill(template, self.case).map_err(Silence::NotAsked)?
        else {
            return Ok(None);
        };
        let mut dialogue = Dialogue::replies_only(None);
        dialogue.stdin = Some(if has_path { Vec::new() } else { self.case.saved_bytes() });
        let settings = Settings { timeout: Some(self.timeout), ..Settings::default() };
        let run = engine::converse(&program, dialogue, &settings).map_err(Silence::NotAsked)?;
        let mut stderr = visible::bytes(&run.stderr);
        let is_shell_fault =
            matches!(run.ending.code(), Some(126 | 127 | 129..=159)) && !run.ending.is_crash();
        if is_shell_fault || !Status::Orderly.accepts(&run.ending) {
            let cause = if is_shell_fault {
                ", as a shell does when its command is missing or killed by a signal"
            } else {
                ""
            };
            let failure = Failure::new(format!("the `{key}` command {}{cause}", run.ending));
            return Err(Silence::Broke(
                failure.field("command", &format!("{program:?}")).tail("stderr", &stderr),
            ));
        }
        if stderr.lines().nth(MOST_ERRORS).is_some() {
            let cause = format!(
                "the `{key}` command printed more than the limit of {MOST_ERRORS} lines on stderr"
            );
            return Err(Silence::Broke(Failure::new(cause).tail("stderr", &stderr)));
        }
        if has_path {
            stderr = self.without_path(stderr, self.case.utf8_path().map_err(Silence::NotAsked)?);
        }
        if !self.errors.contains(&stderr) {
            self.errors.push(stderr);
        }
        Ok(Some(run))
    }

    /// A file's name often says what is wrong with it, and must not pass for the error. It stays
    /// only for a case that wants the error to name the file.
    fn without_path(&self, stderr: String, path: &str) -> String {
        let name = path.rsplit(std::path::is_separator).next().unwrap_or(path);
        // A name with no extension cannot be told from a word.
        if !name.contains('.') {
            stderr.replace(path, "…")
        } else if self.phrases.iter().filter_map(Json::as_str).any(|phrase| phrase.contains(name)) {
            stderr
        } else {
            stderr.replace(path, "…").replace(name, "…")
        }
    }

    fn error_lines(&self) -> Json {
        let mut lines = Vec::new();
        for text in &self.errors {
            for line in text.lines().filter(|line| !line.trim().is_empty()) {
                lines.push(Json::string(line));
            }
        }
        Json::array(lines)
    }
}

/// The program with the case's values in its arguments, and whether one of them is the path.
fn fill(template: &Program, case: &Case) -> Result<Option<(Program, bool)>, Failure> {
    let (mut program, mut has_path) = (template.clone(), false);
    for arg in &mut program.args {
        let Some(word) = arg.to_str() else { continue };
        checks::check_spelling(word)?;
        let path = if word.contains("{path}") { Some(case.utf8_path()?) } else { None };
        has_path |= path.is_some();
        let mut values = Vec::new();
        for (name, value) in checks::PLACEHOLDERS.into_iter().zip([
            path,
            case.query(),
            case.source_format(),
            case.target_format(),
        ]) {
            match value {
                Some(value) => values.push((name, value)),
                None if word.contains(&format!("{{{name}}}")) => return Ok(None),
                None => {}
            }
        }
        *arg = checks::fill(word, &values).0.into();
    }
    Ok(Some((program, has_path)))
}
