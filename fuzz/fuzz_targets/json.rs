//! Our JSON reader accepts nothing that serde_json refuses, and reads back what it prints.
#![no_main]

use specmill_formats::json::Json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(json) = Json::parse_text(text) else { return };
    serde_json::from_str::<serde::de::IgnoredAny>(text).unwrap();
    let printed = json.to_string();
    assert!(Json::parse_text(&printed).unwrap().difference(&json).is_none(), "{printed}");
});
