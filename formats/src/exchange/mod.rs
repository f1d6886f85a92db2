//! An exchange with a program, apart from any process: what should be said ([`Dialogue`]), when
//! the next reply is due ([`Lockstep`]), what was said ([`Conversation`]), and why that is wrong.

mod conversation;
mod dialogue;
mod ending;
mod explain;
mod lockstep;
mod matcher;
mod pattern;
mod terminal_text;

pub use conversation::{Conversation, Said};
pub use dialogue::{Dialogue, Reply};
pub use ending::{Ending, Status};
pub use lockstep::{Heard, Lockstep, Need};
pub(crate) use matcher::{without_blank_lines, without_trailing_blanks};
pub use pattern::Pattern;
pub use terminal_text::TerminalText;
