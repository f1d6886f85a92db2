//! A tree as JSON, and back.

use serde_json::{Value, json};

use super::lines::Lines;
use super::settings;
use super::tree::{Atom, Case, IoSpec, Kind};
use crate::source::SpecError;

const ERRORS: [(Kind, &str); 3] =
    [(Kind::TimeoutError, "timeout"), (Kind::RuntimeError, "runtime"), (Kind::BuildError, "build")];

impl IoSpec {
    /// The cases as a JSON list, each as [`Case::to_json`] gives it.
    pub fn to_json(&self) -> Value {
        list(&self.cases)
    }

    /// Reads what [`to_json`](Self::to_json) gives.
    pub fn from_json(json: &Value) -> Result<Self, SpecError> {
        let cases =
            json.as_array().ok_or_else(|| SpecError::new("expected a list of cases".into()))?;
        let mut spec = Self::default();
        for (index, case) in cases.iter().enumerate() {
            let in_case = |error: SpecError| {
                SpecError::new(format!("case {}: {}", index + 1, error.message()))
            };
            spec.cases.push(Case::from_json(case).map_err(in_case)?);
        }
        Ok(spec)
    }
}

fn list(cases: &[Case]) -> Value {
    let mut values = Vec::new();
    for case in cases {
        values.push(case.to_json());
    }
    Value::Array(values)
}

impl Case {
    /// `{"type": "standard" | "input" | "error", "data": [["Out", "Name: "], ["In", "Ada"]]}`.
    /// An error case adds `error_type` and `error_message`, and a case that has them adds `comment`,
    /// `settings` and `steps`.
    pub fn to_json(&self) -> Value {
        let (mut data, mut settings) = (Vec::new(), Vec::new());
        for atom in &self.atoms {
            data.push(atom_to_json(atom));
        }
        for setting in &self.settings {
            settings.push(Value::String(format!("{setting:#}")));
        }
        let mut json = json!({});
        (json["type"], json["data"]) = (self.kind.as_str().into(), Value::Array(data));
        if let Some(&(_, name)) = ERRORS.iter().find(|error| error.0 == self.kind) {
            (json["type"], json["error_type"]) = ("error".into(), name.into());
            json["error_message"] = self.message.as_str().into();
        }
        if !self.comment.is_empty() {
            json["comment"] = self.comment.as_str().into();
        }
        if !settings.is_empty() {
            json["settings"] = Value::Array(settings);
        }
        if !self.steps.is_empty() {
            json["steps"] = list(&self.steps);
        }
        json
    }

    /// Reads what [`to_json`](Self::to_json) gives.
    pub fn from_json(json: &Value) -> Result<Self, SpecError> {
        let mut case = run_from_json(json)?;
        for step in items(json, "steps")? {
            if step.get("steps").is_some() {
                return Err(SpecError::new("a step cannot have steps".into()));
            }
            case.steps.push(run_from_json(step)?);
        }
        // The rules of the language are the parser's.
        let source = case.source();
        match super::syntax(&source, 1) {
            Ok(_) => Ok(case),
            Err(mistake) => Err(SpecError::new(mistake.locate("", &source).message().to_owned())),
        }
    }
}

fn run_from_json(json: &Value) -> Result<Case, SpecError> {
    let kind = match text(json, "type")? {
        "standard" => Kind::Standard,
        "input" => Kind::Input,
        "error" => match ERRORS.iter().find(|error| json["error_type"].as_str() == Some(error.1)) {
            Some(error) => error.0,
            None => return Err(expected("error_type", "\"timeout\", \"runtime\" or \"build\"")),
        },
        _ => return Err(expected("type", "\"standard\", \"input\" or \"error\"")),
    };
    let mut atoms = Vec::new();
    for atom in json["data"].as_array().ok_or_else(|| expected("data", "a list"))? {
        let Some(atom) = atom_from_json(atom) else {
            return Err(expected("data", "a list of atoms such as [\"Out\", \"text\"]"));
        };
        if kind == Kind::BuildError || (kind == Kind::Input && atom.pieces().is_some()) {
            return Err(SpecError::new(format!("`@{}` cannot hold `{atom}`", kind.as_str())));
        }
        atoms.push(atom);
    }
    let mut case = Case::new(kind, atoms);
    (case.message, case.comment) =
        (text(json, "error_message")?.into(), text(json, "comment")?.into());
    for setting in items(json, "settings")? {
        let mut lines = Lines::new(setting.as_str().unwrap_or_default(), 1);
        match settings::take(&mut lines) {
            Ok(Some(setting)) if lines.is_done() => case.settings.push(setting),
            _ => return Err(expected("settings", "a list of settings such as \"@status 2\"")),
        }
    }
    Ok(case)
}

fn atom_to_json(atom: &Atom) -> Value {
    let (name, mut parts): (_, Vec<Value>) = match atom {
        Atom::Out(text) => ("Out", vec![text.as_str().into()]),
        Atom::In(text) => ("In", vec![text.as_str().into()]),
        Atom::OutEllipsis(pieces) => {
            let joined = pieces.join("...");
            // Dots of the output's own would blur the wildcards, so the pieces are then listed.
            let is_clear = joined.split("...").eq(pieces);
            ("OutEllipsis", vec![if is_clear { joined.into() } else { pieces.clone().into() }])
        }
        Atom::Command { name, args } => (
            "Command",
            vec![name.as_str().into(), args.as_deref().map_or(Value::Null, Value::from)],
        ),
        Atom::Eof => ("Eof", Vec::new()),
    };
    parts.insert(0, name.into());
    Value::Array(parts)
}

fn atom_from_json(json: &Value) -> Option<Atom> {
    let (name, parts) = json.as_array()?.split_first()?;
    Some(match (name.as_str()?, parts) {
        ("Out", [Value::String(text)]) => Atom::Out(text.clone()),
        ("In", [Value::String(text)]) => Atom::In(text.clone()),
        ("OutEllipsis", [Value::String(text)]) => {
            Atom::output(text.split("...").map(String::from).collect())
        }
        ("OutEllipsis", [Value::Array(values)]) => {
            let mut pieces = Vec::new();
            for value in values {
                pieces.push(value.as_str()?.to_owned());
            }
            Atom::output(pieces)
        }
        ("Command", [Value::String(name), args @ (Value::Null | Value::String(_))]) => {
            Atom::Command { name: name.clone(), args: args.as_str().map(String::from) }
        }
        ("Eof", []) => Atom::Eof,
        _ => return None,
    })
}

fn text<'a>(json: &'a Value, key: &str) -> Result<&'a str, SpecError> {
    match &json[key] {
        Value::Null => Ok(""),
        value => value.as_str().ok_or_else(|| expected(key, "a string")),
    }
}

fn items<'a>(json: &'a Value, key: &str) -> Result<&'a [Value], SpecError> {
    match &json[key] {
        Value::Null => Ok(&[]),
        Value::Array(items) => Ok(items),
        _ => Err(expected(key, "a list")),
    }
}

fn expected(key: &str, what: &str) -> SpecError {
    SpecError::new(format!("`{key}` must be {what}"))
}
