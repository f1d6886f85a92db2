//! Suites that are one JSON file of cases, whose fields the user names.

use super::fields::{Fields, Result, take_items};
use super::{Catalogue, Entry, Expected, Part};
use crate::json::Json;
use crate::source::Source;
use crate::suggest;

/// A JSON file of cases. All but `file` and `expect` are JSON pointers.
#[derive(Clone, Default)]
pub struct List {
    /// The file.
    pub file: String,
    /// Where its array of cases is; by default the whole file, or else its only array.
    pub array: Option<String>,
    /// Where a case has its id.
    pub id: String,
    /// Where a case has its input.
    pub input: String,
    /// Where a case has its whole expected answer.
    pub expected: Option<String>,
    /// The keys, as JSON, that must hold of a case with no expected answer.
    pub expect: Option<String>,
    /// Where a case has its description.
    pub description: Option<String>,
    /// Where a case has the name of its group.
    pub group: Option<String>,
}

impl List {
    pub(super) fn read(&self, source: &Source, catalogue: &mut Catalogue) -> Result<()> {
        let (mut document, keys) = (Json::parse(source)?, self.keys()?);
        let pointer = self.find_array(Fields(source), &document)?;
        let cases = document.pointer_mut(&pointer).map(take_items).unwrap_or_default();
        let part = Part { file: self.file.clone(), ..Part::default() };
        catalogue.add_part(part, source, cases, &|case| self.entry(source, case, keys.as_ref()))
    }

    pub(super) fn keys(&self) -> Result<Option<Json>> {
        self.expect.as_deref().map(Expected::parse_keys).transpose()
    }

    pub(super) fn entry(&self, source: &Source, case: &Json, keys: Option<&Json>) -> Result<Entry> {
        let fields = Fields(source);
        let id = fields.id(field(fields, case, &self.id)?)?;
        let input = Json::string(&field(fields, case, &self.input)?.to_text());
        let expected = match (&self.expected, keys) {
            (Some(pointer), _) if keys.is_none() || case.pointer(pointer).is_some() => {
                Expected::Whole(field(fields, case, pointer)?.clone())
            }
            (_, Some(keys)) => Expected::Keys(keys.clone()),
            (_, None) => return Err(super::plan::expects_nothing()),
        };
        let given = Json::object().with("input", Json::object().with("inline", input));
        let mut entry = Entry::new(&id, &self.file, given, expected);
        if let Some(pointer) = &self.description {
            entry.description = case.pointer(pointer).map(Json::to_text).unwrap_or_default();
        }
        if let Some(pointer) = &self.group {
            entry.suite = field(fields, case, pointer)?.to_text();
        }
        Ok(entry)
    }

    /// The pointer to the array of cases.
    fn find_array(&self, fields: Fields<'_>, document: &Json) -> Result<String> {
        let mut arrays = Vec::new();
        for member in document.members().unwrap_or_default() {
            if member.value.items().is_some() {
                arrays.push(Json::step(&member.key));
            }
        }
        let pointer = match (&self.array, &arrays[..]) {
            (Some(pointer), _) | (None, [pointer]) => pointer.clone(),
            (None, _) => String::new(),
        };
        let array = field(fields, document, &pointer)?;
        if array.items().is_none() {
            let error = fields.error(array, "this is not an array of cases".into());
            return Err(error.help("say where the cases are, as in `array = \"/tests\"`"));
        }
        Ok(pointer)
    }
}

fn field<'j>(fields: Fields<'_>, object: &'j Json, pointer: &str) -> Result<&'j Json> {
    if let Some(value) = object.pointer(pointer) {
        return Ok(value);
    }
    let mut pointers = Vec::new();
    for member in object.members().unwrap_or_default() {
        pointers.push(Json::step(&member.key));
    }
    let mut known = Vec::new();
    for pointer in &pointers {
        known.push(pointer.as_str());
    }
    let error = fields.error(object, format!("there is nothing at `{pointer}` in this value"));
    Err(error.help(suggest::advice(pointer, &known)))
}
