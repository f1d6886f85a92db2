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

/// The statuses with which a shell says that it could not run a command, or that it crashed:
/// SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL and SIGSEGV.
const SHELL_FAULTS: [i32; 8] = [126, 127, 132, 134, 135, 136, 137, 139];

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
        let Some((first_key, first)) = self.0.first() else {
            return Err(Silence::NotAsked(Failure::new("there are no commands to check with")));
        };
        let mut errors = Vec::new();
        let mut value = Json::object();
        if let Form::Keys(keys) = form {
            let is_asked = |key: &str| keys.get(key).is_some();
            let about_errors_alone = case.asks().iter().all(|key| is_about_errors(key));
            for (key, program) in &self.0 {
                if (is_asked(key) || (about_errors_alone && key != "query"))
                    && let Some(run) = run(key, program, case, timeout, &mut errors)?
                {
                    value = value.with(key, observed(keys.get(key), &run));
                }
            }
            // If nothing ran, it is not known that there are no errors.
            let ran = value.members().is_some_and(|members| !members.is_empty());
            if ran && value.get("errors").is_none() {
                value = value.with("errors", lines(&errors));
            }
            let unanswered =
                case.asks().iter().find(|key| value.get(key).is_none() && !is_about_errors(key));
            let help = unanswered.map(|key| {
                format!("add a check `{key}=…` that can run on this case, or use an adapter")
            });
            return Ok(Reply {
                answer: Answer { value, errors_are_lines: true },
                stderr: String::new(),
                help,
            });
        }
        if let Some(run) = run(first_key, first, case, timeout, &mut errors)? {
            let stdout = visible::bytes(&run.stdout);
            value = match form {
                _ if run.ending.code() != Some(0) => {
                    value.with(first_key, Json::string("error")).with("errors", lines(&errors))
                }
                Form::Text => Json::string(&stdout),
                _ => Json::parse_text(&source::clean(&stdout)).map_err(|(_, cause)| {
                    let failure = Failure::new(format!(
                        "the `{first_key}` command did not print JSON: {cause}"
                    ));
                    Silence::Broke(failure.head("stdout", &stdout))
                })?,
            };
        }
        Ok(Reply { stderr: errors.concat(), ..Reply::new(value) })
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

fn lines(texts: &[String]) -> Json {
    let mut lines = Vec::new();
    for text in texts {
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            lines.push(Json::string(line));
        }
    }
    Json::array(lines)
}

/// Runs a command, unless it needs what the case does not have. Its stderr joins `errors`, once
/// if several commands say the same.
fn run(
    key: &str,
    template: &Program,
    case: &Case,
    timeout: Duration,
    errors: &mut Vec<String>,
) -> Result<Option<Conversation>, Silence> {
    let Some((program, has_path)) = fill(template, case).map_err(Silence::NotAsked)? else {
        return Ok(None);
    };
    let mut dialogue = Dialogue::replies_only(None);
    dialogue.stdin = Some(if has_path { Vec::new() } else { case.saved_bytes() });
    let settings = Settings { timeout: Some(timeout), ..Settings::default() };
    let run = engine::converse(&program, dialogue, &settings).map_err(Silence::NotAsked)?;
    let mut stderr = visible::bytes(&run.stderr);
    if has_path {
        // A file's name often says what is wrong with it, and must not pass for the error.
        stderr = stderr.replace(case.utf8_path().map_err(Silence::NotAsked)?, "{path}");
    }
    let is_shell_fault = run.ending.code().is_some_and(|code| SHELL_FAULTS.contains(&code));
    if is_shell_fault || !Status::Orderly.accepts(&run.ending) {
        let cause = if is_shell_fault {
            ", as a shell does when its command is missing or crashes"
        } else {
            ""
        };
        let failure = Failure::new(format!("the `{key}` command {}{cause}", run.ending));
        return Err(Silence::Broke(
            failure.field("command", &format!("{program:?}")).tail("stderr", &stderr),
        ));
    }
    if !errors.contains(&stderr) {
        errors.push(stderr);
    }
    Ok(Some(run))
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
