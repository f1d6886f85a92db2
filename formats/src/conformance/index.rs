//! Where each case of a checked suite is, so that a test loads only its own byte range.
//!
//! An index is sorted lines, each a JSON array that starts with its key: a case's id, the number of
//! a file of cases, or `null` for the settings. It is read only by the build that wrote it.

use std::fmt::Write;
use std::io::{BufRead, Seek, SeekFrom};
use std::ops::Range;

use super::{Catalogue, Entry, Layout, Part, Settings};
use crate::json::{self, Json, Kind};
use crate::source::Source;

/// What an index is read from.
pub trait Store: BufRead + Seek {}

impl<T: BufRead + Seek> Store for T {}

/// Gives a byte range of the file of cases with this number and name.
pub type Fetch<'a> = dyn Fn(usize, &str, Range<usize>) -> Option<Vec<u8>> + 'a;

/// The index of a suite, with a `stamp` by which its reader can tell that it is current.
pub fn write(Catalogue { settings, parts, entries, .. }: &Catalogue, stamp: &str) -> String {
    let mut lines = Vec::with_capacity(entries.len() + parts.len() + 1);
    for Entry { id, part, line, bytes, known, .. } in entries {
        let mut record = String::with_capacity(id.len() + 40);
        record.push('[');
        json::write_string(&mut record, id);
        let _ = write!(record, ",{part},{line},{},{}", bytes.start, bytes.end);
        if let Some(reason) = known {
            record.push(',');
            json::write_string(&mut record, reason);
        }
        record.push_str("]\n");
        lines.push(record);
    }
    for (number, Part { file, directory, format }) in parts.iter().enumerate() {
        let [file, directory, format] = [file, directory, format].map(|text| Json::string(text));
        lines.push(format!("[{number},{file},{directory},{format}]\n"));
    }
    let (stamp, timeout_ms) = (Json::string(stamp), settings.timeout_ms.unwrap_or(0));
    let tolerance = settings.tolerance.as_deref().map_or(Json::new(Kind::Null), Json::string);
    lines.push(format!("[null,{stamp},{timeout_ms},{},{tolerance}]\n", settings.serial));
    lines.sort_unstable();
    lines.concat()
}

/// The suite's settings, if the index has this stamp.
pub fn settings(store: &mut dyn Store, stamp: &str) -> Option<Settings> {
    let record = search(store, "null")?;
    let [_, written, timeout_ms, serial, tolerance] = record.items()? else { return None };
    let settings = Settings {
        timeout_ms: Some(timeout_ms.as_u64()?).filter(|&ms| ms > 0),
        serial: matches!(serial.kind, Kind::Bool(true)),
        tolerance: tolerance.as_str().map(str::to_owned),
    };
    (written.as_str()? == stamp).then_some(settings)
}

/// Whether there is a case with this id.
pub fn has(store: &mut dyn Store, id: &str) -> bool {
    search(store, &Json::string(id).to_string()).is_some()
}

/// The case with this id, unless there is none or it is no longer where it was.
pub fn load(store: &mut dyn Store, id: &str, layout: &Layout, fetch: &Fetch<'_>) -> Option<Entry> {
    let record = search(store, &Json::string(id).to_string())?;
    let [_, number, line, start, end, known @ ..] = record.items()? else { return None };
    let count = |json: &Json| usize::try_from(json.as_u64()?).ok();
    let mut case = || {
        let record = search(store, &number.to_string())?;
        let [_, file, directory, format] = record.items()? else { return None };
        let [file, directory, format] = [file, directory, format].map(Json::to_text);
        let bytes = fetch(count(number)?, &file, count(start)?..count(end)?)?;
        let source = Source::new(&file, std::str::from_utf8(&bytes).ok()?);
        let case = Json::parse(&source).ok()?;
        Some((Part { file, directory, format }, source, case))
    };
    let mut entry = match layout {
        Layout::Files(files) => files.entry(id, files.keys().ok()?.as_ref()),
        Layout::Manifest(_) => {
            let (part, source, case) = case()?;
            part.entry(&source, &case)
        }
        Layout::List(list) => {
            let (_, source, case) = case()?;
            list.entry(&source, &case, list.keys().ok()?.as_ref())
        }
    }
    .ok()?;
    (entry.line, entry.known) = (count(line)?, known.first().map(Json::to_text));
    (entry.id == id).then_some(entry)
}

fn search(store: &mut dyn Store, key: &str) -> Option<Json> {
    let key = format!("[{key},");
    // The line that is sought, if it is there, starts at or after `low` and before `high`.
    let (mut low, mut high) = (0, store.seek(SeekFrom::End(0)).ok()?);
    while low < high {
        let middle = low + (high - low) / 2;
        let mut start = store.seek(SeekFrom::Start(middle.saturating_sub(1))).ok()?;
        if middle > 0 {
            start += store.skip_until(b'\n').ok()? as u64;
        }
        let mut line = String::new();
        store.read_line(&mut line).ok()?;
        if line.starts_with(&key) {
            return Json::parse_text(&line).ok();
        } else if start < high && line < key {
            low = start + line.len() as u64;
        } else {
            high = middle;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::io::Cursor;

    use super::*;
    use crate::conformance::List;

    #[test]
    fn a_case_is_loaded_from_its_own_bytes_alone_however_the_file_was_saved() {
        let list = List {
            id: "/id".into(),
            input: "/id".into(),
            expected: Some("/n".into()),
            ..List::default()
        };
        let layout = Layout::List(list.clone());
        let mut random = fastrand::Rng::with_seed(3);
        for (count, mark, end) in [(1, "", "\n"), (2, "\u{feff}", "\r\n"), (200, "", "\r\n")] {
            let mut id = |n| format!("{}{n}", ["", "\"", "é\n", " ", "n"][random.usize(..5)]);
            let ids: Vec<String> = (0..count).map(&mut id).collect();
            let case = |id: &String| format!("{{\"id\": {},{end}\"n\": 1}}", Json::string(id));
            let cases: Vec<String> = ids.iter().map(case).collect();
            let file = format!("{mark}[{end}{}]", cases.join(&format!(",{end}")));
            let mut catalogue = Catalogue::default();
            list.read(&Source::new("cases.json", &file), &mut catalogue).unwrap();
            catalogue.entries[0].known = Some("why".into());
            let store = &mut Cursor::new(write(&catalogue, "now"));

            assert!(settings(store, "now").is_some() && settings(store, "then").is_none());
            for (number, id) in ids.iter().enumerate() {
                let fetched = Cell::new("");
                let fetch = |_, _: &str, bytes| {
                    fetched.set(&file[bytes]);
                    Some(fetched.get().into())
                };
                let entry = load(store, id, &layout, &fetch).unwrap();
                assert_eq!((fetched.get(), entry.line), (&*cases[number], 2 + 2 * number));
                assert_eq!(entry.known.is_some(), number == 0);
                assert!(!has(store, &format!("{id}x")));
            }
        }
    }
}
