//! What parses must print to text, and convert to JSON, that gives the same tree.
#![no_main]

use specmill_formats::iospec::{IoSpec, markdown, parse_unchecked};
use specmill_formats::source::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::new("fuzz", text);
    let _ = markdown::parse(&source).map_err(|error| error.to_string());
    let Ok(spec) = parse_unchecked(&source).map_err(|error| error.to_string()) else { return };
    let printed = spec.source();
    let again = parse_unchecked(&Source::new("printed", &printed)).unwrap();
    assert_eq!(again.to_json(), spec.to_json(), "{printed}");
    assert_eq!(IoSpec::from_json(&spec.to_json()).unwrap().to_json(), spec.to_json());
    let _ = spec.expand(3, 0);
});
