//! Presses keys on a program's terminal, and checks the screen as a person would see it.

mod display;
mod key;

use std::time::Duration;

use specmill_formats::exact::Placeholders;
use specmill_formats::exchange::{Ending, Status};

use crate::engine::{Deadline, Due, Moment, Patience, Session, Wiring};
use crate::program::Target;
use crate::support::conclude::{fail, or_fail};
use crate::support::settings::package_root;
use crate::{Expected, Failure, Program};
use display::Display;
pub use key::Key;

const KEY: Due = Due { needs_rest: false, is_recorded: false, inputs_left: 1 };
const REST: Due = Due { needs_rest: true, ..KEY };

/// A program running on an emulated terminal, from [`Program::screen`].
///
/// Nothing here sleeps. A key is pressed when the program reads, and the screen is checked when the
/// program has drawn all that it will. Dropping this ends the program, and fails the test if the
/// program had crashed.
///
/// ```
/// # #[cfg(unix)] {
/// use specmill::Program;
/// use specmill::screen::Key;
///
/// let script = r#"printf 'Name: '; read name; echo "Hello, $name!""#;
/// Program::new("sh")
///     .args(["-c", script])
///     .screen()
///     .wait_for("Name:")
///     .type_text("Adz")
///     .press(Key::Backspace)
///     .type_text("a\n")
///     .succeeds()
///     .assert_screen(["Name: Ada", "Hello, Ada!"]);
/// # }
/// ```
pub struct Screen {
    session: Session,
    display: Display,
    placeholders: Placeholders,
    timeout: Option<Duration>,
    /// A function has no terminal driver to turn keys into lines and signals.
    is_function: bool,
    /// The program has not come to rest since the last key, so what is shown may be from before it.
    is_stale: bool,
    ending_is_checked: bool,
}

impl Program {
    /// Starts the program on a [terminal](Self::terminal), to press keys and check the screen.
    #[track_caller]
    #[must_use = "dropping a screen ends its program"]
    pub fn screen(&self) -> Screen {
        let program = self.clone().terminal();
        Screen {
            display: or_fail(Display::new(program.capabilities)),
            session: or_fail(Session::start(
                &program,
                Wiring { raw_terminal: true, ..Wiring::default() },
            )),
            placeholders: Placeholders::default()
                .for_run(&package_root(), &program.working_folder()),
            timeout: None,
            is_function: matches!(program.target, Target::Function(_)),
            is_stale: false,
            ending_is_checked: false,
        }
    }
}

impl Screen {
    /// Sets how long each step may take: by default `SPECMILL_TIMEOUT_MS`, or 10 seconds.
    pub fn timeout(&mut self, timeout: Duration) -> &mut Self {
        self.timeout = Some(timeout);
        self
    }

    /// Presses a key, once the program reads.
    #[track_caller]
    pub fn press(&mut self, key: Key) -> &mut Self {
        or_fail(self.try_press(key, true));
        self
    }

    /// Presses the key of each character. A line break is Enter.
    #[track_caller]
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for (offset, character) in text.char_indices() {
            or_fail(self.try_press(
                if character == '\n' { Key::Enter } else { Key::Char(character) },
                offset == 0,
            ));
        }
        self
    }

    /// Waits until this very text is on the screen. It fails as soon as the text cannot come.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        let missing = || Failure::new("the screen does not show the text").field("text", text);
        let is_old = self.is_stale && self.display.shows(text);
        let shown = self.wait_until(Some(text).filter(|_| !is_old), &|this| {
            if this.display.shows(text) { Ok(()) } else { Err(missing()) }
        });
        or_fail(shown.map_err(|failure| self.with_screen(failure)));
        self
    }

    /// Checks every row, with `[..]` for anything within a row and a row of `...` for any rows.
    /// Blanks at the end of a row, and empty rows at the bottom, do not count.
    #[track_caller]
    pub fn assert_screen(&mut self, rows: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        let expected = Expected::from(display::text_of(rows));
        or_fail(self.wait_until(None, &|this| {
            expected.check("the screen", this.display.text().as_bytes(), &this.placeholders)
        }));
        self
    }

    /// The rows of the screen as lines, once the program is at rest.
    #[track_caller]
    pub fn text(&mut self) -> String {
        self.at_rest().text()
    }

    /// The text that is in reverse video or on a coloured background, as a menu's choice often is.
    #[track_caller]
    pub fn highlighted(&mut self) -> String {
        self.at_rest().highlighted()
    }

    /// The row and column of the cursor, from 0, unless it is hidden.
    #[track_caller]
    pub fn cursor(&mut self) -> Option<(u16, u16)> {
        let screen = self.at_rest().screen();
        (!screen.hide_cursor()).then(|| screen.cursor_position())
    }

    /// Waits for the program to end, and fails the test unless its status is 0.
    #[track_caller]
    pub fn succeeds(&mut self) -> &mut Self {
        self.ends_as(&Status::Code(0))
    }

    /// Waits for the program to end, and fails the test unless it refused, which a crash does not.
    #[track_caller]
    pub fn fails(&mut self) -> &mut Self {
        self.ends_as(&Status::Refusal)
    }

    /// Waits for the program to end, and fails the test unless it has this status.
    #[track_caller]
    pub fn exits(&mut self, status: i32) -> &mut Self {
        self.ends_as(&Status::Code(status))
    }

    /// Waits for the program to end, and fails the test unless this signal, such as `SIGINT`, ended it.
    #[track_caller]
    pub fn dies_of(&mut self, signal: &str) -> &mut Self {
        self.ends_as(&Status::Signal(signal.to_owned()))
    }

    #[track_caller]
    fn ends_as(&mut self, status: &Status) -> &mut Self {
        self.ending_is_checked = true;
        let mut patience = or_fail(self.patience(true));
        let ending = loop {
            match or_fail(self.next(&mut patience, None, None)) {
                Moment::Over(ending) => break ending,
                Moment::Stuck => break Ending::Waiting,
                Moment::Output | Moment::Ready => {}
            }
        };
        if !status.accepts(&ending) {
            fail(&self.with_screen(status.refusal_of(&ending)));
        }
        if self.session.link.unread() > 0 {
            fail(&self.with_screen(Failure::new("the program ended with a key left unread")));
        }
        self
    }

    #[track_caller]
    fn at_rest(&mut self) -> &Display {
        or_fail(self.wait_until(None, &|_| Ok(())));
        &self.display
    }

    /// A key that `starts_typing` waits even where reading cannot be seen; the rest follow it at once.
    fn try_press(&mut self, key: Key, starts_typing: bool) -> Result<(), Failure> {
        let mut patience = self.patience(starts_typing)?;
        loop {
            match self.next(&mut patience, Some(KEY), None)? {
                Moment::Output => {}
                Moment::Ready | Moment::Stuck => break,
                Moment::Over(ending) => {
                    // What is typed may be a password.
                    let name = if let Key::Char(_) = key {
                        "the next character".to_owned()
                    } else {
                        format!("the key {key:?}")
                    };
                    return Err(self.with_screen(Failure::new(format!(
                        "the program did not read {name}: it {ending}"
                    ))));
                }
            }
        }
        let sequence = key.sequence(self.display.screen().application_cursor());
        let sequence =
            sequence.ok_or_else(|| Failure::new(format!("a terminal has no key {key:?}")))?;
        match sequence.as_bytes() {
            b"\r" if self.is_function => self.session.link.send(b"\n"),
            b"\x03" if self.is_function => self.session.link.interrupt(),
            b"\x04" if self.is_function => self.session.close_input(),
            bytes => self.session.link.send(bytes),
        }
        self.is_stale = true;
        self.session.pump(Duration::ZERO).map(drop)
    }

    /// Waits for `check` to pass. A screen that is still being drawn counts only if a text is `awaited`.
    fn wait_until(
        &mut self,
        awaited: Option<&str>,
        check: &dyn Fn(&Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut patience = self.patience(true)?;
        let mut due = Some(REST);
        loop {
            if awaited.is_some() && check(self).is_ok() {
                return Ok(());
            }
            let moment = self.next(&mut patience, due, awaited)?;
            self.is_stale &= matches!(moment, Moment::Output);
            let ending = match moment {
                Moment::Output => {
                    due = Some(REST);
                    continue;
                }
                Moment::Ready if check(self).is_ok() => return Ok(()),
                // The pause may be over by the deadline.
                Moment::Ready => {
                    due = None;
                    continue;
                }
                Moment::Stuck => Ending::Waiting,
                Moment::Over(ending) => ending,
            };
            let state = format!("the program {ending}");
            return match check(self) {
                Ok(()) if ending == Ending::Waiting || ending.is_exit() => Ok(()),
                Ok(()) => Err(Failure::new(state)),
                Err(failure) => Err(failure.note(state)),
            };
        }
    }

    fn patience(&self, is_careful: bool) -> Result<Patience, Failure> {
        Ok(Patience::new(Deadline::after(self.timeout)?, is_careful))
    }

    /// Waits for the next moment, and draws the output up to where it shows the `awaited` text.
    fn next(
        &mut self,
        patience: &mut Patience,
        due: Option<Due>,
        awaited: Option<&str>,
    ) -> Result<Moment, Failure> {
        if self.session.heard.stdout.is_empty() {
            let moment = patience.wait(&mut self.session, due)?;
            if !matches!(moment, Moment::Output) {
                return Ok(moment);
            }
        }
        let output = std::mem::take(&mut self.session.heard.stdout);
        let last_word = awaited.and_then(|text| text.split_whitespace().next_back());
        let mut drawn = 0;
        // One read may hold both a text and what erases it, which starts with a control character.
        for piece in output.chunk_by(|_, next| last_word.is_none() || !next.is_ascii_control()) {
            self.draw(piece);
            drawn += piece.len();
            // Looking at the screen is slow, so it is done only where the text may have come.
            if last_word.is_some_and(|word| String::from_utf8_lossy(piece).contains(word))
                && awaited.is_some_and(|text| self.display.shows(text))
            {
                break;
            }
        }
        self.session.heard.stdout = output[drawn..].to_vec();
        Ok(Moment::Output)
    }

    fn draw(&mut self, output: &[u8]) {
        let answers = if self.is_function {
            self.display
                .draw(&output.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]))
        } else {
            self.display.draw(output)
        };
        if !answers.is_empty() {
            self.session.link.send(answers.as_bytes());
        }
    }

    fn with_screen(&self, failure: Failure) -> Failure {
        failure.tail("screen", &self.display.text())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if self.ending_is_checked || std::thread::panicking() {
            return;
        }
        self.at_rest();
        if let Some(ending) = self.session.ending().filter(Ending::is_crash) {
            fail(&self.with_screen(Failure::new(format!("the program {ending}"))));
        }
    }
}
