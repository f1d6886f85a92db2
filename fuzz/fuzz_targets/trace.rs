//! Any trace that loads can be shown and verified, and does not differ from itself.
#![no_main]

use specmill_formats::effects::{Trace, TraceFiles, first_difference, show, verify};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = TraceFiles { text: text.to_owned(), ..TraceFiles::default() };
    let Ok(trace) = Trace::from_files("fuzz", &files).map_err(|error| error.to_string()) else {
        return;
    };
    show(&trace, true);
    verify(&trace).iter().for_each(|error| drop(error.to_string()));
    assert!(!matches!(first_difference(&trace, &trace), Ok(Some(_))));
});
