//! What the tests of this package share.

pub mod greeter;
pub mod sums;
pub mod transcript;
pub mod weather;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

/// Runs a check that must fail, and gives its message.
#[track_caller]
pub fn failure_of<T>(check: impl FnOnce() -> T) -> String {
    match panic::catch_unwind(AssertUnwindSafe(check)) {
        Ok(_) => panic!("the check passed, and should have failed"),
        Err(payload) => match payload.downcast::<String>() {
            Ok(message) => *message,
            Err(payload) => {
                payload.downcast_ref::<&str>().expect("a panic with a message").to_string()
            }
        },
    }
}

/// Asserts that `text` has every one of `parts`.
#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// A path in the corpus, which lies beside the checkout.
pub fn corpus(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus").join(path)
}

/// Whether the engine can see that a process waits for input. Where not, the deadline decides.
pub const SEES_WAITING: bool = cfg!(all(target_os = "linux", not(specmill_portable)));

/// A shell script.
pub fn sh(script: &str) -> specmill::Program {
    specmill::Program::new("sh").args(["-c", script])
}

/// This test binary again, to run one of its ignored tests.
pub fn own_test(name: &str) -> specmill::Program {
    let binary = specmill::Program::new(std::env::current_exe().unwrap());
    binary.args(["--ignored", "--exact", name]).env("RUST_BACKTRACE", "0")
}
