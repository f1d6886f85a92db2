//! Cases that are written in Rust source. Each is turned into the text that an `.io` file would
//! have for it, so that one parser holds the rules for both.

use std::fmt::Write;

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};
use specmill_formats::iospec::{self, Case, Commands, IoSpec, Setting, rust};
use specmill_formats::source::{Place, Source, SpecError};

use super::settings::{self, Settings};
use super::{Suite, conditions};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::value::{Value, is_punct};
use crate::{code, names};

/// The text of a case, and where each of its lines came from.
#[derive(Default)]
struct Script {
    text: String,
    origins: Vec<Origin>,
}

struct Origin {
    span: Span,
    line: usize,
    /// For a line of a transcript, its source and the characters there before it.
    written: Option<(String, usize)>,
}

pub(super) fn tests(suite: &Suite, cases: &[Value]) -> Result<TokenStream> {
    let (mut tests, mut mistakes) = (TokenStream::new(), None);
    let mut labels = Vec::new();
    for case in cases {
        let name =
            split_attributes(case.trees()).1.first().map(TokenTree::to_string).unwrap_or_default();
        labels.push(rust::text_of(&name).unwrap_or(name));
    }
    let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
    for (case, derived_name) in cases.iter().zip(names::distinct(&labels)) {
        match test(suite, case, &derived_name) {
            Ok(test) => tests.extend(test),
            Err(error) => error.add_to(&mut mistakes),
        }
    }
    mistakes.map_or(Ok(tests), Err)
}

fn test(suite: &Suite, entry: &Value, derived_name: &str) -> Result<TokenStream> {
    let (attributes, tokens) = split_attributes(entry.trees());
    let [name @ (TokenTree::Ident(_) | TokenTree::Literal(_)), run @ ..] = tokens else {
        return Err(entry.expected("an option, `key = value`, or a case, `name: \"transcript\"`"));
    };
    let (span, written_name) = (name.span(), name.to_string());
    let mut script = Script::default();
    script.add_run(run, span, &suite.settings, false)?;
    let case = script.parse(suite.commands.as_ref())?;

    let mut bare = String::new();
    write_bare(&mut bare, tokens.iter().cloned().collect());
    let mut lines = span.line().to_string();
    for origin in &script.origins {
        let _ = write!(lines, ", {}", origin.line);
    }
    let root = if suite.is_wrapped { "super::" } else { "" };
    let call = format!(
        "{root}{}.inline({}, ::core::module_path!(), {}, {}, &[{lines}], {})",
        suite.item,
        code::string(&span.file()),
        code::string(&written_name),
        rust::fingerprint(&bare),
        code::string(&script.text),
    );
    let is_ignored =
        attributes.iter().any(|attribute| attribute.to_string().starts_with("[ignore"));
    let (reason, watches) = conditions::reason_to_ignore(&suite.settings, &case.settings);
    let ignore = match reason.filter(|_| !is_ignored) {
        Some(reason) => format!("#[ignore = {}]", code::string(&reason)),
        None => String::new(),
    };
    let is_usable = matches!(name, TokenTree::Ident(_))
        && written_name != "_"
        && !names::is_keyword(&written_name);
    let mut name = if is_usable { written_name } else { derived_name.to_owned() };
    if suite.taken.functions.contains(&name) {
        name += "_case";
    }
    let function = format!("$0 #[::core::prelude::v1::test] {ignore} fn {name}() {{ {call}; }}");
    let mut test = code::spanned(&function, span, &[attributes.iter().cloned().collect()]);
    test.extend(code::parse(&watches));
    Ok(test)
}

fn split_attributes(tokens: &[TokenTree]) -> (&[TokenTree], &[TokenTree]) {
    let mut at = 0;
    while matches!(&tokens[at..], [mark, TokenTree::Group(_), ..] if is_punct(mark, '#')) {
        at += 2;
    }
    tokens.split_at(at)
}

/// Appends tokens as blessing will read them from the file.
fn write_bare(out: &mut String, tokens: TokenStream) {
    for token in tokens {
        let TokenTree::Group(group) = token else {
            out.push_str(&token.to_string());
            continue;
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::None => ("", ""),
        };
        out.push_str(open);
        write_bare(out, group.stream());
        out.push_str(close);
    }
}

/// The settings of a suite, checked, and their text.
pub(super) fn shared_text(settings: Settings) -> Result<(String, Vec<Setting>)> {
    if settings.is_empty() {
        return Ok(Default::default());
    }
    let mut script = Script::default();
    script.add_settings(settings);
    let settings = script.parse(None)?.settings;
    Ok((script.text, settings))
}

impl Script {
    fn add(&mut self, line: &str, span: Span) {
        self.text.extend([line, "\n"]);
        self.origins.push(Origin { span, line: span.line(), written: None });
    }

    fn add_settings(&mut self, settings: Settings) {
        for (setting, span) in settings {
            self.add(&setting.to_string(), span);
        }
    }

    /// Adds `{ settings }`, `: "transcript"` or both. A step's transcript may stand alone.
    fn add_run(
        &mut self,
        tokens: &[TokenTree],
        span: Span,
        outer: &[Setting],
        is_step: bool,
    ) -> Result<()> {
        let (braces, rest) = match tokens {
            [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
                (Some(group), rest)
            }
            _ => (None, tokens),
        };
        let transcript = match rest {
            [] if braces.is_some() => None,
            [literal] if is_step && braces.is_none() => Some(literal),
            [colon, literal] if is_punct(colon, ':') => Some(literal),
            [colon, TokenTree::Literal(_), next, ..] if is_punct(colon, ':') => {
                return Err(Error::new(next.span(), "expected a comma before this".to_owned()));
            }
            [next, ..] if braces.is_some() && !is_punct(next, ':') => {
                return Err(Error::new(next.span(), "expected a comma before this".to_owned()));
            }
            [colon, value, ..] if is_punct(colon, ':') => {
                let message = "expected a transcript in double quotes; `file = \"path\"` reads a file of them";
                return Err(Error::new(value.span(), message.to_owned()));
            }
            _ => {
                let message = "expected `: \"transcript\"`, `{ settings }` or both; an option is `key = value`";
                return Err(Error::new(
                    rest.first().map_or(span, TokenTree::span),
                    message.to_owned(),
                ));
            }
        };
        if let Some(braces) = braces {
            // Failures that have no line of their own are shown at the first.
            self.add(if is_step { "@step" } else { "@args" }, span);
            let known = [settings::SHARED, settings::OWN].concat();
            let options = Options::parse(&Value::split(braces.stream())?, &known)?;
            let own = settings::read(&options, outer)?;
            let mut outer = outer.to_vec();
            outer.extend(own.iter().map(|setting| setting.0.clone()));
            self.add_settings(own);
            if let Some(steps) = options.get("steps") {
                self.add_steps(steps, &outer, is_step || transcript.is_some())?;
            }
        } else if is_step {
            self.add("@step", span);
        }
        transcript.map_or(Ok(()), |literal| self.add_transcript(literal))
    }

    fn add_steps(&mut self, list: &Value, outer: &[Setting], is_misplaced: bool) -> Result<()> {
        let steps = list.list()?;
        if is_misplaced {
            let message = "only a case that has no transcript of its own can have `steps`";
            return Err(Error::new(list.span(), message.to_owned()));
        } else if steps.is_empty() {
            return Err(list.expected("at least one step, such as `{ args = [\"init\"] }`"));
        }
        steps.iter().try_for_each(|step| self.add_run(step.trees(), step.span(), outer, true))
    }

    fn add_transcript(&mut self, literal: &TokenTree) -> Result<()> {
        let (source, span) = (literal.to_string(), literal.span());
        let Some(text) = rust::text_of(&source) else {
            return Err(Error::new(span, "expected a transcript in double quotes".to_owned()));
        };
        let mut alone = Self::default();
        alone.add_literal(&source, Source::new("", &text).text(), span);
        let spec = alone.parse_all(None)?;
        let extent = match &spec.cases[..] {
            [] if alone.text.trim_ascii().is_empty() => {
                self.add("|", span);
                return Ok(());
            }
            [] if spec.definitions.is_empty() => {
                let error = SpecError::new("this transcript is only a comment".to_owned())
                    .help("write `|#` for output that starts with `#`, or `\"\"` for no output");
                return Err(alone.error(error));
            }
            [case]
                if spec.definitions.is_empty()
                    && case.settings.is_empty()
                    && case.steps.is_empty() =>
            {
                let start = case.layout.body.bytes.start;
                (case.lineno, &alone.text[start..case.layout.whole.bytes.end])
            }
            [_, second, ..] => {
                let error = SpecError::new("a blank line or a comment has ended the case above".to_owned())
                    .help("write `|` for a blank line of output, and `|#` for a `#`; give another case its own name");
                return Err(alone.error(error.at(Place::line("", second.layout.whole.line))));
            }
            _ => {
                let error = SpecError::new(
                    "an inline transcript holds no settings, steps or definitions".to_owned(),
                )
                .help("write settings in braces before it, as in `name { status = 2 }: \"…\"`");
                return Err(alone.error(error.at(Place::line("", 1))));
            }
        };
        let count = extent.1.split('\n').count();
        self.text.extend([extent.1, "\n"]);
        self.origins.extend(alone.origins.drain(extent.0 - 1..).take(count));
        Ok(())
    }

    /// Adds the `text` of a literal. Where escapes break its lines, all are placed at the first.
    fn add_literal(&mut self, source: &str, text: &str, span: Span) {
        let source_lines: Vec<&str> = source.split('\n').collect();
        let hidden = source_lines.len().checked_sub(text.split('\n').count());
        for (index, line) in text.split('\n').enumerate() {
            let offset = hidden.map_or(0, |hidden| index + hidden.min(1));
            let margin = if offset == 0 { span.column().saturating_sub(1) } else { 0 };
            // A line with escapes is not in its source, and is shown as the text that it means.
            let shown =
                Some(source_lines[offset]).filter(|source| source.contains(line)).unwrap_or(line);
            let before = margin + shown[..shown.find(line).unwrap_or(0)].chars().count();
            let written = (" ".repeat(margin) + shown, before);
            self.text.extend([line, "\n"]);
            self.origins.push(Origin { span, line: span.line() + offset, written: Some(written) });
        }
    }

    fn parse_all(&self, commands: Option<&Commands>) -> Result<IoSpec> {
        let source = Source::new("", &self.text);
        match commands {
            Some(commands) => iospec::parse(&source, commands),
            None => iospec::parse_unchecked(&source),
        }
        .map_err(|error| self.error(error))
    }

    fn parse(&self, commands: Option<&Commands>) -> Result<Case> {
        let case = self.parse_all(commands)?.cases.swap_remove(0);
        conditions::check_fixtures(&case, "").map_err(|error| self.error(error))?;
        Ok(case)
    }

    /// An error in this text, at the source that it came from.
    fn error(&self, error: SpecError) -> Error {
        let place = error.place().cloned().unwrap_or_else(|| Place::line("", 1));
        let origin = &self.origins[place.line.clamp(1, self.origins.len()) - 1];
        let Some((text, before)) = &origin.written else {
            let plain = Error::new(origin.span, error.message().to_owned());
            return match error.advice() {
                Some(advice) => plain.and(advice),
                None => plain,
            };
        };
        let column = before + place.column.max(1);
        let place =
            Place { file: origin.span.file(), line: origin.line, column, text: text.clone() };
        Error::in_spec(origin.span, &error.at(place))
    }
}
