//! Markdown as tests.

use specmill::iospec;

use crate::notes;

iospec!(file = "tests/iospec/specs/guide.md", programs = { "hi": notes().args(["say", "hi"]) });
