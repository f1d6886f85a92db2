//! The entries of `meta.clap`, which say what a program does that the format cannot. Each is a
//! word, perhaps followed by a colon and a remark. Those named here change what is checked.

/// The arg is accepted only before a command below the one that declares it.
pub const PARENT_ONLY: &str = "parent-only";
/// The program does not take this inherited arg here.
pub const ABSENT: &str = "absent";
/// The arg has no long spelling.
pub const SHORT_ONLY: &str = "short-only";
/// Help does not list the arg or command.
pub const HIDDEN: &str = "hidden";
/// Help does not list all of the arg's options.
pub const HIDDEN_OPTIONS: &str = "hidden-options";
/// Help shows the positional under another name.
pub const SHOWN_AS: &str = "shown-as";
/// The remark is a value that the program accepts, and is used in place of a made-up one.
pub const SAMPLE: &str = "sample";
/// No value that the program accepts is known, so none is made up.
pub const UNTRIED: &str = "untried";
/// The program checks the value after clap has parsed it.
pub const CHECKED_LATER: &str = "checked-later";
/// The default is not the same in the program and the spec.
pub const OWN_DEFAULT: &str = "own-default";
/// The remark is a group, as clap writes it, of which the arg needs a member.
pub const NEEDS_ONE_OF: &str = "needs-one-of";
/// The command shows its help when it is given nothing.
pub const NEEDS_ARGUMENT: &str = "needs-argument";
/// The remark is a spelling or an arg that the program has and the spec leaves out.
pub const ALSO: &str = "also";
/// The arg is refused beside any other.
pub const ALONE: &str = "alone";
/// The arg's value must be joined to it with `=`.
pub const NEEDS_EQUALS: &str = "needs-equals";
/// One use of the arg takes more than one value.
pub const SEVERAL_VALUES: &str = "several-values";
/// The arg's options have other spellings.
pub const OPTION_ALIASES: &str = "option-aliases";
/// The `rest` arg must be given.
pub const REQUIRED: &str = "required";
/// The command takes its args or a command, and never both.
pub const ARGS_OR_COMMAND: &str = "args-or-command";
/// An optional positional may be left out before the last one.
pub const SKIPS_POSITIONAL: &str = "skips-positional";

/// The remark of each of these marks; empty where it has none.
pub fn remarks<'a>(marks: &'a [String], mark: &str) -> Vec<&'a str> {
    let mut remarks = Vec::new();
    for written in marks {
        let (word, remark) = written.split_once(':').unwrap_or((written, ""));
        if word == mark {
            remarks.push(remark.strip_prefix(' ').unwrap_or(remark));
        }
    }
    remarks
}

/// Whether `marks` has this one.
pub fn has(marks: &[String], mark: &str) -> bool {
    !marks.is_empty() && !remarks(marks, mark).is_empty()
}
