//! What an application is told about its console.

/// What kind of console a function has. The default is that of a program on pipes: not
/// interactive, no ANSI, Unicode, 80 by 24, and every stream redirected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// A person is there to answer prompts.
    pub interactive: bool,
    /// Escape sequences are understood.
    pub ansi: bool,
    /// Characters beyond ASCII can be shown.
    pub unicode: bool,
    /// The width.
    pub columns: u16,
    /// The height.
    pub rows: u16,
    /// Standard input is not a terminal.
    pub stdin_redirected: bool,
    /// Standard output is not a terminal.
    pub stdout_redirected: bool,
    /// Standard error is not a terminal.
    pub stderr_redirected: bool,
}

impl Capabilities {
    /// Those of a terminal, which [`Program::terminal`](crate::Program::terminal) sets.
    pub const TERMINAL: Self = Self {
        interactive: true,
        ansi: true,
        unicode: true,
        columns: 80,
        rows: 24,
        stdin_redirected: false,
        stdout_redirected: false,
        stderr_redirected: false,
    };
}

impl Default for Capabilities {
    fn default() -> Self {
        Self {
            interactive: false,
            ansi: false,
            stdin_redirected: true,
            stdout_redirected: true,
            stderr_redirected: true,
            ..Self::TERMINAL
        }
    }
}
