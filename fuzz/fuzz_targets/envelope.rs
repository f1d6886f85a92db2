//! Each reader accepts all that a stricter one does, and a frame is JSON.
#![no_main]

use serde_json::Value;
use specmill_formats::envelope::{parse_frame, read, read_lenient};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let strict = read::<Value>(bytes, "runic.text/1").map_err(|error| error.to_string());
    let lenient = read_lenient::<Value>(bytes, "runic.text/1").map_err(|error| error.to_string());
    let frame = parse_frame(bytes);
    assert!(strict.is_err() || lenient.is_ok());
    if let Ok(frame) = frame {
        match serde_json::from_slice::<Value>(bytes) {
            Ok(value) => assert_eq!(frame, value),
            Err(error) => assert!(error.to_string().starts_with("number out of range")),
        }
    }
});
